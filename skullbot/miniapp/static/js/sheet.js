// The modal bottom sheet. Its content is a function of the view, so it stays current while open.

import { createIcon } from "./art.js";
import { getStrings } from "./config.js";
import { createButton, createElement, getElement, updateChildren } from "./dom.js";

/**
 * @import { Child } from "./dom.js"
 * @import { ViewFrame } from "./protocol.js"
 * @typedef {{title: string, inputs: unknown, createChildren: () => Child[]}} SheetContent
 * @typedef {(view: ViewFrame) => SheetContent | undefined} SheetSource undefined closes it.
 */

const dialog = /** @type {HTMLDialogElement} */ (getElement("sheet"));
const body = dialog.appendChild(createElement("div", "sheet-body"));
/** @type {SheetSource | undefined} */
let source;
/** @type {ViewFrame | undefined} */
let currentView;
let openCount = 0;

// The second click of a double tap lands on the backdrop, and must not close the sheet.
dialog.addEventListener("click", (event) => {
  if (event.target === dialog && event.detail < 2) closeSheet();
});
dialog.addEventListener("close", () => document.body.append(getElement("toast")));

/** @param {SheetSource} newSource */
export function openSheet(newSource) {
  if (!currentView) return;
  source = newSource;
  openCount++;
  if (renderContent(currentView) && !dialog.open) dialog.showModal();
}

export function closeSheet() {
  dialog.close();
}

/** @param {ViewFrame} view */
export function renderSheet(view) {
  const hasNavigated = view.route !== currentView?.route;
  currentView = view;
  if (dialog.open && (hasNavigated || !renderContent(view))) closeSheet();
}

/** @param {ViewFrame} view */
function renderContent(view) {
  const content = source?.(view);
  if (!content) return false;
  const closeAttributes = { class: "icon-button", "aria-label": getStrings().close };
  updateChildren(body, [openCount, content.inputs], () => [
    createElement(
      "header",
      {},
      createElement("h2", { id: "sheet-title" }, content.title),
      createButton(closeAttributes, closeSheet, createIcon("close")),
    ),
    ...content.createChildren(),
  ]);
  return true;
}
