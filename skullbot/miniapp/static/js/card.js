// The generic screen: home, results, and any other list that the server describes.

import { performAction } from "./actions.js";
import { createIcon, createLogo, createTile } from "./art.js";
import { createChart } from "./chart.js";
import { createButton, createElement, getElement, updateChildren } from "./dom.js";
import { createTimerRing } from "./timer.js";

/** @import { Card, CardRow, CardSection, ViewFrame } from "./protocol.js" */

/** @param {ViewFrame} view */
export function renderCard({ card }) {
  const element = getElement("card");
  element.hidden = !card;
  if (!card) return;
  const isNewScreen = element.getAttribute("aria-label") !== card.title;
  element.setAttribute("aria-label", card.title);
  updateChildren(element, card, () => [
    createElement(
      "header",
      {},
      createArt(card),
      createElement("h2", {}, card.title),
      card.subtitle && createElement("p", {}, card.subtitle),
      card.local_time !== undefined && createLocalTime(card.local_time),
      card.timer && createElement("div", "countdown", createTimerRing(card.timer)),
    ),
    ...(card.sections ?? []).map(createSection),
  ]);
  if (isNewScreen) element.scrollTop = 0;
}

/** @param {Card} card */
function createArt({ art, gang }) {
  if (art === "trophy") {
    return createElement("div", "trophy", createTile("back", gang), createIcon("leader"));
  }
  return art === "logo" && createLogo();
}

/** @param {number} unixTime */
function createLocalTime(unixTime) {
  const format = new Intl.DateTimeFormat(document.documentElement.lang || undefined, {
    weekday: "long",
    month: "long",
    day: "numeric",
    hour: "numeric",
    minute: "2-digit",
  });
  return createElement("p", {}, createElement("strong", {}, format.format(unixTime * 1000)));
}

/** @param {CardSection} section */
function createSection({ heading, chart, rows = [], lines = [] }) {
  const items = rows.map((row) => createElement("li", {}, createRow(row)));
  return createElement(
    "section",
    {},
    heading && createElement("h3", {}, heading),
    chart && createChart(chart),
    items.length > 0 && createElement("ul", {}, ...items),
    ...lines.map((line) => createElement("p", {}, line)),
  );
}

/** @param {CardRow} row */
function createRow({ title, subtitle, rank, gang, cells = [], change, is_highlighted, action }) {
  const children = [
    rank && createElement("b", "rank", rank),
    gang !== undefined && createTile("back", gang),
    createElement(
      "span",
      "caption",
      createElement("strong", {}, createElement("bdi", {}, title)),
      subtitle && createElement("small", {}, subtitle),
    ),
    ...cells.map((cell) => createElement("span", "cell", cell)),
    change !== undefined && createChange(change),
  ];
  const className = is_highlighted ? "row highlighted" : "row";
  if (!action) return createElement("div", className, ...children);
  const attributes = { class: className, "data-key": action.id, "data-action-id": action.id };
  return createButton(attributes, () => performAction(action), ...children, createIcon("back"));
}

/** @param {number} change */
function createChange(change) {
  const className = change < 0 ? "change loss" : "change gain";
  const text = `${change < 0 ? "−" : "+"}${Math.abs(change)}`;
  return createElement("b", { class: className, dir: "ltr" }, text);
}
