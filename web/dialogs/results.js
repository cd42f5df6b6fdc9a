// The evening's games, each with its result and its replay.

import { request } from "../net/api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { openReplay } from "./replays.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{number: number, game: string | null, winners: string[], heat: Wire.CupGame | null,
 *   has_replay: boolean}} EndedGame
 */

/** @param {State} state @param {number | ""} number */
const read = async ({ room, session }, number) =>
  (await request(`rooms/${room.code}/results${number && `/${number}`}`, { token: session.token })).json();

/** @param {State} state @param {number} number @returns {Promise<Wire.Result>} */
export const fetchResult = (state, number) => read(state, number);

/** @param {State} state */
export async function openResults(state) {
  const { t, words, display, server } = state;
  /** @type {EndedGame[]} */
  const games = await read(state, "");
  /** @param {number} number */
  async function show(number) {
    state.pastResult = await fetchResult(state, number);
    display.closeDialog();
  }
  /** @param {EndedGame} ended */
  function entry({ number, game, winners, heat, has_replay }) {
    const title = server.games.find(({ name }) => name === game)?.title ?? game;
    const facts = [t("menu.replay", { n: number }), title, heat?.final && t("cup.final")].filter(Boolean);
    const won = winners.length ? t("results.winners", { n: winners.length, names: words.list(winners) }) : "";
    const label = [
      h("b", facts.join(" · ")),
      h("span", game ? won || t("results.nobody") : t("results.abandoned")),
    ];
    const onclick = () => (game ? show(number) : openReplay(state, number));
    return h(
      "button.button.past-game",
      { key: number, type: "button", disabled: !game && !has_replay, onclick },
      label,
    );
  }
  display.openDialog(t("menu.results"), () => [
    [...games].reverse().map(entry),
    button(t("close"), () => display.closeDialog()),
  ]);
}
