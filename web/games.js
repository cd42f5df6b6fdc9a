// Loads a game's module, with the style sheet and the catalogue that it asks for.

import { h } from "./dom.js";
import { hasText, loadCatalogue, t } from "./i18n.js";
import { redraw } from "./page.js";

const RETRY_MS = 2000;

/** @type {Map<string, GameModule | null>} */
const modules = new Map();

/** For drawing outside a game, where nothing is timed. @type {Kit} */
export const kit = { h, t, buzzer: () => null };

/** The module if it is here. If not, the page is drawn again once it is. @param {string} name */
export function gameModule(name) {
  if (!modules.has(name)) {
    modules.set(name, null);
    load(name, 0);
  }
  return modules.get(name) ?? null;
}

/** @param {string} name */
export const tagline = (name) => hasText(`${name}.tagline`) && t(`${name}.tagline`);

/** @param {string} name */
export function cover(name) {
  const game = gameModule(name);
  return h("div.cover", game && (game.cover?.(kit) ?? h("img", { src: "static/icon.svg", alt: "" })));
}

/** @param {string} name @param {number} tries */
async function load(name, tries) {
  const folder = new URL(`games/${name}`, import.meta.url).href;
  try {
    // A browser remembers a failed import, so each try needs its own URL.
    /** @type {GameModule} */
    const game = await import(`${folder}/game.js${tries ? `?try=${tries}` : ""}`);
    await Promise.all([
      game.stylesheet && loadStyles(`${folder}/${game.stylesheet}`),
      game.languages && loadCatalogue(`${folder}/locales`, game.languages),
    ]);
    modules.set(name, game);
    redraw();
  } catch (error) {
    console.error(error);
    setTimeout(() => load(name, tries + 1), RETRY_MS * (tries + 1));
  }
}

/** @param {string} href */
const loadStyles = (href) =>
  new Promise((onload, onerror) => {
    document.head.append(
      Object.assign(document.createElement("link"), { rel: "stylesheet", href, onload, onerror }),
    );
  });
