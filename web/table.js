// Builds the `Table` that a game's module draws from: see game.d.ts.

import { buzzer } from "./buzzer.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { notify, redraw } from "./page.js";
import { photoFinish } from "./photo-finish.js";
import { nameOf, player } from "./player.js";
import { play } from "./sound.js";

/** @typedef {import("./session.js").Session} Session */

/** A table that can only be watched, as in a replay.
 * @param {import("./player.js").Company} company @param {Wire.RoomView} room
 * @param {Wire.GameView} view @param {Wire.Verdict | null} verdict @returns {Table} */
export function stillTable(company, room, view, verdict) {
  const name = (/** @type {string} */ id) => nameOf(company, id);
  return {
    ...{ h, t, view, room, verdict, name },
    you: "",
    role: "spectator",
    showsLive: true,
    viewAgeMs: 0,
    verdictAgeMs: 0,
    player: (id) => player(company, id),
    photoFinish: () => photoFinish(verdict, name),
    buzzer: () => null,
    send() {},
    play() {},
    redraw() {},
  };
}

/** @param {Session} session @param {Wire.RoomView} room @param {Wire.GameView} view @returns {Table} */
export function liveTable(session, room, view) {
  const { you, role, showsLive, viewAgeMs, verdict } = session;

  return {
    ...stillTable(session, room, view, verdict),
    ...{ you, role, showsLive, viewAgeMs, play, redraw },
    verdictAgeMs: performance.now() - session.verdictAtMs,

    buzzer: (action, look) => role === "player" && buzzer(action, look, session.tap.bind(session)),
    send: (message) => session.send(message) || notify(t("link.unsent")),
  };
}
