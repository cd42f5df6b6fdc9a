// Steps through a finished game, drawing each moment with the game's own module.

import { playArea } from "../kit/frames.js";
import { stillTable } from "../kit/table.js";
import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isBigScreen } from "../ui/paged.js";

/** @typedef {import("../state.js").State} State */

const MOMENT_MS = 1200;
const VERDICT_MS = 3000;
const MOST_LETTERS = 40;

/** @param {State} state @param {import("../dialogs/replays.js").Replay} replay */
export function replayViewer(state, replay) {
  const { t, display } = state;
  const { moments, names, index } = replay;
  const { room, view, verdict } = moments[index];
  const game = state.modules.get(room.game);
  const nextRace = moments.findIndex((moment, at) => at > index && moment.verdict);
  const isPlaying = replay.nextAtMs !== null && index < moments.length - 1;
  if (isPlaying) {
    const now = performance.now();
    if (now >= (replay.nextAtMs ?? 0)) {
      replay.nextAtMs = now + (moments[index + 1].verdict ? VERDICT_MS : MOMENT_MS);
      go(index + 1);
    }
    display.redraw((replay.nextAtMs ?? 0) - now);
  }
  function playOrPause() {
    replay.nextAtMs = isPlaying ? null : 0;
    go(index < moments.length - 1 ? index : 0);
  }
  const winners = view.winners.map((id) => names.get(id) ?? t("someone"));
  const listed = state.words.list(winners);
  const key = winners.length > 1 && listed.length > MOST_LETTERS ? "results.shared" : "results.winners";
  const outcome = winners.length > 0 && t(key, { n: winners.length, names: listed });
  const note = outcome && h("p.waiting-note", outcome);
  display.say(outcome);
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
    return iconButton(name, t(`replay.${name}`), step, {
      "data-key": key,
      "data-repeats": true,
      onshortcut: step,
    });
  }
  return h(
    "main.replay",
    playArea(
      state,
      "div",
      () => game?.render(stillTable(state, { room, names, grades: {} }, view, verdict)),
      room,
    ),
    !isBigScreen() && note,
    h(
      "div.replay-controls",
      iconButton("close", t("replay.close"), close, { mount: (element) => element.focus() }),
      h("progress", { max: moments.length, value: index + 1, "aria-label": t("replay.watch") }),
      isBigScreen() && note,
      h("output", `${index + 1}/${moments.length}`),
      iconButton(isPlaying ? "pause" : "play", t(isPlaying ? "menu.pause" : "replay.play"), playOrPause, {
        key: "play",
      }),
      stepper("back", "arrowleft", -1),
      stepper("next", "arrowright", 1),
      moments.some((moment) => moment.verdict) &&
        iconButton("bolt", t("replay.race"), () => go(nextRace), {
          disabled: nextRace < 0,
          "data-repeats": true,
        }),
    ),
  );
}
