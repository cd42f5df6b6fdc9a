// The page of a room: its bar, its banner, and the lobby, the game or the results beneath them.

import { openHelp } from "../dialogs/help.js";
import { fetchHostDialogs } from "../dialogs/host-only.js";
import { readable } from "../dialogs/invite.js";
import { closeKeyboardSeats, resumeKeyboardSeats } from "../dialogs/keyboard-seats.js";
import { openMenu } from "../dialogs/menu.js";
import { isRacing, reactButton, recentReactions } from "../dialogs/reactions.js";
import { openTeamChoice } from "../dialogs/teams.js";
import { forgetAnswer, sendLostAnswer } from "../kit/answering.js";
import { fault, playArea } from "../kit/frames.js";
import { drawReveal, stampReveal } from "../kit/reveal.js";
import { liveTable } from "../kit/table.js";
import { Session } from "../net/session.js";
import { logo } from "../ui/art.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { upNext } from "../ui/evening.js";
import { isBigScreen } from "../ui/paged.js";
import { mark, player } from "../ui/player.js";
import { promptButton, standingNote } from "../ui/prompts.js";
import { lesson, lessonWhileWaiting, skipIfLearnt, teachStranger } from "./lesson.js";
import { lobby } from "./lobby.js";
import { pastResult, results } from "./results.js";

/** @typedef {import("../state.js").State} State */

const ROOMY = "(min-width: 52rem) and (min-height: 30rem) and (orientation: landscape)";
const LAST_VERDICT_MS = 2500;
const LAST_ROUND_MS = 3000;
const RETRY_MS = 2000;
const ANNOUNCEMENT_MS = 15_000;
// A move that crossed with the end of its step is nobody's mistake.
const MERELY_LATE = ["wrong_step", "wrong_round", "future_flip"];

/**
 * @param {State} state
 * @param {{code: string, slot: string, join: Partial<Wire.Join> | null, opening: Outgoing[]}} entry
 * @param {(problem: import("../net/api.js").Problem) => void} turnedOut
 */
export function showRoom(state, { code, slot, join, opening }, turnedOut) {
  const { display, words, speaker, device } = state;
  let openedBefore = "";
  let hadPowers = false;
  let note = "";
  let knowsOfBot = false;
  let wasLastRound = false;
  const session = new Session(device, code, slot, join, (change) => {
    const { room, verdict, error } = session;
    if (change === "room") {
      // The host's dialogs would only be refused now.
      if (hadPowers && !session.may("door")) display.closeDialog();
      if (!hadPowers && session.may("door")) fetchHostDialogs();
      hadPowers = session.may("door");
      if (room?.phase !== "over") state.isPodiumDue = room?.phase === "playing";
      const latest = standingNote(state);
      if (latest && latest !== note) display.notify(latest);
      note = latest;
      const botPlayed = !!room?.players.find(({ id }) => id === session.you)?.bot_played;
      if (botPlayed && !knowsOfBot)
        display.notify(state.t(state.info.races ? "botPlayed" : "botPlayed.noRaces"));
      knowsOfBot = botPlayed;
      // On a phone, a banner would cover the bar's buttons for the whole round.
      if (room?.wrapping_up && !wasLastRound && slot !== "screen")
        display.notify(state.t("lastRound"), LAST_ROUND_MS);
      wasLastRound = !!room?.wrapping_up;
    }
    if (change === "caught up") sendLostAnswer(session);
    if (change === "error") forgetAnswer(session);
    if (change === "reaction" && isRacing(state)) return;
    if (change === "reveal" && session.showsLive) return drawReveal(state);
    display.redraw();
    if (change === "welcome") {
      for (const message of opening.splice(0)) session.send(message);
      if (slot === "screen") resumeKeyboardSeats(state);
      state.awake.request();
      if (state.server.share && state.server.share.status !== "off" && !state.server.afar)
        import("../dialogs/afar.js").then(({ watchTunnel }) => watchTunnel(state));
      device.storage.set("last-room", `${code}:${slot}`);
    } else if (change === "room" && room) {
      const opened = `${room.games} ${!!room.lesson}`;
      // A game that begins needs its players and its screen. Anyone else may go on with what they are doing.
      if (
        opened !== openedBefore &&
        (session.role !== "spectator" || session.onlyHosts) &&
        (room.lesson || room.phase === "playing")
      ) {
        state.replay = state.practice = state.pastResult = null;
        display.closeDialog();
      }
      openedBefore = opened;
      device.storage.set("last-room-hidden", room.hide_code ? "yes" : null);
      skipIfLearnt(state);
      teachStranger(state);
    } else if (change === "verdict" && verdict && !state.game?.ownSounds) soundVerdict(state, verdict);
    else if (change === "notice")
      display.notify(state.t("notice", { text: session.notice }), ANNOUNCEMENT_MS);
    else if (change === "error" && error && !MERELY_LATE.includes(error.code))
      display.notify(words.explain(error));
    else if (change === "ended" && error) {
      closeKeyboardSeats(state);
      markScreen(false);
      state.show?.follow();
      turnedOut(error);
    }
  });
  state.joined = session;
  // Some TVs and kiosks allow sound with no click.
  if (slot === "screen") speaker.unlock();
  display.show(
    () => {
      markScreen(slot === "screen" && session.link !== "ended");
      return session.room ? roomPage(state) : joining(state);
    },
    () => {
      if (!session.room) return;
      stampReveal(state);
      if (isBigScreen()) stageShow(state);
      state.show?.drawn();
    },
  );
  session.start();
}

