// The per-socket configuration and the server's clock.

/** @import { PageConfig } from "./protocol.js" */

/** @type {PageConfig | undefined} */
let config;
let clockOffsetSeconds = 0;

/** @param {PageConfig} newConfig */
export function setConfig(newConfig) {
  config = newConfig;
  document.documentElement.lang = config.language;
  document.documentElement.dir = config.direction;
}

export function getConfig() {
  if (!config) throw new Error("the first view frame had no config");
  return config;
}

export function getStrings() {
  return getConfig().strings;
}

/** @param {number} serverTime Unix seconds. */
export function setServerTime(serverTime) {
  clockOffsetSeconds = serverTime - Date.now() / 1000;
}

export function getServerTime() {
  return Date.now() / 1000 + clockOffsetSeconds;
}
