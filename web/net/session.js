// One member of a room: its token, and the last of everything that the server said to it.

import { Drafts } from "../device/drafts.js";
import { Race } from "../timing/race.js";
import { BriefView } from "./brief.js";
import { Connection } from "./connection.js";

const PASSING_ERRORS = ["store_unavailable", "rate_limited", "join_timeout"];
// A room that is missing may yet be restored from a backup, so its tokens are kept.
const SEAT_GONE = ["bad_token", "removed", "idle", "room_closed"];
const TRIES_BEFORE_ADVICE = 2;
const KEPT_REACTIONS = 20;

/**
 * @typedef {"welcome" | "room" | "game" | "reveal" | "verdict" | "error" | "link" | "reaction" | "notice" | "caught up" | "ended"} Change
 * @typedef {import("./api.js").Problem} Problem
 * @typedef {import("../device/device.js").Device} Device
 */

/** @param {Device} device @param {string} code @param {string} slot */
export const savedToken = ({ storage }, code, slot) => storage.get(`token:${code}:${slot}`);

/** @param {Device} device @param {string} code @param {string} slot */
export const savedHostToken = ({ storage }, code, slot) => storage.get(`host:${code}:${slot}`);

/** @param {Wire.Verdict} verdict @param {Wire.Photo} photo A slower hand has landed since. */
export const withPhoto = (verdict, { taps, margin_us, too_close }) => ({
  ...verdict,
  taps,
  margin_us,
  too_close,
});

export class Session {
  /**
   * @param {Device} device
   * @param {string} code
   * @param {string} slot Which of this browser's places in the room it is: a phone, a screen or some keys.
   * @param {Partial<Wire.Join> | null} join Null resumes the slot's saved token.
   * @param {(change: Change) => void} changed
   */
  constructor(device, code, slot, join, changed) {
    this.device = device;
    this.code = code;
    this.slot = slot;
    this.changed = changed;
    this.you = "";
    this.token = join ? "" : (savedToken(device, code, slot) ?? "");
    /** @type {Wire.RoomView | null} */
    this.room = null;
    /** @type {import("../timing/race.js").RacingView | null} */
    this.view = null;
    this.brief = { room: new BriefView(), game: new BriefView() };
    /** What a brief view says of this guest alone, or null if the view is whole. @type {Table["own"]} */
    this.own = null;
    this.isKnocking = false;
    /** While everyone is asked: the count, and this guest's stored answer. @type {Wire.Answered | null} */
    this.answered = null;
    /** @type {{sent_us: number, done: () => void} | null} */
    this.awaited = null;
    /** @type {Wire.Verdict | null} */
    this.verdict = null;
    /** @type {Problem | null} */
    this.error = null;
    /** The operator's last announcement. */
    this.notice = "";
    /** When the room expires, if it has warned of that and nothing has happened since. @type {number | null} */
    this.expiresAtMs = null;
    /** How this guest last did in racing along. @type {Wire.Placed | null} */
    this.placed = null;
    /** @type {string | null} */
    this.alongSeat = null;
    /** @type {Wire.SidelineScore[]} */
    this.sideline = [];
    /** @type {Wire.Links["grades"]} */
    this.grades = {};
    /** @type {(Wire.Reaction & {atMs: number})[]} */
    this.reactions = [];
    /** Those who have left keep their names on the scoreboard. @type {Map<string, string>} */
    this.names = new Map();
    /** @type {"connecting" | "online" | "waiting" | "ended"} */
    this.link = "connecting";
    this.roomAtMs = 0;
    this.viewAtMs = 0;
    this.verdictAtMs = 0;
    this.pausedAtMs = 0;
    this.catchingUp = true;
    this.viewCaughtUp = false;
    /** @type {boolean | null} */
    this.showing = null;
    this.lostSockets = 0;
    if (join?.host_token) device.storage.set(this.storageKey("host"), join.host_token);
    this.connection = new Connection(device, code, {
      greeting: () => this.greeting(join),
      receive: (message) => this.receive(message),
      lost: (final) => this.lost(final),
    });
    this.race = new Race(device, this.connection.clock, (message) => this.send(message));
  }

  start() {
    this.device.storage.set(this.storageKey("tab"), this.device.tab);
    this.connection.start();
  }

  /** Whether it has tried for long enough to say that no socket gets through. */
  get cannotConnect() {
    return !this.you && this.lostSockets >= TRIES_BEFORE_ADVICE;
  }

  get drafts() {
    return new Drafts(this.device.storage, this.storageKey("drafts"), `${this.you}:${this.room?.games}`);
  }

  /** @returns {Wire.Welcome["role"]} */
  get role() {
    if (this.slot === "screen") return "screen";
    return this.room && this.isSeatedIn(this.room) ? "player" : "spectator";
  }

  /** @param {Wire.RoomView} room */
  isSeatedIn({ players }) {
    return players.some(({ id }) => id === this.you);
  }

