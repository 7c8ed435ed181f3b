// The only module that uses Telegram.WebApp. Each call is skipped on a client that lacks it.

const webApp = /** @type {Partial<Window>} */ (window).Telegram?.WebApp;
let isActive = true;
/** @type {(() => void) | undefined} */
let backHandler;

/** @param {string} version */
function getWebAppSince(version) {
  return webApp?.isVersionAtLeast(version) ? webApp : undefined;
}

function applyTheme() {
  const prefersDark = matchMedia("(prefers-color-scheme: dark)").matches;
  document.documentElement.dataset.theme = webApp?.colorScheme ?? (prefersDark ? "dark" : "light");
}

export function initializeTelegram() {
  applyTheme();
  webApp?.onEvent("themeChanged", applyTheme);
  getWebAppSince("6.1")?.setHeaderColor("secondary_bg_color");
  getWebAppSince("6.1")?.BackButton.onClick(() => backHandler?.());
  getWebAppSince("7.7")?.disableVerticalSwipes();
  webApp?.expand();
  webApp?.ready();
}

export function getInitData() {
  return webApp?.initData ?? "";
}

export function getLaunchRoute() {
  const table = new URLSearchParams(location.search).get("table");
  return table ?? webApp?.initDataUnsafe.start_param ?? null;
}

export function isPageVisible() {
  return isActive && !document.hidden;
}

/** @param {() => void} listener */
export function addVisibilityListener(listener) {
  document.addEventListener("visibilitychange", listener);
  webApp?.onEvent("activated", () => {
    isActive = true;
    listener();
  });
  webApp?.onEvent("deactivated", () => {
    isActive = false;
    listener();
  });
}

export function hasBackButton() {
  return Boolean(getWebAppSince("6.1"));
}

/** @param {(() => void) | undefined} handler undefined hides the button. */
export function setBackHandler(handler) {
  const button = getWebAppSince("6.1")?.BackButton;
  if (handler && !backHandler) button?.show();
  if (!handler && backHandler) button?.hide();
  backHandler = handler;
}

/** @param {"light" | "medium" | "heavy" | "success" | "warning" | "error"} kind */
export function triggerHaptic(kind) {
  const haptics = getWebAppSince("6.1")?.HapticFeedback;
  if (kind === "light" || kind === "medium" || kind === "heavy") haptics?.impactOccurred(kind);
  else haptics?.notificationOccurred(kind);
}

/** @param {string} url Ignored unless its scheme is https. */
export function openUrl(url) {
  if (!url.startsWith("https://")) return;
  if (!webApp) window.open(url, "_blank", "noopener");
  else if (url.startsWith("https://t.me/")) webApp.openTelegramLink(url);
  else webApp.openLink(url);
}
