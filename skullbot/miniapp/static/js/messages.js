// Transient text: toasts, and announcements for screen readers.

import { createElement, getElement } from "./dom.js";

const TOAST_DURATION_MS = 4000;
const MAX_ANNOUNCEMENT_COUNT = 6;
let toastTimeoutId = 0;

/** @param {string} message */
export function showToast(message) {
  const toast = getElement("toast");
  // A modal dialog covers everything outside it.
  (document.querySelector("dialog[open]") ?? document.body).append(toast);
  toast.textContent = message;
  clearTimeout(toastTimeoutId);
  toastTimeoutId = window.setTimeout(() => toast.replaceChildren(), TOAST_DURATION_MS);
}

/** @param {string} message */
export function announceMessage(message) {
  const announcer = getElement("announcer");
  announcer.append(createElement("p", {}, message));
  if (announcer.childElementCount > MAX_ANNOUNCEMENT_COUNT) announcer.firstElementChild?.remove();
}
