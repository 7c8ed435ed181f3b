// Buttons for game moves, except those that are tiles in the tray.

import { createIcon, createTile } from "./art.js";
import { getStrings } from "./config.js";
import { createButton, createElement } from "./dom.js";
import { sendRequest } from "./requests.js";
import { closeSheet, openSheet } from "./sheet.js";

/**
 * @import { Child } from "./dom.js"
 * @import { MoveOption, ViewFrame } from "./protocol.js"
 */

const MAX_BID_BUTTON_COUNT = 5;
const MAX_LABELLED_BUTTON_COUNT = 2;

/**
 * @param {ViewFrame} view
 * @param {...MoveOption["kind"]} kinds
 */
export function getMoves(view, ...kinds) {
  return view.moves.filter((move) => kinds.includes(move.kind));
}

/** @param {MoveOption} move */
function playMove(move) {
  if (sendRequest({ type: "move", id: move.id })) closeSheet();
}

/**
 * @param {MoveOption} move
 * @param {string} className
 * @param {...Child} children
 */
export function createMoveButton(move, className, ...children) {
  const attributes = {
    class: className,
    "aria-label": move.label,
    "data-key": move.id,
    "data-move-id": move.id,
  };
  return createButton(attributes, () => playMove(move), ...children);
}

/**
 * @param {ViewFrame} view
 * @returns {Child[]}
 */
export function createMoveControls(view) {
  const bids = getMoves(view, "bid");
  const hasPicker = bids.length > MAX_BID_BUTTON_COUNT;
  const directBids = hasPicker ? bids.slice(0, MAX_BID_BUTTON_COUNT - 1) : bids;
  const seatMoves = getMoves(view, "flip", "lead");
  const pickerAttributes = { class: "button primary number", "aria-label": getStrings().more_bids };
  return [
    ...getMoves(view, "pass").map((move) => createMoveButton(move, "button pass", move.label)),
    ...directBids.map((move) =>
      bids.length > MAX_LABELLED_BUTTON_COUNT
        ? createMoveButton(move, "button primary number", String(move.value))
        : createMoveButton(move, "button primary", move.label),
    ),
    hasPicker && createButton(pickerAttributes, openBidPicker, createIcon("more")),
    ...seatMoves.map((move) => {
      const name = view.table?.seats[move.value ?? 0]?.name;
      const isCompact = seatMoves.length > MAX_LABELLED_BUTTON_COUNT;
      const label = createElement("bdi", {}, isCompact ? name : move.label);
      const className = isCompact ? "button seat-choice compact" : "button seat-choice";
      return createMoveButton(move, className, createTile("back", move.value), label);
    }),
  ];
}

function openBidPicker() {
  // The selection is a count, not an index, so that another seat's raise does not change it.
  const selection = { count: 0 };
  openSheet((view) => {
    const bids = getMoves(view, "bid");
    if (!bids.length) return undefined;
    const createChildren = () => createBidPicker(bids, selection);
    return { title: getStrings().more_bids, inputs: bids, createChildren };
  });
}

/**
 * @param {MoveOption[]} bids
 * @param {{count: number}} selection
 */
function createBidPicker(bids, selection) {
  const getSelectedBid = () => bids.find((bid) => bid.value === selection.count);
  const playSelectedBid = () => {
    const bid = getSelectedBid();
    if (bid) playMove(bid);
  };
  const confirmButton = createButton({ class: "button primary" }, playSelectedBid);
  const updateSelection = () => {
    confirmButton.textContent = getSelectedBid()?.label ?? getStrings().more_bids;
    confirmButton.disabled = !getSelectedBid();
    for (const button of buttons) {
      button.setAttribute("aria-pressed", String(button.textContent === String(selection.count)));
    }
  };
  const buttons = bids.map(({ value = 0 }) => {
    const selectBid = () => {
      selection.count = value;
      updateSelection();
    };
    return createButton({ class: "button number", "data-key": value }, selectBid, String(value));
  });
  updateSelection();
  return [createElement("div", "bid-grid", ...buttons), confirmButton];
}
