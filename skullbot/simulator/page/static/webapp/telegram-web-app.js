// @ts-check
// A subset of Telegram's Mini App script: window.Telegram.WebApp and window.Telegram.WebView.
// It is a classic script, so that the API exists before the app's modules run.

(() => {
  /** @typedef {Record<string, any>} EventData */
  /** @typedef {(...args: any[]) => void} Listener */

  const STORAGE_KEY = "simulator-launch-params";
  const HEX_COLOR = /^#([0-9a-f]{3}){1,2}$/i;
  const IMPACT_STYLES = ["light", "medium", "heavy", "rigid", "soft"];
  const NOTIFICATION_TYPES = ["error", "success", "warning"];
  const MAX_SENT_EVENTS = 1000;

  const isFramed = window.parent !== window;
  const launchParams = readLaunchParams();
  const initData = launchParams.get("tgWebAppData") ?? "";
  /** @type {Map<string, Set<Listener>>} */
  const listeners = new Map();
  /** @type {{eventType: string, eventData: EventData}[]} */
  const sentEvents = [];
  /** @type {Listener | undefined} */
  let writeAccessCallback;

  /** Returns the parameters in the fragment, or after a navigation the stored ones. */
  function readLaunchParams() {
    const fragment = location.hash.match(/[#?&](tgWebApp.*)/)?.[1];
    try {
      if (fragment) sessionStorage.setItem(STORAGE_KEY, fragment);
      return new URLSearchParams(sessionStorage.getItem(STORAGE_KEY) ?? "");
    } catch {
      // A browser can deny storage to a third-party frame.
      return new URLSearchParams(fragment);
    }
  }

  /** @param {string} query */
  function parseInitData(query) {
    const fields = [...new URLSearchParams(query)];
    return Object.fromEntries(
      fields.map(([name, value]) => [name, name === "user" ? JSON.parse(value) : value]),
    );
  }

  /**
   * @param {string} eventType
   * @param {EventData} [eventData]
   */
  function postEvent(eventType, eventData = {}) {
    sentEvents.push({ eventType, eventData });
    if (sentEvents.length > MAX_SENT_EVENTS) sentEvents.shift();
    if (isFramed) window.parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
  }

  /**
   * @param {string} eventType
   * @param {EventData} [data]
   */
  function receiveEvent(eventType, data = {}) {
    switch (eventType) {
      case "theme_changed":
        applyTheme(data.theme_params);
        return notifyListeners("themeChanged");
      case "viewport_changed":
        applyViewportHeight(data.height);
        return notifyListeners("viewportChanged", { isStateStable: true });
      case "safe_area_changed":
        webApp.safeAreaInset = applyInsets("safe-area-inset", data);
        return notifyListeners("safeAreaChanged");
      case "content_safe_area_changed":
        webApp.contentSafeAreaInset = applyInsets("content-safe-area-inset", data);
        return notifyListeners("contentSafeAreaChanged");
      case "visibility_changed":
        if (webApp.isActive === data.is_visible) return;
        webApp.isActive = data.is_visible;
        return notifyListeners(data.is_visible ? "activated" : "deactivated");
      case "back_button_pressed":
        return notifyListeners("backButtonClicked");
      case "write_access_requested": {
        const callback = writeAccessCallback;
        writeAccessCallback = undefined;
        callback?.(data.status === "allowed");
        return notifyListeners("writeAccessRequested", data);
      }
    }
  }

  /**
   * @param {string} name
   * @param {unknown[]} args
   */
  function notifyListeners(name, ...args) {
    for (const listener of [...(listeners.get(name) ?? [])]) listener.apply(webApp, args);
  }

  /**
   * @param {string} name
   * @param {string} value
   */
  function setCssVariable(name, value) {
    document.documentElement.style.setProperty(`--tg-${name.replaceAll("_", "-")}`, value);
  }

  /** @param {Record<string, string>} themeParams */
  function applyTheme(themeParams) {
    webApp.themeParams = themeParams;
    const channels = (themeParams.bg_color ?? "#ffffff").match(/\w\w/g) ?? [];
    const channelSum = channels.reduce((sum, channel) => sum + Number.parseInt(channel, 16), 0);
    webApp.colorScheme = channelSum < 3 * 128 ? "dark" : "light";
    setCssVariable("color-scheme", webApp.colorScheme);
    for (const [name, color] of Object.entries(themeParams)) setCssVariable(`theme-${name}`, color);
  }

  /** @param {number} height */
  function applyViewportHeight(height) {
    webApp.viewportHeight = height;
    webApp.viewportStableHeight = height;
    setCssVariable("viewport-height", `${height}px`);
    setCssVariable("viewport-stable-height", `${height}px`);
  }

  /**
   * @param {string} prefix
   * @param {EventData} data
   */
  function applyInsets(prefix, data) {
    const insets = { top: 0, right: 0, bottom: 0, left: 0, ...data };
    for (const [side, size] of Object.entries(insets)) {
      setCssVariable(`${prefix}-${side}`, `${size}px`);
    }
    return insets;
  }

  /**
   * Posts the event, or logs a warning if the client is older than minVersion.
   * @param {string} minVersion
   * @param {string} eventType
   * @param {EventData} eventData
   */
  function postEventIfSupported(minVersion, eventType, eventData) {
    if (webApp.isVersionAtLeast(minVersion)) postEvent(eventType, eventData);
    else console.warn(`${eventType} requires version ${minVersion}, got ${webApp.version}`);
  }

  /**
   * @param {string} value
   * @param {string[]} allowedValues
   */
  function requireOneOf(value, allowedValues) {
    if (allowedValues.includes(value)) return value;
    throw new Error(`expected one of ${allowedValues.join(", ")}, got ${value}`);
  }

  /**
   * @param {string} color A hexadecimal color, or one of themeKeys.
   * @param {string[]} themeKeys
   */
  function resolveColor(color, themeKeys = ["bg_color", "secondary_bg_color"]) {
    return HEX_COLOR.test(color) ? color : webApp.themeParams[requireOneOf(color, themeKeys)];
  }

  /** @param {EventData} eventData */
  function triggerHaptic(eventData) {
    postEventIfSupported("6.1", "web_app_trigger_haptic_feedback", eventData);
    return hapticFeedback;
  }

  /** @param {boolean} isVisible */
  function setBackButtonVisible(isVisible) {
    backButton.isVisible = isVisible;
    postEventIfSupported("6.1", "web_app_setup_back_button", { is_visible: isVisible });
    return backButton;
  }

  /** @param {boolean} isEnabled */
  function setVerticalSwipesEnabled(isEnabled) {
    webApp.isVerticalSwipesEnabled = isEnabled;
    postEventIfSupported("7.7", "web_app_setup_swipe_behavior", {
      allow_vertical_swipe: isEnabled,
    });
  }

  /** @type {Record<string, (value: string) => unknown>} */
  const hapticFeedback = {
    impactOccurred: (style) =>
      triggerHaptic({ type: "impact", impact_style: requireOneOf(style, IMPACT_STYLES) }),
    notificationOccurred: (type) =>
      triggerHaptic({
        type: "notification",
        notification_type: requireOneOf(type, NOTIFICATION_TYPES),
      }),
    selectionChanged: () => triggerHaptic({ type: "selection_change" }),
  };

  /** @type {{isVisible: boolean} & Record<string, unknown>} */
  const backButton = {
    isVisible: false,
    show: () => setBackButtonVisible(true),
    hide: () => setBackButtonVisible(false),
    /** @param {Listener} listener */
    onClick(listener) {
      webApp.onEvent("backButtonClicked", listener);
      return backButton;
    },
    /** @param {Listener} listener */
    offClick(listener) {
      webApp.offEvent("backButtonClicked", listener);
      return backButton;
    },
  };

  const webApp = {
    initData,
    initDataUnsafe: parseInitData(initData),
    version: launchParams.get("tgWebAppVersion") ?? "6.0",
    platform: launchParams.get("tgWebAppPlatform") ?? "unknown",
    colorScheme: "light",
    /** @type {Record<string, string>} */
    themeParams: {},
    isActive: true,
    isExpanded: true,
    isVerticalSwipesEnabled: true,
    viewportHeight: 0,
    viewportStableHeight: 0,
    safeAreaInset: applyInsets("safe-area-inset", {}),
    contentSafeAreaInset: applyInsets("content-safe-area-inset", {}),
    BackButton: backButton,
    HapticFeedback: hapticFeedback,

    ready: () => postEvent("web_app_ready"),
    expand: () => postEvent("web_app_expand"),
    close: () => postEvent("web_app_close"),
    enableVerticalSwipes: () => setVerticalSwipesEnabled(true),
    disableVerticalSwipes: () => setVerticalSwipesEnabled(false),

    /**
     * @param {string} version
     * @returns {boolean}
     */
    isVersionAtLeast(version) {
      const actual = webApp.version.split(".").map(Number);
      const differences = version.split(".").map((part, i) => (actual[i] ?? 0) - Number(part));
      return (differences.find(Boolean) ?? 0) >= 0;
    },

    /**
     * @param {string} name
     * @param {Listener} listener
     */
    onEvent(name, listener) {
      listeners.set(name, (listeners.get(name) ?? new Set()).add(listener));
    },

    /**
     * @param {string} name
     * @param {Listener} listener
     */
    offEvent(name, listener) {
      listeners.get(name)?.delete(listener);
    },

    /** @param {string} color */
    setHeaderColor(color) {
      resolveColor(color);
      const eventData = HEX_COLOR.test(color) ? { color } : { color_key: color };
      postEventIfSupported("6.1", "web_app_set_header_color", eventData);
    },

    /** @param {string} color */
    setBackgroundColor(color) {
      postEventIfSupported("6.1", "web_app_set_background_color", { color: resolveColor(color) });
    },

    /** @param {string} color */
    setBottomBarColor(color) {
      const themeKeys = ["bg_color", "secondary_bg_color", "bottom_bar_bg_color"];
      const eventData = { color: resolveColor(color, themeKeys) };
      postEventIfSupported("7.10", "web_app_set_bottom_bar_color", eventData);
    },

    /** @param {string} url */
    openLink(url) {
      requireOneOf(new URL(url).protocol, ["http:", "https:"]);
      postEvent("web_app_open_link", { url });
    },

    /** @param {string} url */
    openTelegramLink(url) {
      const { protocol, hostname, pathname, search } = new URL(url);
      requireOneOf(protocol, ["http:", "https:"]);
      requireOneOf(hostname, ["t.me"]);
      postEvent("web_app_open_tg_link", { path_full: pathname + search });
    },

    /** @param {Listener} [callback] */
    requestWriteAccess(callback = () => {}) {
      if (!webApp.isVersionAtLeast("6.9")) throw new Error("requestWriteAccess requires 6.9");
      if (writeAccessCallback) throw new Error("a write access request is already pending");
      writeAccessCallback = callback;
      postEvent("web_app_request_write_access");
    },
  };

  Object.assign(window, {
    Telegram: { WebApp: webApp, WebView: { postEvent, receiveEvent, sentEvents } },
  });
  applyTheme(JSON.parse(launchParams.get("tgWebAppThemeParams") ?? "{}"));
  applyViewportHeight(window.innerHeight);

  if (isFramed) {
    window.addEventListener("message", ({ source, data }) => {
      if (source !== window.parent || typeof data !== "string") return;
      const { eventType, eventData } = JSON.parse(data);
      receiveEvent(eventType, eventData);
    });
    postEvent("iframe_ready");
    for (const subject of ["theme", "viewport", "safe_area", "content_safe_area"]) {
      postEvent(`web_app_request_${subject}`);
    }
  } else {
    window.addEventListener("resize", () => {
      receiveEvent("viewport_changed", { height: window.innerHeight });
    });
  }
})();
