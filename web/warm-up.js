// The lobby's warm-up: the game's own buzzers against a cue, timed wholly on this device.

import { buzzer } from "./buzzer.js";
import { h } from "./dom.js";
import { milliseconds, t } from "./i18n.js";
import { openDialog, redraw } from "./page.js";
import { play } from "./sound.js";

const QUICKEST_US = 100_000;
const SLOWEST_US = 3_000_000;
const LEAST_WAIT_MS = 1600;
const WAIT_SPREAD_MS = 2000;

const newTry = () => ({
  chance: Math.random(),
  dueMs: performance.now() + LEAST_WAIT_MS + Math.random() * WAIT_SPREAD_MS,
  shownMs: Infinity,
});

/** @param {import("./room.js").Party} party */
export function openWarmUp(party) {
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
      feedback = t("warmUp.time", { time: milliseconds(reaction_us) });
      party.send({ type: "warm_up", reaction_us });
      play("win");
    }
    attempt = newTry();
    redraw();
  }

  openDialog(t("warmUp"), () => {
    const now = performance.now();
    const shown = now >= attempt.dueMs;
    if (shown) attempt.shownMs = Math.min(attempt.shownMs, now);
    else redraw(attempt.dueMs - now);
    /** @type {Kit} */
    const kit = { h, t, buzzer: (action, look) => buzzer(action, look, press) };
    const drill = party.game?.warmUp?.(kit, attempt.chance, shown);
    wanted = drill?.action ?? "";
    return h("div.warm-up", h("p", { role: "status" }, feedback), drill?.content);
  });
}
