// One member of a room: its token, and the last of everything that the server said to it.

import { Connection } from "./connection.js";
import { withPhoto } from "./photo-finish.js";
import { Race } from "./race.js";
import { store, stored } from "./storage.js";

const THIS_TAB = Math.random().toString(36).slice(2);
const PASSING_ERRORS = ["store_unavailable", "rate_limited", "join_timeout"];
const SEAT_GONE = ["bad_token", "no_such_room", "removed"];

/**
 * @typedef {"welcome" | "room" | "game" | "reveal" | "verdict" | "error" | "link" | "ended"} Change
 * @typedef {{code: string, message: string}} Problem
 */

/** @param {string} code @param {string} slot */
export const savedToken = (code, slot) => stored(`token:${code}:${slot}`);

export class Session {
  /**
   * @param {string} code
   * @param {string} slot Which of this browser's places in the room it is: a phone, a screen or some keys.
   * @param {Partial<Wire.Join> | null} join Null resumes the slot's saved token.
   * @param {(change: Change) => void} changed
   */
  constructor(code, slot, join, changed) {
    this.code = code;
    this.slot = slot;
    this.changed = changed;
    this.you = "";
    this.token = join ? "" : (savedToken(code, slot) ?? "");
    /** @type {Wire.RoomView | null} */
    this.room = null;
    /** @type {Wire.GameView | null} */
    this.view = null;
    /** @type {Wire.Verdict | null} */
    this.verdict = null;
    /** @type {Problem | null} */
    this.error = null;
    /** @type {Wire.Links["grades"]} */
    this.grades = {};
    /** Those who have left keep their names on the scoreboard. @type {Map<string, string>} */
    this.names = new Map();
    /** @type {"connecting" | "online" | "waiting" | "ended"} */
    this.link = "connecting";
    this.viewAtMs = 0;
    this.verdictAtMs = 0;
    this.pausedAtMs = 0;
    this.catchingUp = true;
    /** @type {boolean | null} */
    this.showing = null;
    store(`tab:${code}:${slot}`, THIS_TAB);
    this.connection = new Connection(code, {
      greeting: () => this.greeting(join),
      receive: (message) => this.receive(message),
      lost: (final) => (final ? this.end(this.error) : this.setLink("connecting")),
    });
    this.race = new Race(this.connection);
    const { signal } = this.connection.listening;
    addEventListener("visibilitychange", () => this.visibilityChanged(), { signal });
    this.connection.open();
  }

  /** @returns {Wire.Welcome["role"]} */
  get role() {
    if (this.slot === "screen") return "screen";
    return this.room?.players.some(({ id }) => id === this.you) ? "player" : "spectator";
  }

  get isHost() {
    return this.room?.host === this.you;
  }

  get showsLive() {
    return this.room?.tv ? this.room.tv === this.you : this.role !== "screen";
  }

  get viewAgeMs() {
    return Math.max(0, (this.room?.paused ? this.pausedAtMs : performance.now()) - this.viewAtMs);
  }

  /** @param {Outgoing} message */
  send(message) {
    return this.connection.send(message);
  }

  /** @param {string} action @param {number} atMs */
  tap(action, atMs) {
    if (this.room?.paused === "idle") this.send({ type: "tap", flip: this.race.reveals[0]?.flip, action });
    else if (!this.room?.paused) this.race.tap(action, atMs);
  }

  leave() {
    this.send({ type: "leave" });
    this.forgetSeat();
    this.connection.close();
  }

  /** @param {Partial<Wire.Join> | null} join */
  greeting(join) {
    // A tab that was offline when another took its seat never heard so, and must not take it back.
    if ((stored(`tab:${this.code}:${this.slot}`) ?? THIS_TAB) !== THIS_TAB) {
      this.end({ code: "replaced", message: "" });
      return null;
    }
    return { ...(this.token ? { token: this.token } : join), type: "join" };
  }

  /** @param {Wire.Event} message */
  receive(message) {
    switch (message.type) {
      case "welcome":
        return this.welcome(message);
      case "room":
        return this.seeRoom(message);
      case "game":
        return this.seeGame(message);
      case "closing":
        return this.race.close(message);
      case "verdict":
        this.verdict = message;
        this.verdictAtMs = performance.now();
        return this.changed("verdict");
      case "photo":
        if (this.verdict) this.verdict = withPhoto(this.verdict, message);
        return this.changed("game");
      case "links":
        this.grades = message.grades;
        return this.changed("link");
      case "synced":
        return this.reportShowing();
      case "waiting":
        return this.setLink("waiting");
      case "error":
        this.error = message;
        if (this.link === "online") return this.changed("error");
        if (!PASSING_ERRORS.includes(message.code)) this.end(message);
    }
  }

  /** @param {Wire.Welcome} welcome */
  welcome({ you, token }) {
    Object.assign(this, { you, token, link: "online", catchingUp: true, showing: null, error: null });
    this.grades = {};
    store(`token:${this.code}:${this.slot}`, token);
    this.race.rejoin();
    this.changed("welcome");
  }

  /** @param {Wire.RoomView} room */
  seeRoom(room) {
    const before = this.room;
    if (room.paused && !before?.paused) this.pausedAtMs = performance.now();
    if (before?.paused && !room.paused) this.viewAtMs = performance.now() - this.viewAgeMs;
    if (room.tv !== before?.tv || room.paused !== before?.paused) this.race.distrust();
    if (room.phase === "lobby" || room.games !== before?.games || room.game !== before.game) {
      this.view = this.verdict = null;
      this.race.forget();
    }
    if (room.phase === "lobby") this.catchingUp = false;
    for (const { id, name } of [...room.players, ...room.spectators]) this.names.set(id, name);
    this.race.onTv = room.tv !== null;
    this.room = room;
    this.changed("room");
  }

  /** @param {import("./race.js").RacingView} view */
  seeGame(view) {
    const revealed = this.race.see(view, this.catchingUp);
    if (view.live) this.verdict = null;
    this.view = view;
    this.viewAtMs = performance.now();
    this.catchingUp = false;
    this.changed(revealed ? "reveal" : "game");
  }

  visibilityChanged() {
    this.race.distrust();
    this.reportShowing();
  }

  /** A screen becomes the TV by saying that it is visible and knows the room's clock. */
  reportShowing() {
    if (this.role !== "screen") return;
    const visible = !document.hidden && (this.showing === true || this.connection.clock.inSync);
    if (visible === this.showing || (!visible && !document.hidden)) return;
    if (this.send({ type: "showing", visible })) this.showing = visible;
  }

  /** @param {"connecting" | "waiting"} link */
  setLink(link) {
    this.link = link;
    this.changed("link");
  }

  /** @param {Problem | null} error */
  end(error) {
    this.connection.close();
    this.link = "ended";
    this.error = error ?? { code: "unreachable", message: "" };
    if (SEAT_GONE.includes(this.error.code)) this.forgetSeat();
    this.changed("ended");
  }

  forgetSeat() {
    store(`token:${this.code}:${this.slot}`, null);
    store(`tab:${this.code}:${this.slot}`, null);
  }
}
