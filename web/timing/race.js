// One seat's side of a race: when each reveal showed, its one tap, and the answer to `closing`.
// A time that could be false is left out, and the server then scores the tap by its arrival.

import { clockGapMs, jumpedSince } from "./clock.js";

// A press reaches the page some milliseconds after its own time stamp.
const INPUT_QUEUE_MS = 30;
const FRAME_MS = 16;
// Hammering stays under the server's limit on messages.
const REPEAT_MS = 50;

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
  /** @param {import("../device/device.js").Device} device @param {import("./clock.js").RoomClock} clock
   * @param {(message: Outgoing) => boolean} send Says whether it was sent. */
  constructor(device, clock, send) {
    this.device = device;
    this.clock = clock;
    this.send = send;
    /** The latest first. @type {Reveal[]} */
    this.reveals = [];
    /** In TV play, or if the game asks for it, presses are timed on the room's clock and not from a paint. */
    this.onRoomClock = false;
    /** The cue is a voice, which needs no view: every press is sent with its time, and the server judges it. */
    this.isSpoken = false;
    /** With `strict` timing, the server refunds what it sees this phone steadily take to show a card. */
    this.reportsPaints = false;
    this.sentAtMs = -Infinity;
    this.cancelPass = () => {};
  }

  /** Returns whether the view is a fresh reveal.
   * @param {RacingView} view
   * @param {boolean} caughtUp The view came by joining, so its reveal may be long past. */
  see({ flip, live }, caughtUp) {
    if (flip === undefined || flip === this.reveals[0]?.flip) return false;
    if (flip < this.reveals[0]?.flip) this.forget();
    const timed = live === true && !caughtUp && !this.device.isHidden();
    const reveal = {
      flip,
      arrivedMs: this.device.nowMs(),
      paintedMs: null,
      gapMs: clockGapMs(this.device),
      timed,
    };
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
    this.cancelPass();
  }

  /** The latest reveal, if this is the first frame to draw it. From now on a press answers it.
   * @param {number} atMs */
  drawing(atMs) {
    const [reveal] = this.reveals;
    if (!reveal || reveal.paintedMs !== null) return null;
    reveal.paintedMs = atMs;
    return reveal;
  }

  /** A better time for when it showed. The TV reports its last and best.
   * @param {Reveal} reveal @param {number} atMs @param {boolean} report */
  painted(reveal, atMs, report) {
    reveal.paintedMs = atMs;
    const at_us = report && this.trusts(reveal) ? this.clock.roomUs(atMs) : undefined;
    if (at_us !== undefined) this.send({ type: "painted", flip: reveal.flip, at_us });
  }

  /** @param {Reveal} reveal */
  shown(reveal) {
    if (this.reportsPaints && this.trusts(reveal)) this.send({ type: "painted", flip: reveal.flip });
  }

  /** @param {string} action @param {number} atMs When the press happened.
   * @param {Outgoing} [as] Another message than a `tap` to send it in. */
  tap(action, atMs, as = { type: "tap" }) {
    const reveal = this.reveals.find((each) => (this.shownMs(each) ?? Infinity) <= atMs);
    if (!reveal || (reveal.tapped && !(this.isSpoken && atMs - this.sentAtMs >= REPEAT_MS))) return;
    this.sentAtMs = atMs;
    const { flip } = reveal;
    const timing = this.timing(reveal, atMs);
    // After the verdict a tap decides nothing, but it still earns its bar in the photo finish.
    reveal.tapped = this.send({ ...as, flip, action, ...timing });
  }

  /** The fields that time an answer to the latest reveal. @param {number} atMs */
  timeAnswer(atMs) {
    const [reveal] = this.reveals;
    return { flip: reveal.flip, ...(reveal.paintedMs === null ? {} : this.timing(reveal, atMs)) };
  }

  /** @param {Wire.Closing} closing */
  close(closing) {
    this.cancelPass();
    const reveal = this.reveals.find(({ flip }) => flip === closing.flip);
    if (reveal?.tapped) return;
    const waitMs =
      reveal && !this.device.isHidden() ? this.beatMs(reveal, closing) - this.device.nowMs() : -Infinity;
    const pass = () => reveal?.tapped || this.send({ type: "pass", flip: closing.flip });
    // Even when the time is long past, yield once, so that a queued press goes first.
    if (waitMs + INPUT_QUEUE_MS <= 0) this.cancelPass = this.device.after(0, pass);
    else this.cancelPass = this.device.after(waitMs + INPUT_QUEUE_MS, () => this.close(closing));
  }

  /** When the time to beat runs out on this device. @param {Reveal} reveal @param {Wire.Closing} closing */
  beatMs(reveal, { beat_us, beat_at_us }) {
    const onRoomClock = beat_at_us === null ? undefined : this.clock.localMs(beat_at_us);
    const shownMs = reveal === this.reveals[0] ? this.shownMs(reveal) : reveal.arrivedMs;
    return onRoomClock ?? (shownMs ?? this.device.nowMs() + FRAME_MS) + beat_us / 1000;
  }

  /** On the room's clock, the player may react to something other than this device's frames.
   * @param {Reveal} reveal */
  shownMs(reveal) {
    return this.onRoomClock ? reveal.arrivedMs : reveal.paintedMs;
  }

  /** @param {Reveal} reveal @param {number} atMs @returns {{reaction_us?: number, at_us?: number}} */
  timing(reveal, atMs) {
    if (!((this.isSpoken && this.onRoomClock) || this.trusts(reveal))) return {};
    if (this.onRoomClock) return { at_us: this.clock.roomUs(atMs) };
    return { reaction_us: Math.round((atMs - (reveal.paintedMs ?? atMs)) * 1000) };
  }

  /** @param {Reveal} reveal */
  trusts(reveal) {
    return reveal.timed && !jumpedSince(this.device, reveal.gapMs);
  }
}
