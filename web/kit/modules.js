// Loads a game's module, with the style sheet and the catalogue that it asks for.

const RETRY_MS = 2000;

export class GameModules {
  /** @param {import("../ui/words.js").Words} words @param {() => void} changed */
  constructor(words, changed) {
    this.words = words;
    this.changed = changed;
    /** @type {Map<string, GameModule | null>} */
    this.loaded = new Map();
    /** The games whose first load failed. They are tried again and again. @type {Set<string>} */
    this.failed = new Set();
  }

  /** The module if it is here. If not, `changed` is called once it is. @param {string} name */
  get(name) {
    if (!this.loaded.has(name)) {
      this.loaded.set(name, null);
      this.load(name, 0);
    }
    return this.loaded.get(name) ?? null;
  }

  /** @param {string} name @param {number} tries */
  async load(name, tries) {
    const folder = new URL(`../games/${name}`, import.meta.url).href;
    try {
      // A browser remembers a failed import, so each try needs its own URL.
      /** @type {GameModule} */
      const game = await import(`${folder}/game.js${tries ? `?try=${tries}` : ""}`);
      await Promise.all([
        game.stylesheet && loadStyles(`${folder}/${game.stylesheet}`),
        game.languages && this.words.load(`${folder}/locales`, game.languages),
      ]);
      this.loaded.set(name, game);
    } catch (error) {
      console.error(error);
      this.failed.add(name);
      setTimeout(() => this.load(name, tries + 1), RETRY_MS * (tries + 1));
    }
    this.changed();
  }
}

/** @param {string} href */
export const loadStyles = (href) =>
  new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }),
    );
  });
