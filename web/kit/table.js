// Builds the `Kit` and the `Table` that a game's module is handed: see game.d.ts.

import { buzzer } from "../ui/buzzer.js";
import { h } from "../ui/dom.js";
import { isBigScreen, paged } from "../ui/paged.js";
import { photoFinish } from "../ui/photo-finish.js";
import { nameOf, player, teamName, teamTitle } from "../ui/player.js";
import { answer, answers } from "./answering.js";
import { sendDraft } from "./draft-sender.js";
import { hostButton } from "./host-keys.js";
import { fetched, picture, sound } from "./media.js";
import { raceAlong } from "./race-along.js";

/** @typedef {import("../state.js").State} State */

/** For drawing outside a game, where nothing is timed. @param {Kit["t"]} t @returns {Kit} */
export const stillKit = (t) => ({ h, t, buzzer: () => null });

/** A table that can only be watched, as in a replay.
 * @param {State} state @param {import("../ui/player.js").Roster & {room: Wire.RoomView}} roster
 * @param {Wire.GameView} view @param {Wire.Verdict | null} verdict @returns {Table} */
export function stillTable(state, roster, view, verdict) {
  const { t, words } = state;
  const { room } = roster;
  const name = (/** @type {string} */ id) => nameOf(t, roster, id);
  return {
    ...stillKit(t),
    ...{ view, room, verdict, name },
    you: "",
    role: "spectator",
    own: null,
    may: () => false,
    showsLive: true,
    isBigScreen: isBigScreen(),
    viewAgeMs: 0,
    verdictAgeMs: 0,
    player: (id) => player(t, roster, id, state.keysOf(id)),
    team: (team) => teamName(t, team, room),
    isRemote: state.session.isRemote,
    teamTitle: (team) => teamTitle(t, team, room),
    answers: { count: 0, of: 0, yours: null, isStored: false },
    answer() {},
    picture: (id) => picture(state, id),
    sound: () => null,
    hasFetched: (id) => !!fetched(state, id),
    photoFinish: () => photoFinish(words, room, verdict, name),
    raceAlong: () => null,
    draft: () => ({ value: "", field: {}, set() {} }),
    paged: (list, withinMs) => paged(t, list, withinMs),
    hostButton: () => null,
    say() {},
    send() {},
    sendDraft() {},
    play() {},
    redraw() {},
  };
}

/** @param {State} state @param {Wire.GameView} view @returns {Table} */
export function liveTable(state, view) {
  const { session, room, send, speaker, display } = state;
  const { you, role, showsLive, viewAgeMs, verdictAgeMs, verdict, names, grades, own } = session;
  return {
    ...stillTable(state, { room, names, grades }, view, verdict),
    ...{ you, role, showsLive, viewAgeMs, verdictAgeMs, send, own },
    may: (type) => session.may(type),
    buzzer: (action, look) => role === "player" && buzzer(state, action, look, session.tap.bind(session)),
    raceAlong: (seat) => raceAlong(state, seat),
    draft: (key) => draft(state, key),
    get answers() {
      return answers(session);
    },
    answer: (message, event) => answer(state, message, event),
    sound: (id) => sound(state, id),
    sendDraft: (message) => sendDraft(session, message, (delayMs) => display.redraw(delayMs)),
    hostButton: (...button) => hostButton(state.t, ...button),
    say: (text) => display.say(text),
    play: (sound) => speaker.play(sound),
    redraw: (delayMs) => display.redraw(delayMs),
  };
}

/** @param {State} state @param {string} key @returns {Draft} */
function draft({ session: { drafts }, display }, key) {
  const value = drafts.get(key);
  /** @param {string} next */
  function set(next) {
    drafts.set(key, next);
    display.redraw();
  }
  const oninput = (/** @type {Event} */ { target }) => set(/** @type {HTMLInputElement} */ (target).value);
  /** @param {HTMLElement} input */
  const mount = (input) => Object.assign(input, { value });
  return { value, set, field: { key, mount, oninput } };
}
