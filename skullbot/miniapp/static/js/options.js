// The sheet of option rows.

import { createActionButton, performAction } from "./actions.js";
import { getStrings } from "./config.js";
import { createButton, createElement } from "./dom.js";
import { openSheet } from "./sheet.js";

/** @import { OptionRow } from "./protocol.js" */

export function openOptions() {
  openSheet(({ options }) => {
    if (!options?.length) return undefined;
    const createChildren = () => options.map(createOptionRow);
    return { title: getStrings().options, inputs: options, createChildren };
  });
}

/** @param {OptionRow} row */
function createOptionRow({ label, description, actions }) {
  const caption = createElement(
    "span",
    "caption",
    createElement("strong", {}, label),
    description && createElement("small", {}, description),
  );
  const [action] = actions;
  if (action && actions.length === 1) {
    const attributes = {
      class: "option",
      role: "switch",
      "aria-checked": Boolean(action.selected),
      "data-key": label,
      "data-action-id": action.id,
    };
    const indicator = createElement("i", "switch");
    return createButton(attributes, () => performAction(action), caption, indicator);
  }
  const segments = createElement("div", "segments", ...actions.map(createActionButton));
  const attributes = { class: "option", role: "group", "aria-label": label };
  return createElement("div", attributes, caption, segments);
}