let isStaged = false;

/** If it cannot be fetched, the party goes on without it. @param {State} state */
function stageShow(state) {
  // Compiling it could delay a card.
  if (isStaged || (state.info.reflex && isRacing(state))) return;
  isStaged = true;
  import("../show/show.js")
    .then(async ({ openShow }) => {
      state.show = await openShow(state);
      state.display.redraw();
    })
    .catch(console.warn);
}

/** A phone that stands in for the big screen scrolls as a phone does. @param {boolean} isScreen */
function markScreen(isScreen) {
  const root = document.documentElement;
  root.toggleAttribute("data-screen", isScreen);
  root.classList.toggle("big-screen", isScreen && matchMedia(ROOMY).matches);
}

/** @param {State} state @param {Wire.Verdict} verdict */
function soundVerdict({ session: { role, you }, speaker }, { outcome, by }) {
  if (outcome !== "void" && (role === "screen" || by === you))
    speaker.play(outcome === "won" ? "win" : "foul");
}

/** @param {State} state */
function joining({ t, words, session, server }) {
  const { link, error, cannotConnect } = session;
  if (session.isKnocking) return h("main.door", logo(), h("h1.reason", t("reclaim.waiting")));
  const wait = link === "waiting" ? t("error.store_unavailable") : error && words.explain(error);
  if (wait || !cannotConnect) return h("main.door", logo(), h("h1.reason", wait || t("link.joining")));
  // Some browsers refuse a socket to a bare address, and allow one to a name.
  const addresses = server.by_name ? [...server.addresses, server.by_name] : server.addresses;
  const others = addresses.filter((address) => new URL(address).host !== location.host);
  return h(
    "main.door",
    logo(),
    h(
      "div.panel",
      { role: "alert" },
      h("h1.reason", t("link.blocked")),
      h("p", t("link.blocked.advice")),
      others.map((address) =>
        h(
          "a.button",
          { href: `${address.replace(/\/$/, "")}/${location.search}` },
          t("link.try", { address: readable(address) }),
        ),
      ),
    ),
  );
}

/** @param {State} state */
function roomPage(state) {
  const { room, session } = state;
  state.history.showCode(room.code, session.slot, room.hide_code);
  if (state.replay || state.pastResult) state.history.cover();
  state.speaker.carry(session.role === "screen" || (session.onlyHosts && !room.screens.length));
  const marks = { "data-phase": room.phase, "data-role": session.role, "data-link": session.link };
  // A player's phone has no height to spare in a game.
  const hasLine = !isBigScreen() && (session.role !== "player" || room.phase !== "playing");
  return h(
    "div.room",
    marks,
    bar(state),
    hasLine && !state.replay && !room.lesson && upNext(state),
    content(state),
    recentReactions(state),
  );
}

