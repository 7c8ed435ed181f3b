// The WebSocket: authentication, visibility reports, liveness checks and reconnection.

import { CloseCode } from "./protocol.js";
import { addVisibilityListener, getInitData, getLaunchRoute, isPageVisible } from "./telegram.js";

/** @import { ClientFrame, ServerFrame } from "./protocol.js" */

const MIN_RETRY_DELAY_MS = 400;
const MAX_RETRY_DELAY_MS = 10_000;
const CONNECT_TIMEOUT_MS = 10_000;
const REPLY_TIMEOUT_MS = 6000;
const RESUME_TIMEOUT_MS = 1500;
const IDLE_TIMEOUT_MS = 20_000;
const STABLE_CONNECTION_MS = 5000;

export class Connection {
  /** @type {WebSocket | undefined} */
  #socket;
  #route = getLaunchRoute();
  #retryCount = 0;
  #connectedAt = 0;
  #isUnauthorized = false;
  /** The pending retry, reply timeout or idle timeout; there is at most one. */
  #timeoutId = 0;
  #onFrame;
  #onClose;

  /**
   * @param {(frame: ServerFrame) => void} onFrame
   * @param {(reason?: string) => void} onClose reason is undefined if a retry is scheduled.
   */
  constructor(onFrame, onClose) {
    this.#onFrame = onFrame;
    this.#onClose = onClose;
    addVisibilityListener(() => {
      this.send({ type: "visibility", visible: isPageVisible() });
      if (isPageVisible()) this.resume();
    });
    window.addEventListener("online", () => this.resume());
  }

  /** Connects now, or checks the open socket: iOS drops it silently in the background. */
  resume() {
    if (this.#isUnauthorized) return;
    if (!this.#socket) this.#connect();
    else if (this.send({ type: "ping" })) this.#expectFrame(RESUME_TIMEOUT_MS);
  }

  /**
   * Returns whether the socket was open. Nothing is queued: a new socket gets the current view.
   * @param {ClientFrame} frame
   */
  send(frame) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return false;
    this.#socket.send(JSON.stringify(frame));
    if (["move", "action", "ping"].includes(frame.type)) this.#expectFrame(REPLY_TIMEOUT_MS);
    return true;
  }

  #connect() {
    const url = new URL("ws", location.href);
    url.protocol = url.protocol.replace("http", "ws");
    const socket = new WebSocket(url);
    this.#socket = socket;
    this.#expectFrame(CONNECT_TIMEOUT_MS);
    socket.onopen = () => {
      this.send({ type: "auth", init_data: getInitData(), table: this.#route });
      if (!isPageVisible()) this.send({ type: "visibility", visible: false });
    };
    socket.onmessage = (event) => this.#receiveFrame(JSON.parse(event.data));
    socket.onclose = (event) => this.#disconnect(event);
  }

  /** @param {ServerFrame} frame */
  #receiveFrame(frame) {
    this.#connectedAt ||= Date.now();
    if (frame.type === "view") this.#route = frame.route ?? null;
    this.#setTimeout(() => this.send({ type: "ping" }), IDLE_TIMEOUT_MS);
    this.#onFrame(frame);
  }

  /** @param {CloseEvent} [event] Absent after a timeout. */
  #disconnect(event) {
    const socket = this.#socket;
    if (socket) {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
    }
    this.#socket = undefined;
    clearTimeout(this.#timeoutId);
    // A server that accepts and then closes at once must not reset the backoff.
    if (this.#connectedAt && Date.now() - this.#connectedAt > STABLE_CONNECTION_MS) {
      this.#retryCount = 0;
    }
    this.#connectedAt = 0;
    this.#isUnauthorized = event?.code === CloseCode.UNAUTHORIZED;
    if (this.#isUnauthorized || event?.code === CloseCode.TOO_MANY_SOCKETS) {
      this.#onClose(event?.reason ?? "");
      return;
    }
    const delayMs = Math.min(MAX_RETRY_DELAY_MS, MIN_RETRY_DELAY_MS * 2 ** this.#retryCount++);
    this.#setTimeout(() => this.#connect(), delayMs * (0.5 + Math.random() / 2));
    this.#onClose();
  }

  /** @param {number} timeoutMs */
  #expectFrame(timeoutMs) {
    this.#setTimeout(() => this.#disconnect(), timeoutMs);
  }

  /**
   * @param {() => void} callback
   * @param {number} delayMs
   */
  #setTimeout(callback, delayMs) {
    clearTimeout(this.#timeoutId);
    this.#timeoutId = window.setTimeout(callback, delayMs);
  }
}
