// One socket to a room, kept alive: it probes the link, keeps the room's clock, and reconnects.

import { clockGapMs, jumpedSince, RoomClock } from "./clock.js";

const TICK_MS = 150;
const CLOCK_PROBE_MS = 2000;
const QUIET_MS = 4000;
const BURST_PROBES = 8;
const DEAD_AFTER_MS = 5000;
const DEAD_AFTER_WAKING_MS = 1000;
const LONGEST_BACKOFF_MS = 4000;
const FIRST_FINAL_CLOSE = 4000;

/**
 * @typedef {object} Listener
 * @property {() => Outgoing | null} greeting The `join` to send; null if it is time to give up.
 * @property {(message: Wire.Event) => void} receive
 * @property {(final: boolean) => void} lost
 */

export class Connection {
  /** @param {string} code @param {Listener} listener */
  constructor(code, listener) {
    this.url = new URL(`ws/${code}`, document.baseURI).href.replace(/^http/, "ws");
    this.listener = listener;
    this.clock = new RoomClock();
    /** @type {WebSocket | null} */
    this.socket = null;
    this.welcomed = false;
    this.failures = 0;
    this.retryAtMs = 0;
    this.answerByMs = Infinity;
    this.probedAtMs = 0;
    this.heardAtMs = 0;
    this.keepsTime = true;
    this.burst = 0;
    this.tickedAtMs = performance.now();
    this.gapMs = clockGapMs();
    this.ticker = setInterval(() => this.tick(), TICK_MS);
    this.listening = new AbortController();
    const { signal } = this.listening;
    for (const type of ["visibilitychange", "online", "pageshow"]) {
      addEventListener(type, () => document.hidden || this.wake(), { signal });
    }
  }

  /** Nothing is queued: a message sent while offline is gone. @param {Outgoing} message */
  send(message) {
    if (!this.welcomed || this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  close() {
    clearInterval(this.ticker);
    this.listening.abort();
    this.abandon();
  }

  open() {
    const greeting = this.listener.greeting();
    if (!greeting) return;
    const socket = new WebSocket(this.url);
    this.socket = socket;
    this.answerByMs = performance.now() + DEAD_AFTER_MS;
    socket.onopen = () => socket.send(JSON.stringify(greeting));
    socket.onmessage = ({ data }) => this.receive(JSON.parse(data));
    socket.onclose = ({ code }) => {
      if (code < FIRST_FINAL_CLOSE) return this.retry();
      this.close();
      this.listener.lost(true);
    };
  }

  /** @param {Wire.Event} message */
  receive(message) {
    this.answerByMs = Infinity;
    this.heardAtMs = performance.now();
    if (message.type === "room") this.keepTime(message.screens.length > 0);
    if (message.type === "synced") this.clock.sample(message, performance.now());
    if (message.type === "waiting") this.welcomed = false;
    if (message.type === "welcome") {
      this.welcomed = true;
      this.failures = 0;
      this.resync();
    }
    this.listener.receive(message);
  }

  tick() {
    const now = performance.now();
    // Timers that stood still mean a frozen page, whose socket may have died with no close.
    const frozen = !document.hidden && now - this.tickedAtMs > DEAD_AFTER_MS;
    this.tickedAtMs = now;
    if (frozen || jumpedSince(this.gapMs)) this.wake();
    else if (!this.socket) {
      if (now >= this.retryAtMs) this.open();
    } else if (now >= this.answerByMs) this.retry();
    else if (this.burst > 0 || now >= this.nextProbeMs) this.probe(DEAD_AFTER_MS);
  }

  /** Only TV play needs the room's clock. Otherwise any message is proof of life, and spares the server a probe. */
  get nextProbeMs() {
    if (this.keepsTime) return this.probedAtMs + CLOCK_PROBE_MS;
    return Math.max(this.probedAtMs, this.heardAtMs) + QUIET_MS;
  }

  /** @param {boolean} wanted */
  keepTime(wanted) {
    // Samples from before a big screen came may have drifted.
    if (wanted && !this.keepsTime) this.resync();
    this.keepsTime = wanted;
  }

  wake() {
    this.gapMs = clockGapMs();
    this.tickedAtMs = performance.now();
    this.failures = 0;
    if (this.welcomed) {
      this.answerByMs = Infinity;
      this.resync();
      this.probe(DEAD_AFTER_WAKING_MS);
    } else if (this.socket?.readyState !== WebSocket.OPEN) {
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
    const now = performance.now();
    if (!this.send({ type: "sync", sent_us: Math.round(now * 1000) })) return;
    this.probedAtMs = now;
    this.burst = Math.max(0, this.burst - 1);
    this.answerByMs = Math.min(this.answerByMs, now + patienceMs);
  }

  retry() {
    this.abandon();
    const backoffMs = Math.min(LONGEST_BACKOFF_MS, 250 * 2 ** this.failures) * (0.5 + Math.random() / 2);
    this.retryAtMs = performance.now() + backoffMs;
    this.listener.lost(false);
    if (this.failures++ === 0) this.open();
  }

  abandon() {
    if (this.socket) Object.assign(this.socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.socket = null;
    this.welcomed = false;
  }
}
