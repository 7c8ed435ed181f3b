// Sends moves, actions and reactions. One request is pending at most, and a double tap sends one.

import { getConfig } from "./config.js";
import { triggerHaptic } from "./telegram.js";

/** @import { ActionFrame, ClientFrame, MoveFrame } from "./protocol.js" */

/** @type {(frame: ClientFrame) => boolean} */
let sendFrame = () => false;
/** @type {Set<"pending" | "guard" | "reveal" | "offline">} */
const locks = new Set();
let guardTimeoutId = 0;

/** @param {typeof sendFrame} sender */
export function setFrameSender(sender) {
  sendFrame = sender;
}

/**
 * Requests are ignored while any lock is set.
 * @param {"pending" | "guard" | "reveal" | "offline"} name
 * @param {boolean} isLocked
 */
export function setLock(name, isLocked) {
  if (isLocked) locks.add(name);
  else locks.delete(name);
  document.body.classList.toggle("locked", locks.size > 0);
}

/** Ignores taps briefly, because the control under the finger may have been replaced. */
export function startTapGuard() {
  const guardMs = getConfig().tap_guard_seconds * 1000;
  if (!guardMs) return;
  setLock("guard", true);
  clearTimeout(guardTimeoutId);
  guardTimeoutId = window.setTimeout(() => setLock("guard", false), guardMs);
}

/**
 * Returns whether frame was sent.
 * @param {MoveFrame | ActionFrame} frame
 */
export function sendRequest(frame) {
  if (locks.size || !sendFrame(frame)) return false;
  setLock("pending", true);
  startTapGuard();
  triggerHaptic("light");
  return true;
}

/** @param {number} index */
export function sendReaction(index) {
  return sendFrame({ type: "react", index });
}
