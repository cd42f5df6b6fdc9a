// The host's choice of what to play next.

import { cover } from "../kit/frames.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { confirmFirst } from "./confirm.js";

/** @typedef {import("../state.js").State} State */

/** @param {State} state */
export const gamesButton = (state) =>
  state.session.may("configure") &&
  state.server.games.length > 1 &&
  button(state.t("games"), () => openGames(state), { icon: "die", key: "games" });

/** @param {State} state */
function openGames(state) {
  const { t, display, server } = state;
  const close = () => display.closeDialog();
  /** @param {import("../net/api.js").GameInfo} game */
  const tile = ({ name, title, min_players, max_players }) =>
    h(
      "button.button",
      { key: name, "aria-pressed": name === state.room.game, onclick: () => switchGame(state, name, close) },
      cover(state, name),
      h("b", title),
      h("span", t("home.players", { min: min_players, max: max_players })),
    );
  display.openDialog(t("games"), () => h("div.game-choices", server.games.map(tile)));
}

/** @param {State} state @param {string} game @param {() => void} then What to show afterwards. */
export function switchGame(state, game, then) {
  const { room, server, send } = state;
  function configure() {
    send({ type: "configure", game });
    then();
  }
  const hasBots = server.games.find(({ name }) => name === game)?.bots;
  if (hasBots || !room.players.some(({ bot }) => bot)) configure();
  else confirmFirst(state, "settings.dropBots", configure, then);
}
