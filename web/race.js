// One seat's side of a race: when each reveal showed, its one tap, and the answer to `closing`.
// A time that could be false is left out, and the server then scores the tap by its arrival.

import { clockGapMs, jumpedSince } from "./clock.js";

// A press reaches the page some milliseconds after its own time stamp.
const INPUT_QUEUE_MS = 30;
const FRAME_MS = 16;

/**
 * @typedef {Wire.GameView & {flip?: number, live?: boolean}} RacingView
 * @typedef {object} Reveal
 * @property {number} flip
 * @property {number} arrivedMs
 * @property {number | null} paintedMs
 * @property {number} gapMs
 * @property {boolean} timed Whether a time measured from it can be trusted.
 * @property {boolean} tapped
 */

export class Race {
  /** @param {import("./connection.js").Connection} connection */
  constructor(connection) {
    this.connection = connection;
    /** The latest first. @type {Reveal[]} */
    this.reveals = [];

    this.onTv = false;
    this.passTimer = 0;
  }

  /** Returns whether the view is a fresh reveal.
   * @param {RacingView} view
   * @param {boolean} caughtUp The view came by joining, so its reveal may be long past. */
  see({ flip, live }, caughtUp) {
    if (flip === undefined || flip === this.reveals[0]?.flip) return false;
    if (flip < this.reveals[0]?.flip) this.forget();
    const timed = live === true && !caughtUp && !document.hidden;
    const reveal = { flip, arrivedMs: performance.now(), paintedMs: null, gapMs: clockGapMs(), timed };
    this.reveals = [{ ...reveal, tapped: false }, ...this.reveals.slice(0, 2)];
    return timed;
  }

  forget() {
    this.reveals = [];
  }

  distrust() {
    for (const reveal of this.reveals) reveal.timed = false;
  }

  /** A tap on a link that then died may never have arrived, and the server ignores a repeat. */
  rejoin() {
    this.distrust();
    for (const reveal of this.reveals) reveal.tapped = false;
    clearTimeout(this.passTimer);
  }

  /** @param {number} atMs @param {boolean} isTv */
  painted(atMs, isTv) {
    const [reveal] = this.reveals;
    if (!reveal || reveal.paintedMs !== null) return;
    reveal.paintedMs = atMs;
    const at_us = isTv && this.trusts(reveal) ? this.connection.clock.roomUs(atMs) : undefined;
    if (at_us !== undefined) this.connection.send({ type: "painted", flip: reveal.flip, at_us });
  }

  /** @param {string} action @param {number} atMs The input event's own time stamp. */
  tap(action, atMs) {
    const reveal = this.reveals.find((each) => (this.shownMs(each) ?? Infinity) <= atMs);
    if (!reveal || reveal.tapped) return;
    const { flip } = reveal;
    const timing = this.timing(reveal, atMs);
    // After the verdict a tap decides nothing, but it still earns its bar in the photo finish.
    reveal.tapped = this.connection.send({ type: "tap", flip, action, ...timing });
  }

  /** @param {Wire.Closing} closing */
  close(closing) {
    clearTimeout(this.passTimer);
    const reveal = this.reveals.find(({ flip }) => flip === closing.flip);
    if (reveal?.tapped) return;
    const waitMs = reveal && !document.hidden ? this.beatMs(reveal, closing) - performance.now() : -Infinity;
    const pass = () => reveal?.tapped || this.connection.send({ type: "pass", flip: closing.flip });
    // Even when the time is long past, yield once, so that a queued press goes first.
    if (waitMs + INPUT_QUEUE_MS <= 0) this.passTimer = setTimeout(pass);
    else this.passTimer = setTimeout(() => this.close(closing), waitMs + INPUT_QUEUE_MS);
  }

  /** When the time to beat runs out on this device. @param {Reveal} reveal @param {Wire.Closing} closing */
  beatMs(reveal, { beat_us, beat_at_us }) {
    const onRoomClock = beat_at_us === null ? undefined : this.connection.clock.localMs(beat_at_us);
    const shownMs = reveal === this.reveals[0] ? this.shownMs(reveal) : reveal.arrivedMs;
    return onRoomClock ?? (shownMs ?? performance.now() + FRAME_MS) + beat_us / 1000;
  }

  /** In TV play this device's own frames say nothing about what the player saw. @param {Reveal} reveal */
  shownMs(reveal) {
    return this.onTv ? reveal.arrivedMs : reveal.paintedMs;
  }

  /** @param {Reveal} reveal @param {number} atMs @returns {{reaction_us?: number, at_us?: number}} */
  timing(reveal, atMs) {
    if (!this.trusts(reveal)) return {};
    if (this.onTv) return { at_us: this.connection.clock.roomUs(atMs) };
    return { reaction_us: Math.round((atMs - (reveal.paintedMs ?? atMs)) * 1000) };
  }

  /** @param {Reveal} reveal */
  trusts(reveal) {
    return reveal.timed && !jumpedSince(reveal.gapMs);
  }
}
