// Steps through a finished game, drawing each moment with the game's own module.

import { request } from "./api.js";
import { iconButton } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { redraw } from "./page.js";
import { withPhoto } from "./photo-finish.js";
import { stillTable } from "./table.js";

/** @typedef {{room: Wire.RoomView, view: Wire.GameView, verdict: Wire.Verdict | null}} Moment */

/** @type {{moments: Moment[], names: Map<string, string>, index: number} | null} */
let replay = null;

/** @param {Wire.RoomView} room */
export const replayPath = ({ code, games }) => `rooms/${code}/replays/${games}`;

/** @param {import("./room.js").Party} party */
export async function openReplay({ room: current, session }) {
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
      const decided = moments.at(-1);
      if (decided?.verdict) decided.verdict = withPhoto(decided.verdict, message);
    } else if (message.type === "game") {
      moments.push({ room, view: message, verdict });
      verdict = null;
    }
  }
  replay = moments.length ? { moments, names, index: 0 } : null;
  redraw();
}

export function closeReplay() {
  replay = null;
  redraw();
}

/** Null while no replay is open. @param {import("./room.js").Party} party */
export function replayViewer({ game }) {
  if (!replay || !game) return null;
  const { moments, names, index } = replay;
  const { room, view, verdict } = moments[index];
  const nextRace = moments.findIndex((moment, at) => at > index && moment.verdict);
  /** @param {number} to */
  function go(to) {
    if (replay) replay.index = Math.min(moments.length - 1, Math.max(0, to));
    redraw();
  }
  /** @param {"back" | "next"} name @param {string} key @param {number} by */
  function stepper(name, key, by) {
    const step = () => go((replay?.index ?? 0) + by);
    return iconButton(name, t(`replay.${name}`), step, { "data-key": key, onshortcut: step });
  }
  return h(
    "main.replay",
    h(
      "div.play",
      { class: !game.stylesheet && "plain" },
      game.render(stillTable({ room, names, grades: {} }, room, view, verdict)),
    ),
    h(
      "div.replay-controls",
      iconButton("close", t("replay.close"), closeReplay, { mount: (element) => element.focus() }),
      h("progress", { max: moments.length, value: index + 1, "aria-label": t("replay.watch") }),
      h("output", `${index + 1}/${moments.length}`),
      stepper("back", "arrowleft", -1),
      stepper("next", "arrowright", 1),
      moments.some((moment) => moment.verdict) &&
        iconButton("bolt", t("replay.race"), () => go(nextRace), { disabled: nextRace < 0 }),
    ),
  );
}
