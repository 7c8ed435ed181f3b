// Emoji reactions: the picker, and the bubble over a seat.

import { createIcon } from "./art.js";
import { getConfig, getStrings } from "./config.js";
import { createButton, createElement } from "./dom.js";
import { announceMessage } from "./messages.js";
import { sendReaction } from "./requests.js";
import { getSeatElement } from "./seats.js";

const BUBBLE_DURATION_MS = 2400;

/** Returns a toggle button with its popup. It is disabled for an interval after each reaction. */
export function createReactionPicker() {
  const { reactions, reaction_interval_seconds } = getConfig();
  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => {
    popup.hidden = !isOpen;
    toggle.setAttribute("aria-expanded", String(isOpen));
  };
  const buttons = reactions.map((emoji, index) => {
    const react = () => {
      setOpen(false);
      toggle.focus();
      if (!sendReaction(index)) return;
      toggle.setAttribute("aria-disabled", "true");
      setTimeout(() => toggle.removeAttribute("aria-disabled"), reaction_interval_seconds * 1000);
    };
    return createButton({}, react, emoji);
  });
  const popup = createElement("div", "reaction-popup", ...buttons);
  const toggle = createButton(
    { class: "icon-button", "aria-label": getStrings().reactions },
    () => setOpen(Boolean(popup.hidden) && !toggle.hasAttribute("aria-disabled")),
    createIcon("smile"),
  );
  const picker = createElement("div", "reaction-picker", toggle, popup);
  picker.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    setOpen(false);
    toggle.focus();
  });
  setOpen(false);
  return picker;
}

/**
 * @param {number} seatIndex
 * @param {number} reactionIndex
 */
export function showReaction(seatIndex, reactionIndex) {
  const seat = getSeatElement(seatIndex);
  const emoji = getConfig().reactions[reactionIndex];
  if (!seat || !emoji) return;
  const bubble = createElement("span", { class: "reaction", "aria-hidden": true }, emoji);
  seat.append(bubble);
  setTimeout(() => bubble.remove(), BUBBLE_DURATION_MS);
  announceMessage(`${seat.querySelector(".name")?.textContent} ${emoji}`);
}
