// @ts-check
// The sheet that shows a Mini App in an iframe, and the client's side of the bridge.

/**
 * @typedef {Record<string, any>} EventData
 * @typedef {Record<"light" | "dark", Record<string, string>>} Themes
 *
 * @typedef {object} LaunchSource
 * @property {string} url The app's URL, or a `startapp` link.
 * @property {boolean} inGroup Whether url was opened in the group.
 *
 * @typedef {object} Host
 * @property {(path: string, body: object) => Promise<any>} post
 * @property {(url: string) => void} openLink
 * @property {(message: string) => void} showError
 * @property {() => void} onStateChange
 */

// The bottom inset is the space of a phone's home indicator.
const SAFE_AREA = { top: 0, right: 0, bottom: 16, left: 0 };
const CONTENT_SAFE_AREA = { top: 0, right: 0, bottom: 0, left: 0 };
const HAPTIC_INDICATOR_MS = 600;
const darkScheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} id */
function getElement(id) {
  const element = document.getElementById(`mini-app-${id}`);
  if (!element) throw new Error(`the page has no element #mini-app-${id}`);
  return element;
}

export class MiniAppSheet {
  #root = getElement("sheet");
  #host;
  #user = { id: 0, opened: false };
  /** @type {{source: LaunchSource, frame: HTMLIFrameElement, themes: Themes} | undefined} */
  #app;
  /** @type {EventData} */
  #headerColor = {};
  // Incremented by each launch and close, so that a late response can be discarded.
  #launchCount = 0;
  /** @type {Element | null} */
  #opener = null;

  /** @param {Host} host */
  constructor(host) {
    this.#host = host;
    getElement("close").onclick = () => this.close();
    getElement("back").onclick = () => this.#sendEvent("back_button_pressed");
    getElement("minimize").onclick = () => this.minimize();
    getElement("restore").onclick = () => this.#setState("open");
    getElement("allow").onclick = () => this.#allowWriteAccess();
    getElement("deny").onclick = () => this.#endWriteAccessRequest("cancelled");
    window.addEventListener("message", (event) => this.#receiveMessage(event));
    darkScheme.addEventListener("change", () => this.#sendTheme());
    new ResizeObserver(() => this.#sendViewport()).observe(getElement("content"));
  }

  /**
   * Sets the current user. If the user changes, a running app is launched again for the new one.
   * @param {{id: number, opened: boolean}} user
   * @param {string} botName
   */
  setUser(user, botName) {
    const hasChanged = user.id !== this.#user.id;
    this.#user = user;
    getElement("title").textContent = botName;
    getElement("restore").textContent = botName;
    if (!hasChanged) return;
    this.#launchCount++;
    if (!this.#app) return;
    // The previous user's view is private, so it is removed before the new one loads.
    this.#app.frame.remove();
    this.#launchApp(this.#app.source).catch((error) => {
      this.close();
      this.#host.showError(error.message);
    });
  }

  /**
   * Returns false if source is a `startapp` link and the bot has no main app.
   * @param {LaunchSource} source
   */
  async open(source) {
    const result = await this.#launchApp(source);
    if (result === "launched") this.#setState("open");
    return result !== "no_main_app";
  }

  minimize() {
    if (this.#root.dataset.state === "open") this.#setState("minimized");
  }

  close() {
    this.#launchCount++;
    this.#app?.frame.remove();
    this.#app = undefined;
    this.#setState("closed");
  }

  /** @param {LaunchSource} source */
  async #launchApp(source) {
    const launchCount = ++this.#launchCount;
    const { url, themes } = await this.#host.post("/launch", {
      person: this.#user.id,
      url: source.url,
      in_group: source.inGroup,
      dark: darkScheme.matches,
    });
    if (launchCount !== this.#launchCount) return "superseded";
    if (!url) return "no_main_app";
    const frame = document.createElement("iframe");
    frame.title = "Mini App";
    frame.sandbox.add("allow-scripts", "allow-same-origin", "allow-forms", "allow-popups");
    frame.allow = "clipboard-write";
    frame.src = url;
    this.#app = { source, frame, themes };
    this.#resetControls();
    getElement("content").replaceChildren(frame);
    return "launched";
  }

  #resetControls() {
    this.#headerColor = {};
    this.#root.removeAttribute("style");
    getElement("haptic").textContent = "";
    getElement("prompt").hidden = true;
    this.#setBackButtonVisible(false);
  }

