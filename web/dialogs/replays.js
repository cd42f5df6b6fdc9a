// Fetches the replay of a finished game.

import { download, request } from "../net/api.js";
import { withPhoto } from "../net/session.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{room: Wire.RoomView, view: Wire.GameView, verdict: Wire.Verdict | null}} Moment
 * @typedef {{moments: Moment[], names: Map<string, string>, index: number, nextAtMs: number | null}} Replay
 */

/** @param {Wire.RoomView} room @param {number} number */
const replayPath = ({ code }, number) => `rooms/${code}/replays/${number}`;

/** @param {State} state @param {Wire.Result} result */
export const saveReplay = ({ room, session }, { game, number }) =>
  download(replayPath(room, number), session.token, `buzzroom-${game}-${number}.json`);

/** @param {State} state @param {number} number */
export async function openReplay(state, number) {
  const { display, room: current, session } = state;
  /** @type {{entries: {message: Wire.Event}[]}} */
  const { entries } = await (await request(replayPath(current, number), { token: session.token })).json();
  /** @type {Moment[]} */
  const moments = [];
  const names = new Map();
  let room = current;
  /** @type {Wire.Verdict | null} */
  let verdict = null;
  for (const { message } of entries) {
    if (message.type === "room") {
      room = message;
      for (const { id, name } of room.players) names.set(id, name);
    } else if (message.type === "verdict") verdict = message;
    else if (message.type === "photo") {
      const decided = moments[moments.length - 1];
      if (decided?.verdict) decided.verdict = withPhoto(decided.verdict, message);
    } else if (message.type === "game") {
      moments.push({ room, view: message, verdict });
      verdict = null;
    }
  }
  state.replay = moments.length ? { moments, names, index: 0, nextAtMs: null } : null;
  display.closeDialog();
}
