// Displays view frames, and derives animations, haptics and announcements from their differences.

import {
  animateConfetti,
  animateFlip,
  animateJolt,
  animatePlacement,
  animateTileLoss,
} from "./animations.js";
import { renderCard } from "./card.js";
import { getStrings } from "./config.js";
import { renderDock } from "./dock.js";
import { getElement } from "./dom.js";
import { renderHeader } from "./header.js";
import { announceMessage } from "./messages.js";
import { getMoves } from "./moves.js";
import { setLock, startTapGuard } from "./requests.js";
import { getSeatElement } from "./seats.js";
import { renderSheet } from "./sheet.js";
import { renderTable } from "./table.js";
import { triggerHaptic } from "./telegram.js";

/** @import { ViewFrame } from "./protocol.js" */

/** @type {ViewFrame | undefined} */
let displayedView;
/** @type {ViewFrame | undefined} */
let queuedView;
let isRendering = false;

/**
 * Displays view after the running flip, if any. Of the views that wait, only the latest is kept.
 * @param {ViewFrame} view
 */
export async function enqueueView(view) {
  queuedView = view;
  if (isRendering) return;
  isRendering = true;
  try {
    while (queuedView) {
      const next = queuedView;
      queuedView = undefined;
      await displayView(next);
    }
  } finally {
    isRendering = false;
    setLock("reveal", false);
  }
}

/** @param {ViewFrame} view */
async function displayView(view) {
  const previous = displayedView?.route === view.route ? displayedView : undefined;
  const flip = getNewFlip(previous, view);
  if (flip) {
    setLock("reveal", true);
    await animateFlip(flip, previous?.table?.next_flip_owner === flip.owner);
    triggerHaptic(flip.face === "skull" ? "heavy" : "light");
    if (flip.face === "skull") animateJolt();
    announceMessage(`${view.table?.seats[flip.owner]?.name}: ${getStrings()[flip.face]}`);
  }
  displayedView = view;
  getElement("app").hidden = false;
  renderHeader(view);
  renderCard(view);
  renderDock(view);
  renderTable(view);
  renderSheet(view);
  if (previous) playTransitions(previous, view);
  const previousTexts = previous ? getAnnouncedTexts(previous) : [];
  const newTexts = getAnnouncedTexts(view).filter((text) => text && !previousTexts.includes(text));
  if (newTexts.length) announceMessage(newTexts.join(" "));
}

/**
 * @param {ViewFrame | undefined} previous
 * @param {ViewFrame} view
 */
function getNewFlip(previous, { table }) {
  if (!previous?.table || !table?.flips || previous.table.round !== table.round) return undefined;
  return table.flips.length > (previous.table.flips?.length ?? 0) ? table.flips.at(-1) : undefined;
}

/**
 * @param {ViewFrame} previous
 * @param {ViewFrame} view
 */
function playTransitions(previous, view) {
  view.table?.seats.forEach((seat, index) => {
    const previousSeat = previous.table?.seats[index];
    if ((seat.tile_count ?? 0) < (previousSeat?.tile_count ?? 0)) animateTileLoss(index);
    if ((seat.stack?.length ?? 0) <= (previousSeat?.stack?.length ?? 0)) return;
    const isOwnSeat = index === view.viewer?.seat;
    const source = isOwnSeat ? getElement("tray") : getSeatElement(index)?.querySelector(".plate");
    if (!source) return;
    const { x, y, width, height } = source.getBoundingClientRect();
    animatePlacement(index, new DOMRect(x + width / 2 - 32, y + height / 2 - 16, 64, 64));
  });
  if (view.card?.art === "trophy" && previous.card?.art !== "trophy") {
    triggerHaptic("success");
    animateConfetti(90);
  } else if (view.table?.outcome === "success" && previous.table?.outcome !== "success") {
    triggerHaptic("success");
    animateConfetti(30);
  }
  if (view.moves.length && !previous.moves.length) triggerHaptic("medium");
  // With Shouting, another seat's raise renumbers the bid buttons during the viewer's turn.
  const [previousBid] = getMoves(previous, "bid");
  const [bid] = getMoves(view, "bid");
  if (previousBid && bid && previousBid.value !== bid.value) startTapGuard();
}

/** @param {ViewFrame} view */
function getAnnouncedTexts({ table, card, viewer, moves }) {
  return [
    table?.heading,
    table?.headline,
    ...(table?.details ?? []),
    card?.title,
    viewer?.note?.text,
    ...(moves.length ? [viewer?.prompt_title, viewer?.prompt] : []),
  ];
}
