// Countdown rings. One interval updates all of them, and runs only while one exists.

import { getServerTime } from "./config.js";
import { createElement, createSvgElement, setVariables } from "./dom.js";

/** @import { Timer } from "./protocol.js" */

const TICK_MS = 250;
const URGENT_SECONDS = 10;
/** @type {Map<HTMLElement, Timer>} */
const timers = new Map();
let intervalId = 0;

/**
 * @param {HTMLElement} element
 * @param {Timer} timer
 */
function updateTimer(element, { started_at, deadline }) {
  const remainingSeconds = Math.max(0, deadline - getServerTime());
  const fraction = Math.min(1, remainingSeconds / (deadline - started_at) || 0);
  setVariables(element, { remaining: fraction.toFixed(3) });
  element.classList.toggle("urgent", remainingSeconds <= URGENT_SECONDS);
  element.dataset.seconds = String(Math.ceil(remainingSeconds));
}

function updateTimers() {
  for (const [element, timer] of timers) {
    if (element.isConnected) updateTimer(element, timer);
    else timers.delete(element);
  }
  if (!timers.size) {
    clearInterval(intervalId);
    intervalId = 0;
  }
}

/** @param {Timer} timer */
export function createTimerRing(timer) {
  const outline = createSvgElement("path", {
    d: "M50 2H72A26 26 0 0 1 98 28V72A26 26 0 0 1 72 98H28A26 26 0 0 1 2 72V28A26 26 0 0 1 28 2Z",
    pathLength: 1,
  });
  const ring = createSvgElement("svg", { viewBox: "0 0 100 100" }, outline);
  const element = createElement("div", { class: "timer", "aria-hidden": true }, ring);
  updateTimer(element, timer);
  timers.set(element, timer);
  intervalId ||= window.setInterval(updateTimers, TICK_MS);
  return element;
}
