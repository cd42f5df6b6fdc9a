// The elements that a game draws into. Each has the class that the game's CSS is scoped to, and
// outlives a module that throws.

import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import { stillKit } from "./table.js";

/** @typedef {import("../state.js").State} State */

/** @param {string} name */
export const scopeOf = (name) => `game-${name}`;

/** @param {State} state @param {string} name */
export function cover({ modules, t }, name) {
  const game = modules.get(name);
  const plain = () => h("img", { src: "static/icon.svg", alt: "" });
  return guarded(
    "div.cover",
    { class: scopeOf(name) },
    () => game && (game.cover?.(stillKit(t)) ?? plain()),
    plain,
  );
}

/** @param {State} state @param {string} tag @param {() => Child} draw */
export function playArea(state, tag, draw, room = state.room) {
  const game = state.modules.get(room.game);
  const props = { key: room.games, class: `${scopeOf(room.game)} ${game?.stylesheet ? "" : "plain"}` };
  return guarded(`${tag}.play`, props, draw, () => fault(state));
}

/** @param {State} state */
export const fault = ({ t, session, send }) =>
  h(
    "div.door",
    { role: "alert" },
    h("h2", t("fault")),
    session.may("end_game")
      ? button(t("menu.end"), () => send({ type: "end_game" }), { class: "hot" })
      : h("p", t("fault.guest")),
  );
