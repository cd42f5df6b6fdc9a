// When a press happened. Its event's time stamp is the best witness, since a busy page hears of it late,
// but old iOS can stamp events on another clock than `performance.now()`.

const AGES_KEPT = 16;
// Browsers round their times, so a true stamp can seem to lie just ahead.
const ROUNDING_MS = 2;
const PROMPT_MS = 100;
const OLDEST_MS = 1000;

export class PressClock {
  /** @param {import("../device/device.js").Device} device */
  constructor(device) {
    this.device = device;
    /** How old the latest presses seemed on arrival. @type {number[]} */
    this.agesMs = [];
  }

  /** The stamp if it is on the page's clock, and otherwise the present, which is never too early.
   * @param {number} stampMs */
  timeOf(stampMs) {
    const nowMs = this.device.nowMs();
    const ageMs = nowMs - stampMs;
    this.agesMs = [...this.agesMs, ageMs].slice(-AGES_KEPT);
    // A busy page makes some presses late. A skewed clock makes all of them seem so.
    const agree = this.agesMs.some((each) => each >= -ROUNDING_MS && each <= PROMPT_MS);
    return agree && ageMs >= -ROUNDING_MS && ageMs <= OLDEST_MS ? stampMs : nowMs;
  }

  /** The two clocks may part while the device sleeps. */
  reset() {
    this.agesMs = [];
  }
}
