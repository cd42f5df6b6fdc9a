// The lobby's warm-up: the game's own buzzers against a cue, timed wholly on this device.

import { scopeOf } from "../kit/frames.js";
import { buzzer } from "../ui/buzzer.js";
import { h } from "../ui/dom.js";

const QUICKEST_US = 100_000;
const SLOWEST_US = 3_000_000;
const LEAST_WAIT_MS = 1600;
const WAIT_SPREAD_MS = 2000;

const newTry = () => ({
  chance: Math.random(),
  dueMs: performance.now() + LEAST_WAIT_MS + Math.random() * WAIT_SPREAD_MS,
  shownMs: Infinity,
});

/** @param {import("../state.js").State} state */
export function openWarmUp(state) {
  const { t, display, words, speaker } = state;
  let attempt = newTry();
  let wanted = "";
  let feedback = t("warmUp.intro");

  /** @param {string} action @param {number} atMs */
  function press(action, atMs) {
    const reaction_us = Math.round((atMs - attempt.shownMs) * 1000);
    if (reaction_us < QUICKEST_US) feedback = t("warmUp.early");
    else if (action !== wanted) feedback = t("warmUp.wrong");
    else if (reaction_us > SLOWEST_US) feedback = t("warmUp.slow");
    else {
      feedback = t("warmUp.time", { time: words.milliseconds(reaction_us) });
      state.send({ type: "warm_up", reaction_us });
      speaker.play("win");
    }
    attempt = newTry();
    display.redraw();
  }

  display.openDialog(t("warmUp"), () => {
    const now = performance.now();
    const shown = now >= attempt.dueMs;
    if (!shown) display.redraw(attempt.dueMs - now);
    else if (attempt.shownMs === Infinity) {
      const cue = Object.assign(attempt, { shownMs: now });
      state.frames.stamp((shownMs) => Object.assign(cue, { shownMs }));
    }
    /** @type {Kit} */
    const kit = { h, t, buzzer: (action, look) => buzzer(state, action, look, press) };
    const drill = state.game?.warmUp?.(kit, attempt.chance, shown);
    wanted = drill?.action ?? "";
    return h(
      "div.warm-up",
      { class: scopeOf(state.room.game) },
      h("p", { role: "status" }, feedback),
      drill?.content,
    );
  });
}
