// What this browser remembers: looks and habits, never games.

const KEY = "tsurara.preferences.1";

const DEFAULTS = {
  language: "auto",
  pieces: "single",
  sound: "on",
  lines: 3,
  explorer: true,
  format: "kif",
  /** The last answers in the form for a new game. @type {Record<string, string>} */
  setup: {},
};

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key @returns {unknown} */
export function recall(storage, key) {
  try {
    return JSON.parse(window[storage].getItem(key) ?? "null");
  } catch {
    return null;
  }
}

/** @param {"localStorage" | "sessionStorage"} storage @param {string} key @param {unknown} value */
export function remember(storage, key, value) {
  try {
    window[storage].setItem(key, JSON.stringify(value));
  } catch {
    // Storage is switched off in this browser; the value lasts as long as the page.
  }
}

/** @type {typeof DEFAULTS} */
export const preferences = Object.assign({ ...DEFAULTS }, recall("localStorage", KEY));

/** @param {Partial<typeof DEFAULTS>} changes */
export function prefer(changes) {
  remember("localStorage", KEY, Object.assign(preferences, changes));
}
