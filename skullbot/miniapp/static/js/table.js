// The table: seat positions, and the centre with the bid and the latest event.

import { createIcon, createLogo, createTile } from "./art.js";
import { createElement, getElement, setVariables, updateChildren } from "./dom.js";
import { computeLayout, getCenterHeight } from "./layout.js";
import { getSeatElement, renderSeats } from "./seats.js";

/** @import { PublicTable, ViewFrame } from "./protocol.js" */

const MAX_TRACK_LENGTH = 12;
const MAX_COMPACT_MAT_SIZE = 46;
const CENTER_SCALES = [1, 0.92, 0.84, 0.76, 0.68];
const element = getElement("table");
const center = getElement("center");
let centerHeight = Infinity;
let seatCount = 0;
let bottomSeatIndex = 0;

new ResizeObserver(positionSeats).observe(element);

/** @param {ViewFrame} view */
export function renderTable(view) {
  const { table } = view;
  element.hidden = !table;
  element.inert = Boolean(view.card);
  if (!table) return;
  element.dataset.phase = table.phase;
  element.dataset.outcome = table.outcome ?? "";
  renderSeats(view, table);
  const { phase, bid, bidder, flips, placed_count, is_paused, headline, details = [] } = table;
  const inputs = [phase, bid, bidder, flips, placed_count, is_paused, headline, details];
  updateChildren(center, inputs, () => [
    createCenterFigure(table),
    headline && createElement("p", "headline", headline),
    ...details.map((line) => createElement("p", "detail", line)),
  ]);
  const ownSeatIndex = view.viewer?.seat ?? 0;
  if (seatCount !== table.seats.length || bottomSeatIndex !== ownSeatIndex) {
    seatCount = table.seats.length;
    bottomSeatIndex = ownSeatIndex;
    positionSeats();
  }
  fitCenter();
}

/** Shrinks a long result, such as one with drinking variants, until no seat covers it. */
function fitCenter() {
  for (const scale of CENTER_SCALES) {
    setVariables(center, { "center-scale": scale });
    if (center.offsetHeight * scale <= centerHeight) return;
  }
}

function positionSeats() {
  const area = { width: element.clientWidth, height: element.clientHeight };
  if (!area.width || !area.height) return;
  const layout = computeLayout(seatCount, area);
  const { matSize, seatSize, centerWidth, points } = layout;
  centerHeight = getCenterHeight(layout, area);
  setVariables(element, {
    "mat-size": `${matSize}px`,
    "seat-width": `${seatSize.width}px`,
    "center-width": `${centerWidth}px`,
  });
  element.classList.toggle("compact", matSize <= MAX_COMPACT_MAT_SIZE);
  points.forEach(({ x, y }, offset) => {
    const seat = getSeatElement((bottomSeatIndex + offset) % seatCount);
    if (seat) setVariables(seat, { x: `${Math.round(x)}px`, y: `${Math.round(y)}px` });
  });
  fitCenter();
}

/** @param {PublicTable} table */
function createCenterFigure({ phase, bid = 0, bidder, flips = [], placed_count = 0, is_paused }) {
  if (is_paused) return createElement("div", "medallion", createIcon("pause"));
  if (phase === "lobby" || !placed_count) return createLogo();
  if (!bid) return createCounter([createTile("back"), createElement("b", {}, `${placed_count}`)]);
  if (phase === "bidding") {
    const medallion = createElement("b", { class: "medallion", "data-gang": bidder }, `${bid}`);
    return createCounter([medallion, createElement("span", {}, `/ ${placed_count}`)]);
  }
  if (bid > MAX_TRACK_LENGTH) {
    const lastTile = createTile(flips.at(-1)?.face ?? "back");
    const total = createElement("span", {}, `/ ${bid}`);
    return createCounter([lastTile, createElement("b", {}, `${flips.length}`), total]);
  }
  const slots = Array.from({ length: bid }, (_, index) => {
    const flip = flips[index];
    return flip ? createTile(flip.face, flip.owner) : createElement("i", "slot");
  });
  const columnCount = bid > MAX_TRACK_LENGTH / 2 ? Math.ceil(bid / 2) : bid;
  return setVariables(createElement("div", "track", ...slots), { columns: columnCount });
}

/** @param {HTMLElement[]} children */
function createCounter(children) {
  return createElement("div", { class: "counter", dir: "ltr", "aria-hidden": true }, ...children);
}
