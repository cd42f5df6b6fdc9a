// A device whose time, visibility and sockets a test controls.

import { LocalStore } from "../../web/device/storage.js";
import { Session } from "../../web/net/session.js";

class FakeSocket {
  readyState = 0;
  sent = [];

  send(frame) {
    this.sent.push(JSON.parse(frame));
  }

  close() {
    this.readyState = 3;
  }

  accept() {
    this.readyState = 1;
    this.onopen();
  }

  hear(message) {
    this.onmessage({ data: JSON.stringify(message) });
  }

  drop(code = 1006) {
    this.close();
    this.onclose({ code });
  }

  said(type) {
    return this.sent.filter((message) => message.type === type);
  }
}

export function memoryStorage() {
  const items = new Map();
  return {
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => items.set(key, value),
    removeItem: (key) => items.delete(key),
    items,
  };
}

export class FakeDevice {
  now = 1000;
  sleptMs = 0;
  hidden = false;
  sockets = [];
  timers = new Set();

  /** Two devices with one `disk` are two tabs, or one tab before and after a reload. */
  constructor(disk = memoryStorage(), tab = "first") {
    Object.assign(this, { disk, tab, storage: new LocalStore(() => disk) });
  }

  nowMs = () => this.now;
  wallMs = () => this.now + this.sleptMs;
  isHidden = () => this.hidden;
  random = () => 1;

  get socket() {
    return this.sockets.at(-1);
  }

  reach(told) {
    told(!this.isServerDown);
  }

  openSocket() {
    this.sockets.push(new FakeSocket());
    return this.socket;
  }

  after(delayMs, call) {
    const timer = { atMs: this.now + delayMs, call };
    this.timers.add(timer);
    return () => this.timers.delete(timer);
  }

  advance(ms) {
    const untilMs = this.now + ms;
    for (;;) {
      const [due] = [...this.timers].sort((one, other) => one.atMs - other.atMs);
      if (!due || due.atMs > untilMs) break;
      this.timers.delete(due);
      this.now = Math.max(this.now, due.atMs);
      due.call();
    }
    this.now = untilMs;
  }
}

export const ROOM_AHEAD_US = 5_000_000;

export const roomView = (changes) => ({
  ...{ type: "room", game: "any", phase: "playing", games: 1, paused: null, tv: null },
  ...{ settings: {}, may: {} },
  ...{ players: [{ id: "p1", name: "Ana" }], spectators: [], standings: [], screens: [], ...changes },
});

/** Accepts the latest socket, and from then on answers its probes at once. */
export function admit(device, room, you = "p1") {
  const { socket } = device;
  socket.accept();
  socket.hear({ type: "welcome", you, token: "secret" });
  socket.hear(roomView(room));
  socket.send = (frame) => {
    const message = JSON.parse(frame);
    socket.sent.push(message);
    if (message.type !== "sync" || socket.isDead) return;
    const { sent_us } = message;
    device.after(
      0,
      () => socket.onmessage && socket.hear({ type: "synced", sent_us, room_us: sent_us + ROOM_AHEAD_US }),
    );
  };
}

export function started({
  device = new FakeDevice(),
  slot = "phone",
  join = { name: "Ana" },
  code = "ROOM",
} = {}) {
  const session = new Session(device, code, slot, join, () => {});
  session.start();
  return { device, session };
}

/** A member who has been in the room for long enough to know its clock. */
export function seated(room, options) {
  const { device, session } = started(options);
  admit(device, room);
  device.socket.hear({ type: "game", flip: 0, live: false });
  device.advance(1500);
  return { device, session };
}
