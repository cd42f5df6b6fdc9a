// A practice race: the game's own buzzers against a cue, timed wholly on this device.

import { buzzer } from "../ui/buzzer.js";
import { h } from "../ui/dom.js";
import { scopeOf } from "./frames.js";

const QUICKEST_US = 100_000;
const SLOWEST_US = 3_000_000;
const LEAST_WAIT_MS = 1600;
const WAIT_SPREAD_MS = 2000;
const HOLD_MS = 2000;

/** @param {number} chance */
const newTry = (chance) => ({
  chance,
  dueMs: performance.now() + LEAST_WAIT_MS + Math.random() * WAIT_SPREAD_MS,
  shownMs: Infinity,
});

export class Practice {
  /** @param {import("../state.js").State} state @param {() => void} [won]
   * @param {import("../net/session.js").Session} [seat] At the big screen, the keyboard seat whose turn it is. */
  constructor(state, won, seat) {
    this.seat = seat;
    this.state = state;
    this.won = won;
    this.attempt = newTry(0);
    this.step = 0;
    /** @type {Partial<Drill>} */
    this.drill = {};
    this.feedback = "";
  }

  draw() {
    const { state } = this;
    const { t, display } = state;
    const now = performance.now();
    if (!this.drill.action && now >= this.attempt.shownMs + HOLD_MS) {
      this.step++;
      this.next(`${t("warmUp.held")} ${this.drill.why ?? ""}`, 1 - Math.random() / 2);
    }
    const { attempt } = this;
    const shown = now >= attempt.dueMs;
    if (!shown) display.redraw(attempt.dueMs - now);
    else if (attempt.shownMs === Infinity) {
      attempt.shownMs = now;
      state.frames.stamp((shownMs) => Object.assign(attempt, { shownMs }));
    }
    /** @type {Kit} */
    const kit = {
      h,
      t,
      buzzer: (action, look) => buzzer(state, action, this.keyed(action, look), this.press.bind(this)),
    };
    this.drill = state.game?.warmUp?.(kit, attempt.chance, shown, this.step) ?? {};
    const { action, text, content } = this.drill;
    if (shown && !action) display.redraw(attempt.shownMs + HOLD_MS - now);
    const instruction = text ?? state.words.optional(`${state.room.game}.warmUp`) ?? t("warmUp.intro");
    for (const each of [instruction, this.feedback]) display.say(each);
    return h(
      "div.warm-up",
      { class: scopeOf(state.room.game) },
      h("p", instruction),
      content,
      h("p.feedback", this.feedback),
    );
  }

  /** A keyboard seat practises on its own keys. @param {string} action @param {BuzzerLook} look */
  keyed(action, look) {
    const { state, seat } = this;
    const job = state.game?.keyboard?.findIndex(({ tap }) => tap === action) ?? -1;
    return seat ? { ...look, key: state.keysOf(seat.you)[job]?.key } : look;
  }

  /** @param {string} action @param {number} atMs */
  press(action, atMs) {
    const { t, words, speaker, display } = this.state;
    const session = this.seat ?? this.state.session;
    const { action: wanted, why, more, isTricky } = this.drill;
    const reaction_us = Math.round((atMs - this.attempt.shownMs) * 1000);
    // A mistake is tried again as it was, so that its lesson can be used.
    if (reaction_us < QUICKEST_US) return this.next(t("warmUp.early"));
    if (action !== wanted) return this.next(why ?? t(wanted ? "warmUp.wrong" : "warmUp.noRace"));
    if (reaction_us > SLOWEST_US) return this.next(t("warmUp.slow"));
    if (!isTricky && session.may("warm_up")) session.send({ type: "warm_up", reaction_us });
    speaker.play("win");
    this.step++;
    this.next(t("warmUp.time", { time: words.milliseconds(reaction_us) }), Math.random());
    if (more || !this.won) return;
    display.notify(this.feedback);
    this.won();
  }

  /** @param {string} feedback */
  next(feedback, chance = this.attempt.chance) {
    this.feedback = feedback;
    this.attempt = newTry(chance % 1);
    this.state.display.redraw();
  }
}
