// Steps through a finished game, drawing each moment with the game's own module.

import { playArea } from "../kit/frames.js";
import { stillTable } from "../kit/table.js";
import { request } from "../net/api.js";
import { withPhoto } from "../net/session.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{room: Wire.RoomView, view: Wire.GameView, verdict: Wire.Verdict | null}} Moment
 * @typedef {{moments: Moment[], names: Map<string, string>, index: number}} Replay
 */

/** @param {Wire.RoomView} room */
export const replayPath = ({ code, games }) => `rooms/${code}/replays/${games}`;

/** @param {State} state */
export async function openReplay(state) {
  const { display, room: current, session } = state;
  /** @type {{entries: {message: Wire.Event}[]}} */
  const { entries } = await (await request(replayPath(current), { token: session.token })).json();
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
  state.replay = moments.length ? { moments, names, index: 0 } : null;
  display.redraw();
}

/** @param {State} state @param {GameModule} game @param {Replay} replay */
export function replayViewer(state, game, replay) {
  const { t, display } = state;
  const { moments, names, index } = replay;
  const { room, view, verdict } = moments[index];
  const nextRace = moments.findIndex((moment, at) => at > index && moment.verdict);
  /** @param {number} to */
  function go(to) {
    replay.index = Math.min(moments.length - 1, Math.max(0, to));
    display.redraw();
  }
  function close() {
    state.replay = null;
    display.redraw();
  }
  /** @param {"back" | "next"} name @param {string} key @param {number} by */
  function stepper(name, key, by) {
    const step = () => go(replay.index + by);
    return iconButton(name, t(`replay.${name}`), step, { "data-key": key, onshortcut: step });
  }
  return h(
    "main.replay",
    playArea(state, "div", () => game.render(stillTable(state, { room, names, grades: {} }, view, verdict))),
    h(
      "div.replay-controls",
      iconButton("close", t("replay.close"), close, { mount: (element) => element.focus() }),
      h("progress", { max: moments.length, value: index + 1, "aria-label": t("replay.watch") }),
      h("output", `${index + 1}/${moments.length}`),
      stepper("back", "arrowleft", -1),
      stepper("next", "arrowright", 1),
      moments.some((moment) => moment.verdict) &&
        iconButton("bolt", t("replay.race"), () => go(nextRace), { disabled: nextRace < 0 }),
    ),
  );
}
