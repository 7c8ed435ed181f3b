// The header, with the back button and the menu.

import { createActionButton, getActions, performAction } from "./actions.js";
import { createIcon } from "./art.js";
import { getStrings } from "./config.js";
import { createButton, createElement, getElement, updateChildren } from "./dom.js";
import { openSheet } from "./sheet.js";
import { hasBackButton, setBackHandler } from "./telegram.js";

/** @import { ViewFrame } from "./protocol.js" */

/** @param {ViewFrame} view */
export function renderHeader(view) {
  const { heading, subheading, log } = view.table ?? {};
  const [backAction] = getActions(view, "back");
  const goBack = backAction && (() => performAction(backAction));
  const hasMenu = Boolean(getActions(view, "menu").length || log?.length);
  setBackHandler(goBack);
  updateChildren(getElement("header"), [heading, subheading, backAction, hasMenu], () => [
    goBack && !hasBackButton() && createHeaderButton("back", backAction.label, goBack),
    createElement(
      "hgroup",
      {},
      heading && createElement("h1", {}, heading),
      subheading && createElement("p", {}, subheading),
    ),
    hasMenu && createHeaderButton("menu", getStrings().menu, openMenu),
  ]);
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {() => void} onClick
 */
function createHeaderButton(icon, label, onClick) {
  const attributes = { class: "icon-button", "aria-label": label, "data-key": icon };
  return createButton(attributes, onClick, createIcon(icon));
}

function openMenu() {
  openSheet((view) => {
    const actions = getActions(view, "menu");
    const { log = [], subheading } = view.table ?? {};
    return {
      title: getStrings().menu,
      inputs: [actions, log, subheading],
      createChildren: () => [
        subheading && createElement("small", {}, subheading),
        log.length > 0 &&
          createElement("ol", "log", ...log.map((line) => createElement("li", {}, line))),
        ...actions.map(createActionButton),
      ],
    };
  });
}