  get isHost() {
    return this.room?.host === this.you;
  }

  get me() {
    const isMe = (/** @type {{id: string}} */ { id }) => id === this.you;
    return this.room?.players.find(isMe) ?? this.room?.spectators.find(isMe);
  }

  /** Whether the server offers this guest a command, or a move that is kept for hosts. @param {string} type */
  may(type) {
    return [this.role, this.you].some((who) => this.room?.may?.[who]?.includes(type));
  }

  /** Whether this is the host of a game that its host does not play. */
  get onlyHosts() {
    return this.isHost && this.room?.host_plays === false;
  }

  /** Whether this is the only person at a table of bots. */
  get isAlone() {
    const others = this.room?.players.filter(({ id }) => id !== this.you);
    return this.role === "player" && !!others?.length && others.every(({ bot }) => bot);
  }

  /** Whether this guest is somewhere else, and so cannot see the room's big screen. */
  get isRemote() {
    return !!this.me?.remote;
  }

  get showsLive() {
    if (this.room?.room_clock || this.isRemote) return true;
    return this.room?.tv ? this.room.tv === this.you : this.role !== "screen";
  }

  get viewAgeMs() {
    return Math.max(0, (this.room?.paused ? this.pausedAtMs : this.device.nowMs()) - this.viewAtMs);
  }

  get verdictAgeMs() {
    return this.device.nowMs() - this.verdictAtMs;
  }

  /** @param {Outgoing} message */
  send(message) {
    return this.connection.send(message);
  }

  /** Calls back once the server has carried the message out, and never if it refuses or the link breaks.
   * A `sync` is answered after all that the message before it led to.
   * @param {Outgoing} message @param {() => void} done */
  request(message, done) {
    if (!this.send(message)) return false;
    // No probe of this moment has the same stamp.
    const sent_us = Math.round(this.device.nowMs() * 1000) + 1;
    this.awaited = { sent_us, done };
    return this.send({ type: "sync", sent_us });
  }

  /** @param {Wire.Synced} synced */
  confirm({ sent_us }) {
    const { awaited } = this;
    if (awaited?.sent_us !== sent_us) return;
    this.awaited = null;
    awaited.done();
  }

  /** @param {string} action @param {number} atMs */
  tap(action, atMs) {
    if (this.room?.paused === "idle") this.send({ type: "tap", flip: this.race.reveals[0]?.flip, action });
    else if (!this.room?.paused) this.race.tap(action, atMs);
  }

  /** @param {string} action @param {number} atMs */
  raceAlong(action, atMs) {
    if (!this.room?.paused) this.race.tap(action, atMs, { type: "race_along", seat: this.alongSeat });
  }

  /** Offline, the room cannot hear of it, so the seat and any hosting stay this browser's to come back to. */
  leave() {
    if (this.send({ type: "leave" })) {
      this.forgetSeat();
      this.forgetHosting();
    }
    this.connection.stop();
  }

  /** @param {Partial<Wire.Join> | null} join */
  greeting(join) {
    // A tab that was offline when another took its seat never heard so, and must not take it back.
    const { storage, tab } = this.device;
    if ((storage.get(this.storageKey("tab")) ?? tab) !== tab) {
      this.end({ code: "replaced", message: "" });
      return null;
    }
    const host_token = storage.get(this.storageKey("host")) ?? undefined;
    return {
      ...(this.token ? { token: this.token, device: storage.get("device") ?? undefined } : join),
      host_token,
      type: "join",
    };
  }

  /** @param {Wire.Event} message */
  receive(message) {
    switch (message.type) {
      case "welcome":
        return this.welcome(message);
      case "room":
        return this.seeRoom(message);
      case "game":
        return this.seeGame(message, null);
      case "brief":
        return this.seeBrief(message);
      case "knocking":
        this.isKnocking = true;
        return this.changed("link");
      case "closing":
        return this.race.close(message);
      case "verdict":
        this.verdict = message;
        this.verdictAtMs = this.device.nowMs();
        return this.changed("verdict");
      case "photo":
        if (this.verdict) this.verdict = withPhoto(this.verdict, message);
        return this.changed("game");
      case "answered":
        return this.seeAnswered(message);
      case "placed":
        this.placed = message;
        return this.changed("game");
      case "sideline":
        this.sideline = message.leaders;
        // A frame drawn for this could hold up a reveal.
        return this.role === "spectator" || this.room?.phase !== "playing" ? this.changed("game") : undefined;
      case "reaction":
        this.reactions = [...this.reactions, { ...message, atMs: this.device.nowMs() }].slice(
          -KEPT_REACTIONS,
        );
        return this.changed("reaction");
      case "links":
        this.grades = message.grades;
        return this.changed("link");
      case "synced":
        this.confirm(message);
        return this.reportShowing();
      case "notice":
        if (message.expires_in_s) this.expiresAtMs = this.device.nowMs() + message.expires_in_s * 1000;
        else this.notice = message.message;
        return this.changed(message.expires_in_s ? "link" : "notice");
      case "waiting":
        return this.setLink("waiting");
      case "error":
        this.error = message;
        this.awaited = null;
        if (this.link === "online") return this.changed("error");
        if (!PASSING_ERRORS.includes(message.code)) this.end(message);
    }
  }

