// Times are drawn by the client, in the reader's language and time zone.

import { element } from "./dom.js";

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];
const PARTS = {
  w: { weekday: "long" },
  d: { year: "2-digit", month: "2-digit", day: "2-digit" },
  D: { year: "numeric", month: "long", day: "numeric" },
  t: { hour: "numeric", minute: "2-digit" },
  T: { hour: "numeric", minute: "2-digit", second: "2-digit" },
};

export function time(unix, format, language) {
  // A countdown must not be read aloud at every tick.
  const attributes = { "data-unix": unix, "data-format": format, lang: language, "aria-live": "off" };
  const node = element("time", attributes);
  draw(node);
  return node;
}

function draw(node) {
  const { unix, format } = node.dataset;
  const language = node.lang || undefined;
  const options = Object.assign({}, ...[...format].map((letter) => PARTS[letter]));
  const text =
    format === "r" ? relative(unix, language) : new Date(unix * 1000).toLocaleString(language, options);
  if (node.textContent !== text) node.textContent = text;
}

function relative(unix, language) {
  const seconds = Math.round(unix - Date.now() / 1000);
  // "In 90 seconds" tells more than "in 1 minute".
  const [unit, size] = UNITS.find(([, size]) => Math.abs(seconds) >= 2 * size) ?? UNITS.at(-1);
  return new Intl.RelativeTimeFormat(language).format(Math.round(seconds / size), unit);
}

setInterval(() => document.querySelectorAll("time[data-format=r]").forEach(draw), 1000);
