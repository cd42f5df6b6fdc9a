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

/** @param {State} state */
export const playlistButton = (state) =>
  state.session.may("playlist") &&
  button(state.t("playlist"), async () => (await import("./playlist.js")).openPlaylist(state), {
    icon: "list",
  });

/** The playlist's next game, or after its last the evening's close. @param {State} state @param {Props} [props] */
export function onwardButton({ t, room, server, session, send }, props) {
  const next = room.playlist?.entries.find(({ result }) => !result);
  const game = server.games.find(({ name }) => name === next?.game)?.title ?? next?.game ?? "";
  if (session.may("next_game"))
    return button(t("playlist.next", { game }), () => send({ type: "next_game" }), {
      icon: "next",
      ...props,
    });
  const isOver = room.playlist && !next && session.may("close_evening");
  return (
    isOver && button(t("finale.open"), () => send({ type: "close_evening" }), { icon: "crown", ...props })
  );
}

/** Whether the results lead on to the playlist. A cup, and the entry that it stands for, come first. @param {State} state */
export const goesOn = (state) => !state.room.playlist?.cued && !!onwardButton(state);

/** @param {State} state */
export function shortButton({ t, room, info, game, session, send }) {
  const names = Object.keys(info.when_short);
  const isShort = names.every((name) => room.settings[name] === info.when_short[name]);
  const change = () => send({ type: "configure", settings: isShort ? info.when_full : info.when_short });
  return (
    session.may("configure") &&
    names.some((name) => !(room.pack && game?.withoutPack?.includes(name))) &&
    button(t("lobby.short"), change, { icon: "clock", "aria-pressed": isShort })
  );
}

/** @param {State} state */
export function estimate({ t, room, info }) {
  // A quiz that is asked aloud has no end of its own.
  const isOpenEnded =
    room.host_plays === false &&
    !(info.packs && room.pack) &&
    Object.keys(info.when_short).every((name) => !room.settings[name]);
  return isOpenEnded ? t("lobby.openEnded") : t("lobby.minutes", { n: room.minutes });
}

/** @param {State} state */
export function playlistFact({ t, room: { playlist } }) {
  const n = (playlist?.entries.findIndex(({ id }) => id === playlist.cued) ?? -1) + 1;
  return n > 0 && t("playlist.place", { n, of: playlist?.entries.length ?? n });
}
