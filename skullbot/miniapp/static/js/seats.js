// One seat: its mat, stack, badges, timer and name plate. Elements persist, so CSS can animate them.

import { performAction } from "./actions.js";
import { createEmblem, createIcon, createTile } from "./art.js";
import { getStrings } from "./config.js";
import { createButton, createElement, getElement, setVariables, updateChildren } from "./dom.js";
import { createMoveButton, getMoves } from "./moves.js";
import { createTimerRing } from "./timer.js";

/** @import { PublicSeat, PublicTable, ViewFrame } from "./protocol.js" */

/** @type {ReturnType<typeof createSeatParts>[]} */
const seatParts = [];

/** @param {number} index */
export function getSeatElement(index) {
  return seatParts[index]?.root;
}

/** @param {number} index */
export function getStackElement(index) {
  return seatParts[index]?.stack;
}

/** @param {number} index */
function createSeatParts(index) {
  const mat = createElement(
    "div",
    "mat",
    createElement("div", "mat-side", createEmblem(index)),
    createElement("div", "mat-side reverse", createEmblem(index)),
  );
  const stack = createElement("div", "stack");
  const timer = createElement("div");
  const badges = createElement("div", { class: "badges", "aria-hidden": true });
  const buttons = createElement("div");
  const plate = createElement("div", "plate");
  const area = createElement("div", "mat-area", mat, timer, stack, badges, buttons);
  const root = createElement("li", { class: "seat", "data-gang": index }, area, plate);
  return { root, stack, timer, badges, buttons, plate };
}

/**
 * @param {ViewFrame} view
 * @param {PublicTable} table
 */
export function renderSeats(view, table) {
  for (const { root } of seatParts.splice(table.seats.length)) root.remove();
  table.seats.forEach((seat, index) => {
    const parts = seatParts[index] ?? createSeatParts(index);
    seatParts[index] = parts;
    if (!parts.root.isConnected) getElement("seats").append(parts.root);
    const move = getMoves(view, "flip", "lead").find(({ value }) => value === index);
    const action = view.actions?.find((candidate) => candidate.seat === index);
    const states = {
      own: index === view.viewer?.seat,
      awaited: seat.is_awaited,
      passed: seat.has_passed,
      out: seat.is_out,
      scored: seat.wins,
      bidder: index === table.bidder,
      reached: index === table.next_flip_owner,
      winner: index === table.winner,
    };
    for (const [name, value] of Object.entries(states)) {
      parts.root.classList.toggle(name, Boolean(value));
    }
    const { stack = [], timer, bid, status, shown, is_leader, wins } = seat;
    updateChildren(parts.stack, stack, () => createStackTiles(seat, index));
    updateChildren(parts.timer, timer, () => [timer && createTimerRing(timer)]);
    updateChildren(parts.badges, [bid, status, shown, is_leader, wins], () => createBadges(seat));
    updateChildren(parts.plate, seat, () => createPlate(seat, index, table.phase === "lobby"));
    updateChildren(parts.buttons, [move, action], () => {
      const target = move && createMoveButton(move, "seat-target");
      // The dock has the same move for keyboards and screen readers.
      target?.setAttribute("tabindex", "-1");
      target?.setAttribute("aria-hidden", "true");
      const attributes = { class: "seat-action", "aria-label": action?.label };
      return [
        target,
        action && createButton(attributes, () => performAction(action), createIcon("close")),
      ];
    });
  });
}

/**
 * @param {PublicSeat} seat
 * @param {number} gang
 */
function createStackTiles({ stack = [] }, gang) {
  const faceDownCount = stack.filter((side) => side.endsWith("back")).length;
  const faceUpCount = stack.length - faceDownCount;
  const tiles = stack.map((side, level) => {
    const tile = createTile(side, gang);
    tile.classList.toggle("top", level === faceDownCount - 1);
    if (level < faceDownCount) return setVariables(tile, { level });
    tile.classList.add(faceDownCount ? "beside" : "face-up");
    // The top tile was flipped first, so the lowest face-up tile is the latest and is in front.
    const order = stack.length - 1 - level;
    return setVariables(tile, { order, offset: order - (faceUpCount - 1) / 2 });
  });
  const count = createElement("b", { class: "count", "aria-hidden": true }, `×${faceDownCount}`);
  return [...tiles, faceDownCount > 1 && count];
}

/** @param {PublicSeat} seat */
function createBadges({ bid, status, shown, is_leader }) {
  const shownTiles = (shown ?? []).map((face) => createTile(face));
  return [
    is_leader && createElement("span", "leader", createIcon("leader")),
    Boolean(bid) && createElement("b", "bid", String(bid)),
    status && createElement("span", "status", status),
    shownTiles.length > 0 && createElement("span", "shown", createIcon("eye"), ...shownTiles),
  ];
}

/**
 * @param {PublicSeat} seat
 * @param {number} gang
 * @param {boolean} isLobby
 */
function createPlate(seat, gang, isLobby) {
  const { tile_count = 0, hand_count = 0, wins = 0, stack = [], shown = [] } = seat;
  const strings = getStrings();
  const name = createElement(
    "div",
    "name",
    seat.is_computer && createIcon("computer"),
    createElement("bdi", {}, seat.name),
  );
  if (isLobby) return [name, createElement("div", "gang-name", strings.gangs[gang])];

  const pips = createElement(
    "div",
    { class: "pips", "aria-hidden": true },
    ...Array.from({ length: tile_count }, (_, index) =>
      createElement("i", index < hand_count ? "pip" : "pip placed"),
    ),
    seat.holds_loan && createElement("i", "pip borrowed"),
    ...Array.from({ length: wins }, () => createIcon("star")),
  );
  const counts = strings.seat_summary
    .replace("{tiles}", String(tile_count))
    .replace("{placed}", String(stack.length))
    .replace("{wins}", String(wins))
    .replace("{bid}", String(seat.bid ?? 0));
  const summary = [strings.gangs[gang], counts, seat.status, ...shown.map((face) => strings[face])];
  const description = createElement("span", "visually-hidden", summary.filter(Boolean).join(", "));
  return [name, pips, description];
}
