// The page of a room: its bar, its banner, and the lobby, the game or the results beneath them.

import { logo } from "./art.js";
import { stayAwake } from "./awake.js";
import { button, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { gameModule } from "./games.js";
import { explain, t } from "./i18n.js";
import { closeKeyboardSeats, resumeKeyboardSeats } from "./keyboard-seats.js";
import { lobby } from "./lobby.js";
import { openHelp, openMenu } from "./menu.js";
import { closeDialog, notify, redraw, show } from "./page.js";
import { player } from "./player.js";
import { closeReplay, replayViewer } from "./replay.js";
import { results } from "./results.js";
import { Session } from "./session.js";
import { muted, play, toggleMute } from "./sound.js";
import { liveTable } from "./table.js";

/**
 * Everything that a room's pages and dialogs draw from. Read `room` when drawing: it is the latest.
 * @typedef {object} Party
 * @property {import("./api.js").ServerInfo} server
 * @property {Session} session
 * @property {Wire.RoomView} room
 * @property {import("./api.js").GameInfo} info
 * @property {GameModule | null} game
 * @property {(message: Outgoing) => void} send
 */

const LAST_VERDICT_MS = 2500;
// A move that crossed with the end of its step is nobody's mistake.
const MERELY_LATE = ["wrong_step", "wrong_round", "future_flip"];

/**
 * @param {{server: Party["server"], code: string, slot: string, join: Partial<Wire.Join> | null,
 *   opening: Outgoing[]}} ticket
 * @param {(problem: import("./session.js").Problem) => void} turnedOut
 */
export function showRoom({ server, code, slot, join, opening }, turnedOut) {
  let gamesSeen = 0;
  let wasHost = false;
  const session = new Session(code, slot, join, (change) => {
    const { room, verdict, error, isHost } = session;
    // The host's dialogs would only be refused now.
    if (wasHost && !isHost) closeDialog();
    wasHost = isHost;
    redraw();
    if (change === "welcome") {
      for (const message of opening.splice(0)) session.send(message);
      if (slot === "screen") resumeKeyboardSeats(party);
      stayAwake();
    } else if (change === "room" && room && room.games !== gamesSeen) {
      gamesSeen = room.games;
      closeDialog();
      closeReplay();
    } else if (change === "reveal" && session.showsLive) play("flip");
    else if (change === "verdict" && verdict) soundVerdict(session, verdict);
    else if (change === "error" && error && !MERELY_LATE.includes(error.code)) notify(explain(error));
    else if (change === "ended" && error) {
      closeKeyboardSeats();
      document.documentElement.classList.remove("big-screen");
      turnedOut(error);
    }
  });
  /** @type {Party} */
  const party = {
    server,
    session,
    get room() {
      return /** @type {Wire.RoomView} */ (session.room);
    },
    get info() {
      return server.games.find(({ name }) => name === this.room.game) ?? server.games[0];
    },
    get game() {
      return gameModule(this.room.game);
    },
    send: (message) => session.send(message) || notify(t("link.unsent")),
  };
  const { signal } = session.connection.listening;
  for (const type of ["pointerup", "visibilitychange"]) addEventListener(type, stayAwake, { signal });
  document.documentElement.classList.toggle("big-screen", slot === "screen");
  show(
    () => (session.room ? roomPage(party) : h("main.door", logo(), h("h1.reason", t("link.joining")))),
    (atMs) => session.room && party.game && session.race.painted(atMs, session.room.tv === session.you),
  );
}

/** @param {Session} session @param {Wire.Verdict} verdict */
function soundVerdict({ role, you }, { outcome, by }) {
  if (outcome !== "void" && (role === "screen" || by === you)) play(outcome === "won" ? "win" : "foul");
}

/** @param {Party} party */
function roomPage(party) {
  const { room, session } = party;
  const state = { "data-phase": room.phase, "data-role": session.role, "data-link": session.link };
  return h("div.room", state, bar(party), content(party));
}

/** @param {Party} party */
function content(party) {
  const { room, session, game } = party;
  if (room.phase === "lobby") return lobby(party);
  if (!game || !session.view) return h("main.door", h("p", t("loading")));
  const table = liveTable(session, room, session.view);
  if (room.phase === "over") {
    const lingerMs = table.verdict ? LAST_VERDICT_MS - table.verdictAgeMs : 0;
    if (lingerMs <= 0) return replayViewer(party) ?? results(party, table);
    redraw(lingerMs);
  }
  return h(
    "main.play",
    { key: room.games, class: !game.stylesheet && "plain" },
    game.render(table),
    room.paused && room.paused !== "idle" && pauseCurtain(party),
  );
}

/** @param {Party} party */
const pauseCurtain = ({ room, session, send }) =>
  h(
    "div.curtain",
    { role: "status" },
    h("h2", t("paused")),
    h("p", t(`paused.${room.paused}`)),
    session.isHost &&
      button(t("menu.resume"), () => send({ type: "pause", paused: false }), { class: "primary" }),
  );

/** @param {Party} party */
function bar(party) {
  const { room, session, info, game } = party;
  const banner = bannerText(party);
  const mute = () => {
    toggleMute();
    redraw();
  };
  return h(
    "header.bar",
    h("h1.unseen", `Buzzroom: ${info.title}`),
    session.role === "screen" ? logo() : player(session, session.you),
    session.role === "spectator" && h("span.mark", t("bar.watching")),
    h("div.banner", { role: "status" }, banner && h("p", banner)),
    !room.hide_code && h("span.bar-code", h("span.soft", t("bar.room")), " ", h("span.code", room.code)),
    game?.help && iconButton("help", t("help"), () => openHelp(party)),
    iconButton(muted ? "muted" : "sound", t("menu.mute"), mute, { "aria-pressed": muted }),
    iconButton("menu", t("menu"), () => openMenu(party)),
  );
}

/** @param {Party} party */
function bannerText({ session, room, info }) {
  if (session.link !== "online") return t(`link.${session.link}`);
  if (room.paused === "idle") return t("paused.idle");
  return info.races && session.grades[session.you] === "poor" && t("link.poor");
}
