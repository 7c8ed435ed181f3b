// Buttons for the server's generic actions.

import { getStrings } from "./config.js";
import { createButton, createElement } from "./dom.js";
import { showToast } from "./messages.js";
import { sendRequest, startTapGuard } from "./requests.js";
import { closeSheet, openSheet } from "./sheet.js";
import { openUrl } from "./telegram.js";

/** @import { Action, ViewFrame } from "./protocol.js" */

/**
 * @param {ViewFrame} view
 * @param {Action["area"]} area
 */
export function getActions(view, area) {
  return (view.actions ?? []).filter((action) => (action.area ?? "dock") === area);
}

/** @param {Action} action */
export function performAction(action) {
  if (action.confirmation) confirmAction(action);
  else if (action.url) openUrl(action.url);
  else if (action.copy_text) copyText(action.copy_text);
  else if (sendRequest({ type: "action", id: action.id }) && action.selected === undefined) {
    closeSheet();
  }
}

/** @param {Action} action */
export function createActionButton(action) {
  const attributes = {
    class: `button ${action.style ?? ""}`,
    "data-key": action.id,
    "data-action-id": action.id,
    "aria-pressed": action.selected,
  };
  return createButton(attributes, () => performAction(action), action.label);
}

/** @param {Action} action */
function confirmAction(action) {
  startTapGuard();
  openSheet(() => ({
    title: action.confirmation ?? "",
    inputs: action,
    createChildren: () => [
      createElement(
        "div",
        "button-row",
        createButton({ class: "button" }, closeSheet, getStrings().cancel),
        createActionButton({ ...action, confirmation: "" }),
      ),
    ],
  }));
}

/** @param {string} text */
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    showToast(`✓ ${text}`);
  } catch {
    // An iframe may be denied the clipboard, so display the text for manual selection.
    const createChildren = () => [createElement("p", { class: "selectable", dir: "ltr" }, text)];
    openSheet(() => ({ title: "", inputs: text, createChildren }));
  }
}
