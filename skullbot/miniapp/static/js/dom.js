// Element construction. Strings become text nodes, so no data is ever parsed as markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes
 */

/** @param {string} id */
export function getElement(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`no element has the id ${id}`);
  return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes An undefined value is skipped.
 * @param {Child[]} children
 */
function populateElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) element.setAttribute(name, String(value));
  }
  element.append(...filterChildren(children));
  return element;
}

/** @param {Child[]} children */
function filterChildren(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes | string} attributes A string is the class attribute.
 * @param {...Child} children
 */
export function createElement(tag, attributes = {}, ...children) {
  const named = typeof attributes === "string" ? { class: attributes } : attributes;
  return populateElement(document.createElement(tag), named, children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Child} children
 */
export function createSvgElement(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return populateElement(element, attributes, children);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} onClick
 * @param {...Child} children
 */
export function createButton(attributes, onClick, ...children) {
  const button = createElement("button", { type: "button", ...attributes }, ...children);
  button.addEventListener("click", onClick);
  return button;
}

/**
 * Sets CSS custom properties through the CSSOM, which a strict Content-Security-Policy allows.
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Record<string, string | number>} variables
 */
export function setVariables(element, variables) {
  for (const [name, value] of Object.entries(variables)) {
    element.style.setProperty(`--${name}`, String(value));
  }
  return element;
}

/** @type {WeakMap<Element, string>} */
const renderedInputs = new WeakMap();

/**
 * Replaces the children of container if inputs differ from the last call's, and returns whether
 * it did. Keyboard focus moves to the element with the same data-key, or else to a neighbour.
 * @param {HTMLElement} container
 * @param {unknown} inputs
 * @param {() => Child[]} createChildren
 */
export function updateChildren(container, inputs, createChildren) {
  const serialized = document.documentElement.lang + JSON.stringify(inputs);
  if (renderedInputs.get(container) === serialized) return false;
  renderedInputs.set(container, serialized);
  const focused = container.querySelector(":focus-visible");
  container.replaceChildren(...filterChildren(createChildren()));
  if (focused) {
    const key = CSS.escape(focused.getAttribute("data-key") ?? "");
    const fallback = container.closest("dialog")?.querySelector("button") ?? getElement("prompt");
    const target = container.querySelector(`[data-key="${key}"]`) ?? fallback;
    if (target instanceof HTMLElement) target.focus({ preventScroll: true });
  }
  return true;
}