  /** @param {"open" | "minimized" | "closed"} state */
  #setState(state) {
    const wasOpen = this.#root.dataset.state === "open";
    if (state === "open" && !wasOpen) this.#opener = document.activeElement;
    this.#root.dataset.state = state;
    getElement("restore").hidden = state !== "minimized";
    if (state === "open") this.#root.focus();
    else if (state === "minimized") getElement("restore").focus();
    else if (this.#opener instanceof HTMLElement) this.#opener.focus();
    this.#sendVisibility();
    this.#host.onStateChange();
  }

  /** @param {MessageEvent} event */
  #receiveMessage({ source, origin, data }) {
    const frame = this.#app?.frame;
    // As on Telegram, the bridge works only from the origin that was launched.
    if (!frame || source !== frame.contentWindow || origin !== new URL(frame.src).origin) return;
    let event;
    try {
      event = JSON.parse(data);
    } catch {
      return;
    }
    this.#handleEvent(event?.eventType, event?.eventData ?? {});
  }

  /**
   * The sheet always has full height and no swipe gesture, so events for those are ignored.
   * @param {string} eventType
   * @param {EventData} data
   */
  #handleEvent(eventType, data) {
    switch (eventType) {
      case "iframe_ready":
        this.#resetControls();
        return this.#sendVisibility();
      case "web_app_request_theme":
        return this.#sendTheme();
      case "web_app_request_viewport":
        return this.#sendViewport();
      case "web_app_request_safe_area":
        return this.#sendEvent("safe_area_changed", SAFE_AREA);
      case "web_app_request_content_safe_area":
        return this.#sendEvent("content_safe_area_changed", CONTENT_SAFE_AREA);
      case "web_app_setup_back_button":
        return this.#setBackButtonVisible(Boolean(data.is_visible));
      case "web_app_set_header_color":
        this.#headerColor = data;
        return this.#applyHeaderColor();
      case "web_app_set_background_color":
        return this.#root.style.setProperty("--app-background", data.color);
      case "web_app_trigger_haptic_feedback":
        return this.#showHaptic(data.impact_style ?? data.notification_type ?? "selection");
      case "web_app_request_write_access":
        return this.#requestWriteAccess();
      case "web_app_open_link":
        if (/^https?:\/\//.test(data.url)) window.open(data.url, "_blank", "noopener,noreferrer");
        return;
      case "web_app_open_tg_link":
        if (!String(data.path_full).startsWith("/")) return;
        this.minimize();
        return this.#host.openLink(`https://t.me${data.path_full}`);
      case "web_app_close":
        return this.close();
    }
  }

  /**
   * @param {string} eventType
   * @param {EventData} [eventData]
   */
  #sendEvent(eventType, eventData = {}) {
    const frame = this.#app?.frame;
    const message = JSON.stringify({ eventType, eventData });
    frame?.contentWindow?.postMessage(message, new URL(frame.src).origin);
  }

  #getThemeParams() {
    return this.#app?.themes[darkScheme.matches ? "dark" : "light"] ?? {};
  }

  #sendTheme() {
    this.#applyHeaderColor();
    this.#sendEvent("theme_changed", { theme_params: this.#getThemeParams() });
  }

  #sendViewport() {
    const height = getElement("content").clientHeight;
    this.#sendEvent("viewport_changed", { height, is_state_stable: true, is_expanded: true });
  }

  #sendVisibility() {
    this.#sendEvent("visibility_changed", { is_visible: this.#root.dataset.state === "open" });
  }

  #applyHeaderColor() {
    const { color, color_key: themeKey } = this.#headerColor;
    this.#root.style.setProperty("--app-header", color ?? this.#getThemeParams()[themeKey] ?? "");
  }

  /** @param {boolean} isVisible */
  #setBackButtonVisible(isVisible) {
    getElement("back").hidden = !isVisible;
  }

  /** @param {string} style */
  #showHaptic(style) {
    const indicator = getElement("haptic");
    indicator.textContent = style;
    indicator.animate({ opacity: [1, 1, 0] }, HAPTIC_INDICATOR_MS);
  }

  #requestWriteAccess() {
    if (this.#user.opened) return this.#endWriteAccessRequest("allowed");
    getElement("prompt").hidden = false;
    getElement("allow").focus();
  }

  async #allowWriteAccess() {
    const launchCount = this.#launchCount;
    const status = await this.#host.post("/write-access", { person: this.#user.id }).then(
      () => "allowed",
      () => "cancelled",
    );
    if (launchCount === this.#launchCount) this.#endWriteAccessRequest(status);
  }

  /** @param {string} status */
  #endWriteAccessRequest(status) {
    getElement("prompt").hidden = true;
    this.#sendEvent("write_access_requested", { status });
  }
}
