// One socket to a room, kept alive: it probes the link, keeps the room's clock, and reconnects.

import { clockGapMs, jumpedSince, RoomClock } from "../timing/clock.js";

const TICK_MS = 150;
const CLOCK_PROBE_MS = 2000;
const QUIET_MS = 4000;
const BURST_PROBES = 16;
const DEAD_AFTER_MS = 5000;
const DEAD_AFTER_WAKING_MS = 1000;
const LONGEST_BACKOFF_MS = 2000;
const FIRST_FINAL_CLOSE = 4000;
const OPEN = 1;

/**
 * @typedef {object} Listener
 * @property {() => Outgoing | null} greeting The `join` to send; null if it is time to give up.
 * @property {(message: Wire.Event) => void} receive
 * @property {(final: boolean) => void} lost
 */

export class Connection {
  /** @param {import("../device/device.js").Device} device @param {string} code @param {Listener} listener */
  constructor(device, code, listener) {
    this.device = device;
    this.code = code;
    this.listener = listener;
    this.clock = new RoomClock(device);
    /** @type {WebSocket | null} */
    this.socket = null;
    this.welcomed = false;
    this.failures = 0;
    this.retryAtMs = 0;
    this.askings = 0;
    this.answerByMs = Infinity;
    this.probedAtMs = 0;
    this.heardAtMs = 0;
    this.keepsTime = true;
    this.burst = 0;
    this.tickedAtMs = device.nowMs();
    this.gapMs = clockGapMs(device);
    /** Null unless it is running. @type {(() => void) | null} */
    this.cancelTick = null;
  }

  /** Connects, and stays connected until `stop` or a final close. */
  start() {
    this.cancelTick = this.device.after(TICK_MS, () => this.tick());
    this.open();
  }

  stop() {
    this.cancelTick?.();
    this.cancelTick = null;
    this.abandon();
  }

  /** Nothing is queued: a message sent while offline is gone. @param {Outgoing} message */
  send(message) {
    if (!this.welcomed || this.socket?.readyState !== OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  /** After each socket that fails, Firefox holds the next back for longer, up to a minute. A failed request
   * costs nothing, so no socket is tried until one succeeds. */
  openIfReached() {
    const asking = ++this.askings;
    this.retryAtMs = this.device.nowMs() + DEAD_AFTER_MS;
    this.device.reach((answers) => {
      if (asking !== this.askings || this.socket || !this.cancelTick) return;
      if (answers) this.open();
      else this.retry();
    });
  }

  open() {
    const greeting = this.listener.greeting();
    if (!greeting) return;
    try {
      this.socket = this.device.openSocket(`ws/${this.code}`);
    } catch {
      // A browser that forbids the socket throws, where a network would close it.
      return this.retry();
    }
    const { socket } = this;
    this.answerByMs = this.device.nowMs() + DEAD_AFTER_MS;
    socket.onopen = () => socket.send(JSON.stringify({ ...greeting, heartbeat: true, brief: true }));
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code < FIRST_FINAL_CLOSE) return this.retry();
      this.stop();
      this.listener.lost(true);
    };
  }

  /** @param {Wire.Event} message */
  receive(message) {
    this.answerByMs = Infinity;
    this.heardAtMs = this.device.nowMs();
    // A hidden tab still hears messages at once, while its timers can run a minute late.
    if (message.type === "heartbeat") this.probe(DEAD_AFTER_MS);
    if (message.type === "synced") this.clock.sample(message, this.device.nowMs());
    if (message.type === "waiting") this.welcomed = false;
    // Someone who waits at the door must go on answering heartbeats.
    if (message.type === "knocking") this.welcomed = true;
    if (message.type === "welcome") {
      this.welcomed = true;
      this.failures = 0;
      this.resync();
    }
    this.listener.receive(message);
  }

  tick() {
    this.cancelTick = this.device.after(TICK_MS, () => this.tick());
    const now = this.device.nowMs();
    // Timers that stood still mean a frozen page, whose socket may have died with no close.
    const frozen = !this.device.isHidden() && now - this.tickedAtMs > DEAD_AFTER_MS;
    this.tickedAtMs = now;
    if (frozen || jumpedSince(this.device, this.gapMs)) this.wake();
    else if (!this.socket) {
      if (now >= this.retryAtMs) this.openIfReached();
    } else if (now >= this.answerByMs) this.retry();
    else if (this.burst > 0 || now >= this.nextProbeMs) this.probe(DEAD_AFTER_MS);
  }

  /** Unless the room's clock is needed, any message is proof of life and spares the server a probe. */
  get nextProbeMs() {
    if (this.keepsTime) return this.probedAtMs + CLOCK_PROBE_MS;
    return Math.max(this.probedAtMs, this.heardAtMs) + QUIET_MS;
  }

  /** @param {boolean} wanted */
  keepTime(wanted) {
    // Samples from before it was needed may have drifted.
    if (wanted && !this.keepsTime) this.resync();
    if (!wanted) this.burst = 0;
    this.keepsTime = wanted;
  }

  /** Checks the link at once, as the page is back in view or on the network. */
  wake() {
    if (!this.cancelTick) return;
    this.gapMs = clockGapMs(this.device);
    this.tickedAtMs = this.device.nowMs();
    this.failures = 0;
    if (this.welcomed) {
      this.answerByMs = Infinity;
      this.resync();
      this.probe(DEAD_AFTER_WAKING_MS);
    } else if (this.socket?.readyState !== OPEN) {
      this.abandon();
      this.open();
    }
  }

  resync() {
    this.clock.reset();
    this.burst = BURST_PROBES;
  }

  /** @param {number} patienceMs */
  probe(patienceMs) {
    const now = this.device.nowMs();
    if (!this.send({ type: "sync", sent_us: Math.round(now * 1000) })) return;
    this.probedAtMs = now;
    this.burst = Math.max(0, this.burst - 1);
    this.answerByMs = Math.min(this.answerByMs, now + patienceMs);
  }

  retry() {
    this.abandon();
    const backoffMs =
      Math.min(LONGEST_BACKOFF_MS, 250 * 2 ** this.failures) * (0.5 + this.device.random() / 2);
    this.retryAtMs = this.device.nowMs() + backoffMs;
    this.listener.lost(false);
    if (this.failures++ === 0) this.open();
  }

  abandon() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.welcomed = false;
  }
}
