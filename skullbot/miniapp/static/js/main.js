// The entry point: connects, and dispatches the server's frames.

import { getStrings, setConfig, setServerTime } from "./config.js";
import { Connection } from "./connection.js";
import { getElement } from "./dom.js";
import { showToast } from "./messages.js";
import { showReaction } from "./reactions.js";
import { enqueueView } from "./renderer.js";
import { setFrameSender, setLock } from "./requests.js";
import { closeSheet } from "./sheet.js";
import { initializeTelegram, triggerHaptic } from "./telegram.js";

/** @import { ServerFrame } from "./protocol.js" */

const splash = getElement("splash");
const connectionStatus = getElement("connection-status");

/** @param {ServerFrame} frame */
function handleFrame(frame) {
  switch (frame.type) {
    case "view":
      if (frame.config) setConfig(frame.config);
      setServerTime(frame.now);
      splash.hidden = true;
      connectionStatus.replaceChildren();
      setLock("offline", false);
      setLock("pending", false);
      enqueueView(frame);
      break;
    case "error":
    case "notice":
      if (frame.type === "error") triggerHaptic("error");
      if (frame.message) showToast(frame.message);
      setLock("pending", false);
      break;
    case "reaction":
      showReaction(frame.seat, frame.index);
      break;
  }
}

/** @param {string} [reason] undefined if the connection retries by itself. */
function handleClose(reason) {
  setLock("offline", true);
  if (reason === undefined) {
    if (splash.hidden) connectionStatus.textContent = getStrings().reconnecting;
    return;
  }
  closeSheet();
  connectionStatus.replaceChildren();
  getElement("app").hidden = true;
  getElement("splash-message").textContent = reason;
  splash.classList.add("stopped");
  splash.hidden = false;
}

// A face that loaded on first use would be blank during its flip.
for (const face of ["flower", "skull", "loan", "back"]) new Image().src = `art/${face}.svg`;
initializeTelegram();
const connection = new Connection(handleFrame, handleClose);
setFrameSender((frame) => connection.send(frame));
splash.addEventListener("click", () => connection.resume());
connection.resume();