  /** @param {Wire.Welcome} welcome */
  welcome({ you, token }) {
    Object.assign(this, { you, token, link: "online", catchingUp: true, showing: null, error: null });
    this.grades = {};
    this.answered = null;
    this.device.storage.set(this.storageKey("token"), token);
    this.race.rejoin();
    this.changed("welcome");
  }

  /** @param {Wire.BriefView} change */
  seeBrief(change) {
    const view = this.brief[change.of].update(change);
    if (change.of === "room") return this.seeRoom(view.asRoom(this.you));
    for (const [id, name] of Object.entries(view.fields.brief_names)) this.names.set(id, name);
    this.seeGame(/** @type {Wire.GameView} */ (view.fields), view.own);
  }

  /** @param {Wire.RoomView} room */
  seeRoom(room) {
    const [before, wasRemote] = [this.room, this.isRemote];
    this.connection.keepTime(room.screens.length > 0 || !!room.room_clock);
    if (room.paused && !before?.paused) this.pausedAtMs = this.device.nowMs();
    if (before?.paused && !room.paused) this.viewAtMs = this.device.nowMs() - this.viewAgeMs;
    if (room.tv !== before?.tv || room.paused !== before?.paused) this.race.distrust();
    if (room.phase === "lobby" || room.games !== before?.games || room.game !== before.game) {
      this.view = this.verdict = this.answered = this.placed = this.alongSeat = null;
      this.race.forget();
    }
    if (room.phase === "lobby") this.catchingUp = false;
    for (const [id, name] of Object.entries(room.names ?? {})) this.names.set(id, name);
    for (const { id, name } of room.standings) if (name) this.names.set(id, name);
    for (const { id, name } of [...room.players, ...room.spectators]) this.names.set(id, name);
    this.room = room;
    this.expiresAtMs = null;
    if (this.isRemote !== wasRemote) this.race.distrust();
    this.race.onRoomClock = !this.isRemote && (room.tv !== null || !!room.room_clock);
    this.race.isSpoken = !!room.room_clock;
    this.race.reportsPaints =
      room.settings.timing === "strict" && this.isSeatedIn(room) && !this.race.onRoomClock;
    this.roomAtMs = this.device.nowMs();
    this.changed("room");
  }

  /** @param {import("../timing/race.js").RacingView} view @param {Table["own"]} own */
  seeGame(view, own) {
    const revealed = this.race.see(view, this.catchingUp);
    if (view.live) this.verdict = null;
    this.view = view;
    this.expiresAtMs = null;
    this.own = own;
    this.viewAtMs = this.device.nowMs();
    this.viewCaughtUp = this.catchingUp;
    this.catchingUp = false;
    this.changed(revealed ? "reveal" : "game");
  }

  /** A later count does not repeat the guest's own answer. @param {Wire.Answered} answered */
  seeAnswered(answered) {
    const before = this.answered;
    this.answered = before?.flip === answered.flip ? { ...before, ...answered } : answered;
    this.changed(this.viewCaughtUp && !before ? "caught up" : "game");
  }

  visibilityChanged() {
    this.race.distrust();
    this.reportShowing();
  }

  /** A screen becomes the TV by saying that it is visible and knows the room's clock. */
  reportShowing() {
    if (this.role !== "screen") return;
    const visible = !this.device.isHidden() && (this.showing === true || this.connection.clock.inSync);
    if (visible === this.showing || (!visible && !this.device.isHidden())) return;
    if (this.send({ type: "showing", visible })) this.showing = visible;
  }

  /** @param {boolean} final */
  lost(final) {
    this.lostSockets++;
    this.awaited = null;
    if (final) this.end(this.error);
    else this.setLink("connecting");
  }

  /** @param {"connecting" | "waiting"} link */
  setLink(link) {
    this.link = link;
    this.changed("link");
  }

  /** @param {Problem | null} error */
  end(error) {
    this.connection.stop();
    this.link = "ended";
    this.error = error ?? { code: "unreachable", message: "" };
    // With no seat's token in the join, it was the host token that was refused.
    if (SEAT_GONE.includes(this.error.code) && (this.error.code !== "bad_token" || !this.token))
      this.forgetHosting();
    if (SEAT_GONE.includes(this.error.code)) this.forgetSeat();
    this.changed("ended");
  }

  forgetSeat() {
    for (const kind of ["token", "tab", "drafts"]) this.device.storage.set(this.storageKey(kind), null);
  }

  forgetHosting() {
    this.device.storage.set(this.storageKey("host"), null);
  }

  /** @param {string} kind */
  storageKey(kind) {
    return `${kind}:${this.code}:${this.slot}`;
  }
}
