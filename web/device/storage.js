// What this browser remembers. Where storage is forbidden or full, it lasts as long as the page.

/** On the workbench each frame is a device of its own, although all share one browser. @param {string} frame */
export const prefixOf = (frame) => `buzzroom:${frame && `${frame}:`}`;

const PREFIX = prefixOf(globalThis.frameElement?.getAttribute("name") ?? "");

export class LocalStore {
  /** @param {() => Storage} open A function, since even reading `localStorage` can throw. */
  constructor(open) {
    this.open = open;
    /** @type {Map<string, string | null>} */
    this.unsaved = new Map();
  }

  /** @param {string} key */
  get(key) {
    try {
      return this.unsaved.get(key) ?? this.open().getItem(PREFIX + key);
    } catch {
      return null;
    }
  }

  /** @param {string} key @param {string | null} value Null forgets it. */
  set(key, value) {
    try {
      this.unsaved.delete(key);
      if (value === null) this.open().removeItem(PREFIX + key);
      else this.open().setItem(PREFIX + key, value);
    } catch {
      this.unsaved.set(key, value);
    }
  }
}
