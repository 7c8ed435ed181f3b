// A message's text and entities, as elements. Offsets are UTF-16, like JavaScript's strings.

import { element } from "./dom.js";
import { time } from "./times.js";

const TAGS = { bold: "b", italic: "i", underline: "u", strikethrough: "s", code: "code" };
const BLOCKS = new Set(["blockquote", "expandable_blockquote", "pre"]);

// `reader` has the `person` who reads, and has the methods `sendCommand` and `open`.
export function richText(text, entities = [], reader = {}) {
  const spans = entities.map((e) => ({ ...e, start: e.offset, end: e.offset + e.length }));
  const inlines = spans.filter((span) => !BLOCKS.has(span.type));
  const blocks = spans.filter((span) => BLOCKS.has(span.type));

  // Each line takes its own direction, so a right-to-left line cannot turn its neighbours.
  function lines(start, end) {
    const rows = text.slice(start, end).split("\n");
    // The line break beside a block belongs to the block, and leaves no empty line.
    if (end < text.length && rows.at(-1) === "") rows.pop();
    if (start > 0 && rows[0] === "") start += rows.shift().length + 1;
    return rows.map((row) => {
      const content = nest(start, start + row.length, inlines, inline, plain);
      start += row.length + 1;
      return element("div", { class: "line", dir: "auto" }, ...content);
    });
  }
  const plain = (start, end) => [text.slice(start, end)];
  const inline = (span, children) => decorate(span, children, text.slice(span.start, span.end), reader);
  return nest(0, text.length, blocks, block, lines);
}

// Cover start..end with `fill`, inside a `wrap` for each span. Spans are sorted outermost first.
function nest(start, end, spans, wrap, fill) {
  if (start >= end) return [];
  const [span, ...rest] = spans.filter((span) => span.start < end && span.end > start);
  if (!span) return fill(start, end);
  const [from, to] = [Math.max(span.start, start), Math.min(span.end, end)];
  return [
    ...nest(start, from, [], wrap, fill),
    wrap(span, nest(from, to, rest, wrap, fill)),
    ...nest(to, end, rest, wrap, fill),
  ];
}

function block({ type }, lines) {
  if (type !== "expandable_blockquote") return element(type, {}, ...lines);
  const toggle = disclosure("quote", { class: "expand", "aria-label": "Expand quote" });
  return element("blockquote", { class: "expandable" }, element("div", {}, ...lines), toggle);
}

function decorate(span, children, text, reader) {
  const link = (href, act) => {
    const onclick = (event) => {
      event.preventDefault();
      act();
    };
    return element("a", { href, "data-key": text, onclick }, ...children);
  };
  switch (span.type) {
    case "url":
    case "text_link": {
      // A detected URL can be a bare domain.
      const url = span.url ?? (text.includes("://") ? text : `https://${text}`);
      return link(url, () => reader.open(url));
    }
    case "mention":
    case "hashtag":
    case "cashtag":
    case "email":
    case "phone_number":
      return element("span", { class: "mention" }, ...children);
    case "bot_command":
      return link("#", () => reader.sendCommand(text));
    case "text_mention": {
      const me = span.user.id === reader.person.id;
      return element("span", { class: me ? "mention me" : "mention" }, ...children);
    }
    case "spoiler":
      return disclosure(text, { class: "spoiler" }, ...children);
    case "date_time":
      if (span.date_time_format) {
        return time(span.unix_time, span.date_time_format, reader.person.language);
      }
  }
  return element(TAGS[span.type] ?? "span", {}, ...children);
}

function disclosure(key, attributes, ...children) {
  const onclick = ({ currentTarget: button }) =>
    button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true");
  const state = { "aria-expanded": false, "data-key": key, onclick };
  return element("button", { ...attributes, ...state }, ...children);
}
