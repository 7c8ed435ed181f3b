// Elements that display the files in art/.

import { createElement, createSvgElement } from "./dom.js";

/** @import { TileSide } from "./protocol.js" */

/**
 * @param {string} className
 * @param {string} href
 */
function createSymbol(className, href) {
  const attributes = { class: className, "aria-hidden": true };
  return createSvgElement("svg", attributes, createSvgElement("use", { href }));
}

/** @param {string} name A symbol id in art/icons.svg. */
export function createIcon(name) {
  return createSymbol(`icon icon-${name}`, `art/icons.svg#${name}`);
}

/** @param {number} gang */
export function createEmblem(gang) {
  return createSymbol("emblem", `art/gangs.svg#gang-${gang}`);
}

/**
 * @param {TileSide} side
 * @param {number} [gang] Whose emblem and colour the back has.
 */
export function createTile(side, gang) {
  const emblem = side === "back" && gang !== undefined && createEmblem(gang);
  return createElement("i", { class: `tile ${side}`, "data-gang": gang }, emblem);
}

export function createLogo() {
  return createElement(
    "div",
    "logo",
    createTile("flower"),
    createTile("loan"),
    createTile("skull"),
  );
}
