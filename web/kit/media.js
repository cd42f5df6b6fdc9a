// A pack's pictures and sounds. Each is fetched whole and once, so that it shows with its question.

import { h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

const KEPT = 4;
const RETRY_MS = 1500;

/** Each file's address in memory, which is empty while it loads. @type {Map<string, string>} */
const files = new Map();

/** Starts fetching it, and gives its address once it is here. @param {State} state @param {string} id */
export function fetched({ room, session, display }, id) {
  const isSmall = id.startsWith("p") && session.role !== "screen";
  const path = `api/rooms/${room.code}/media/${id}${isSmall ? "-small" : ""}`;
  if (files.has(path)) return files.get(path) ?? "";
  for (const [old, address] of [...files].slice(0, 1 - KEPT)) {
    URL.revokeObjectURL(address);
    files.delete(old);
  }
  files.set(path, "");
  fetch(path)
    .then(async (response) => {
      // One that is gone must not hold up the game.
      if (response.status === 404) return files.set(path, "data:,");
      if (!response.ok) throw new Error(response.statusText);
      return files.set(path, URL.createObjectURL(await response.blob()));
    })
    .catch(() => new Promise((later) => setTimeout(later, RETRY_MS)).then(() => files.delete(path)))
    .then(() => display.redraw());
  return "";
}

/** Its description says nothing of it, since that could be the answer. @param {State} state @param {string} id */
export function picture(state, id) {
  const src = fetched(state, id);
  return h("div.pack-picture", { key: id }, src && h("img", { src, alt: state.t("pack.picture.shown") }));
}

/** It plays by itself on the room's speaker: the big screen, or else the host's phone, and any phone that is elsewhere.
 * @param {State} state @param {string} id */
export function sound(state, id) {
  const { room, session, speaker, t } = state;
  const src = fetched(state, id);
  const isSpeaker =
    session.role === "screen" ||
    !!room.settings.apart ||
    session.isRemote ||
    (session.isHost && !room.screens.length);
  /** @param {HTMLElement} element */
  function mount(element) {
    if (isSpeaker && !speaker.muted) /** @type {HTMLAudioElement} */ (element).play().catch(() => {});
  }
  return h(
    "div.pack-sound",
    src && h("audio", { key: id, src, controls: true, "aria-label": t("pack.sound"), mount }),
  );
}
