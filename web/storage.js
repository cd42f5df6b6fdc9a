// What this browser remembers. Where storage is forbidden, it lasts as long as the page.

const PREFIX = "buzzroom:";
/** @type {Map<string, string | null>} */
const fallback = new Map();

/** @param {string} key */
export function stored(key) {
  try {
    return fallback.get(key) ?? localStorage.getItem(PREFIX + key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string | null} value Null forgets it. */
export function store(key, value) {
  try {
    fallback.delete(key);
    if (value === null) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, value);
  } catch {
    fallback.set(key, value);
  }
}
