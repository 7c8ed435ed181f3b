// Building elements. A string child always becomes text, never markup.

const AVATAR_COLOURS = 7;
const letters = new Intl.Segmenter();

export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node[name] = value;
    else if (value != null) node.setAttribute(name, value);
  }
  node.append(...children.filter(Boolean));
  return node;
}

export const colourOf = (id) => `colour-${Math.abs(id) % AVATAR_COLOURS}`;

export function avatar(id, name) {
  const [initial] = letters.segment(name);
  const attributes = { class: `avatar ${colourOf(id)}`, "aria-hidden": true };
  return element("span", attributes, initial.segment.toUpperCase());
}

// Run `rebuild`, and give the focus back to the element with the same `data-key`, or else to `root`.
export function keepingFocus(root, rebuild) {
  const focused = root.contains(document.activeElement) ? document.activeElement : null;
  rebuild();
  if (!focused || focused === document.activeElement) return;
  const keyed = [...root.querySelectorAll("[data-key]")];
  const twin = keyed.find((node) => node.dataset.key === focused.dataset.key);
  (twin ?? root).focus({ preventScroll: true });
}
