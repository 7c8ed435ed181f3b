// Motion. Every function does nothing under reduced motion or on a hidden page.

import { createTile } from "./art.js";
import { createElement, getElement, setVariables } from "./dom.js";
import { getStackElement } from "./seats.js";
import { isPageVisible } from "./telegram.js";

/** @import { FlippedTile } from "./protocol.js" */

const EASE_OUT = "cubic-bezier(.2, .8, .2, 1)";
const FLIP_MS = 900;
const STAGED_FLIP_MS = 450;
const FACE_HOLD_MS = 350;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

function isMotionEnabled() {
  return !reducedMotion.matches && isPageVisible();
}

/**
 * Returns the CSS translate and scale that make element cover the rectangle.
 * @param {Element} element
 * @param {DOMRect} rectangle
 */
function getTransformTo(element, rectangle) {
  const own = element.getBoundingClientRect();
  const x = rectangle.x + rectangle.width / 2 - own.x - own.width / 2;
  const y = rectangle.y + rectangle.height / 2 - own.y - own.height / 2;
  return { translate: `${x}px ${y}px`, scale: rectangle.width / (own.width || 1) };
}

/**
 * Slides the top tile of a seat's stack into position.
 * @param {number} seatIndex
 * @param {DOMRect} origin
 */
export function animatePlacement(seatIndex, origin) {
  const tile = [...(getStackElement(seatIndex)?.querySelectorAll(".tile") ?? [])].at(-1);
  if (!tile || !isMotionEnabled()) return;
  const start = { ...getTransformTo(tile, origin), rotate: "-70deg", opacity: 0.3, offset: 0 };
  tile.animate([start, { opacity: 1, offset: 0.3 }], { duration: 520, easing: EASE_OUT });
}

/**
 * Lifts a tile to the centre, pauses, and turns it over. Resolves when its face is visible.
 * @param {FlippedTile} flip
 * @param {boolean} isStaged The server has already paused on this tile, so the page does not.
 */
export async function animateFlip({ owner, face }, isStaged) {
  const stack = getStackElement(owner);
  if (!stack || !isMotionEnabled()) return;
  const durationMs = isStaged ? STAGED_FLIP_MS : FLIP_MS;
  const back = createTile(face === "loan" ? "loan_back" : "back", owner);
  const flipper = createElement("div", "flipper", back, createTile(face));
  const holder = createElement("div", "reveal", flipper);
  getElement("table").append(holder);
  const atStack = getTransformTo(holder, stack.getBoundingClientRect());
  holder.animate([{ ...atStack, offset: 0 }], { duration: durationMs / 3, easing: EASE_OUT });
  // These keyframes are the same for every face, so the motion does not disclose the result.
  flipper.animate(
    [
      { transform: "rotateY(0)" },
      { transform: "rotateY(0)", offset: 0.3 },
      { transform: "rotateY(-16deg)", offset: 0.45 },
      { transform: "rotateY(-24deg)", offset: 0.62, easing: "cubic-bezier(.5, 0, .3, 1)" },
      { transform: "rotateY(180deg)" },
    ],
    { duration: durationMs, fill: "forwards" },
  );
  // Animation.finished may never resolve in a backgrounded web view, so use timeouts.
  await new Promise((resolve) => setTimeout(resolve, durationMs));
  holder.classList.add(`revealed-${face}`);
  const timing = { delay: FACE_HOLD_MS, duration: 280, easing: "ease-in" };
  holder.animate([{ ...atStack, opacity: 0.4 }], { ...timing, fill: "forwards" });
  setTimeout(() => holder.remove(), timing.delay + timing.duration);
}

/**
 * Lifts a face-down tile from a seat and fades it out.
 * @param {number} seatIndex
 */
export function animateTileLoss(seatIndex) {
  const stack = getStackElement(seatIndex);
  if (!stack || !isMotionEnabled()) return;
  const { x, y, width } = stack.getBoundingClientRect();
  const tile = createTile("back", seatIndex);
  addEffect(setVariables(tile, { x: `${x}px`, y: `${y}px`, size: `${width}px` }), 1200);
}

export function animateJolt() {
  if (!isMotionEnabled()) return;
  const keyframes = [0, -11, 9, -7, 5, -2, 0].map((x) => ({ translate: `${x}px ${-x / 2}px` }));
  getElement("table").animate(keyframes, { duration: 420 });
  addEffect(createElement("div", "flash"), 700);
}

/** @param {number} pieceCount */
export function animateConfetti(pieceCount) {
  if (!isMotionEnabled()) return;
  const pieces = Array.from({ length: pieceCount }, () =>
    setVariables(createElement("i"), {
      x: `${Math.random() * 100}vw`,
      drift: `${(Math.random() - 0.5) * 30}vw`,
      spin: `${360 + Math.random() * 900}deg`,
      delay: `${Math.random() * 0.8}s`,
      duration: `${1.6 + Math.random() * 1.2}s`,
    }),
  );
  addEffect(createElement("div", "confetti", ...pieces), 3600);
}

/**
 * @param {HTMLElement} element
 * @param {number} durationMs
 */
function addEffect(element, durationMs) {
  getElement("effects").append(element);
  setTimeout(() => element.remove(), durationMs);
}