/** @param {State} state */
function content(state) {
  const { t, display, room, session, game } = state;
  if (state.replay) return replayPage(state)?.replayViewer(state, state.replay) ?? loading(state);
  if (state.pastResult) return pastResult(state, state.pastResult);
  if (room.lesson) return lesson(state, room.lesson);
  const ownLesson = lessonWhileWaiting(state);
  if (ownLesson) return ownLesson;
  if (room.finale) return finalePage(state)?.finalePage(state, room.finale) ?? loading(state);
  if (room.phase === "lobby") return lobby(state);
  if (!game && state.modules.failed.has(room.game)) return h("main.play", fault(state));
  if (!game || !session.view) return loading(state);
  const table = liveTable(state, session.view);
  if (room.result) {
    const lingerMs = table.verdict ? LAST_VERDICT_MS - table.verdictAgeMs : 0;
    if (lingerMs <= 0) return results(state, room.result, table);
    display.redraw(lingerMs);
  }
  const isCurtained = !!room.paused && room.paused !== "idle";
  display.say(isCurtained && t(`paused.${room.paused}`));
  return playArea(state, "main", () => [game.render(table), isCurtained && pauseCurtain(state)]);
}

/** A page that few guests open. The result gives its module once that is here.
 * @template T @param {() => Promise<T>} load */
function onDemand(load) {
  /** @type {T | undefined} */
  let page;
  return (/** @type {State} */ { display }) => {
    if (!page)
      load().then(
        (loaded) => {
          page = loaded;
          display.redraw();
        },
        () => display.redraw(RETRY_MS),
      );
    return page;
  };
}

const finalePage = onDemand(async () => {
  const page = await import("./finale.js");
  await page.styles;
  return page;
});
const replayPage = onDemand(() => import("./replay.js"));

/** @param {State} state */
const loading = ({ t }) => h("main.door", h("p", t("loading")));

/** @param {State} state */
const pauseCurtain = ({ t, room, session, send }) =>
  h(
    "div.curtain",
    h(
      "div",
      h("h2", t("paused")),
      h("p", t(`paused.${room.paused}`)),
      room.paused !== "empty" &&
        session.may("pause") &&
        button(t("menu.resume"), () => send({ type: "pause", paused: false }), { class: "primary" }),
      room.paused !== "host" &&
        session.may("end_game") &&
        button(t("menu.end"), () => send({ type: "end_game" }), { class: "hot" }),
    ),
  );

/** @param {State} state */
function bar(state) {
  const { t, room, session, info, game } = state;
  const banner = bannerText(state);
  state.display.say(banner);
  return h(
    "header.bar",
    h("h1.unseen", `Buzzroom: ${info.title}`),
    session.role === "screen" ? logo() : player(t, session, session.you),
    session.role === "spectator" &&
      (session.onlyHosts ? mark("crown", t("mark.host")) : mark("eye", t("bar.watching"))),
    h("div.banner", banner && h("p", banner)),
    isBigScreen() && !state.replay && upNext(state),
    room.standing_in && session.isHost && mark("crown", t("standIn")),
    promptButton(state) ||
      (room.phase === "playing" &&
        session.may("team") &&
        !!session.me?.team &&
        iconButton("flag", t("team.yours"), () => openTeamChoice(state))) ||
      reactButton(state) ||
      (!room.hide_code && h("span.bar-code", h("span.soft", t("bar.room")), " ", h("span.code", room.code))),
    game?.help && iconButton("help", t("help"), () => openHelp(state)),
    soundButton(state),
    iconButton("menu", t("menu"), () => openMenu(state)),
  );
}

/** @param {State} state */
function soundButton({ t, speaker }) {
  const { muted, isBlocked } = speaker;
  const unlock = () => speaker.unlock();
  if (isBlocked && isBigScreen())
    return button(t("sound.start"), unlock, { icon: "muted", class: "sound hot" });
  if (isBlocked) return iconButton("muted", t("sound.start"), unlock, { class: "sound" });
  const props = { class: "sound", "aria-pressed": muted };
  return iconButton(muted ? "muted" : "sound", t("menu.mute"), () => speaker.toggleMute(), props);
}

/** @param {State} state */
function bannerText({ t, session, room, info }) {
  if (session.link !== "online") return t(`link.${session.link}`);
  if (room.paused === "idle") return t("paused.idle");
  if (room.wrapping_up && session.role === "screen") return t("lastRound");
  return info.races && session.grades[session.you] === "poor" && t("link.poor");
}
