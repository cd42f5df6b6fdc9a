// The lesson before a guest's first game: the rules in pictures, a practice race, and the countdown.

import { openHelp, rules } from "../dialogs/help.js";
import { Practice } from "../kit/practice.js";
import { avatar } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import { paged } from "../ui/paged.js";
import { nameOf, player } from "../ui/player.js";

/** @typedef {import("../state.js").State} State */

const MOST_FACES = 12;
const WARNING_MS = 20_000;

/** @param {State} state */
const learntKey = ({ room }) => `learnt:${room.game}`;

/** Someone who has had this game's lesson, or whose game has none, is ready at once. @param {State} state */
export function skipIfLearnt(state) {
  const { session, device, game } = state;
  if (session.me?.untaught && (device.storage.get(learntKey(state)) || (game && !game.help)))
    session.send({ type: "got_it" });
}

/** A public room has no lesson, so a first-time visitor reads the rules while they wait. @param {State} state */
export function teachStranger(state) {
  const { room, device } = state;
  if (!room.public || device.storage.get(`read:${room.game}`) || device.storage.get(learntKey(state))) return;
  if (room.phase === "playing" && state.session.role === "player") return;
  device.storage.set(`read:${room.game}`, "yes");
  openHelp(state);
}

/** A guest who has missed the lesson has it while they wait for a seat, or for the next round or question.
 * @param {State} state */
export function lessonWhileWaiting(state) {
  const { room, session, info, game } = state;
  const { me } = session;
  const isWaiting = me && ("queued" in me ? me.queued && !session.onlyHosts : !info.reflex);
  const isDue = room.phase === "playing" && me?.untaught && isWaiting && game?.help;
  return isDue && lesson(state, { ready: [], starts_in_ms: null });
}

/** @param {State} state @param {Wire.LessonView} view */
export function lesson(state, { ready, starts_in_ms, waits_ms }) {
  const { t, info, room, session, send } = state;
  if (starts_in_ms !== null) return countdown(state, starts_in_ms);
  const waitedFor = room.players.filter(({ id, bot, held }) => !bot && !held && !ready.includes(id));
  const { me } = session;
  const willPlay = !!me && !session.onlyHosts && (!("queued" in me) || me.queued);
  const isScreen = session.role === "screen";
  const seats = [...state.keyboardSeats.values()].filter(({ you }) => waitedFor.some(({ id }) => id === you));
  const isMine = isScreen ? waitedFor.some((each) => each.keyboard) : willPlay && !!me.untaught;
  const practice = isMine && state.practice;
  function gotIt() {
    state.device.storage.set(learntKey(state), "yes");
    state.practice = null;
    send({ type: "got_it" });
  }
  /** At the big screen, each seat has its turn. @param {number} turn */
  function practise(turn = 0) {
    const next = turn + 1 < seats.length ? () => practise(turn + 1) : gotIt;
    state.practice = new Practice(state, next, seats[turn]);
    state.display.redraw();
  }
  const hasPractice = (isScreen ? seats.length > 0 : willPlay) && !!state.game?.warmUp && !practice;
  const waiting = room.crowd ? t("lesson.waiting.others") : t("lesson.waiting", { n: waitedFor.length });
  state.display.say(!isMine && waiting);
  return h(
    "main.lesson",
    { class: seats.length > 0 && "with-keys" },
    h("h2", practice ? practiceTitle(state, practice) : t("lesson.title", { game: info.title })),
    isMine && warning(state, waits_ms),
    guarded(
      "div.lesson-body",
      {},
      () => (practice ? practice.draw() : rules(state)),
      () => h("p.warning", t("fault")),
    ),
    h(
      "div.lesson-actions",
      !practice &&
        seats.length > 0 &&
        h(
          "div.lesson-keys",
          paged(
            t,
            h(
              "div",
              seats.map(({ you }) => player(t, session, you, state.keysOf(you))),
            ),
          ),
        ),
      isMine && hasPractice && button(t("lesson.practise"), practise, { class: "primary" }),
      isMine &&
        button(t(hasPractice || practice ? "lesson.skip" : "help.done"), gotIt, {
          class: !(hasPractice || practice) && "primary",
        }),
      !isMine &&
        h(
          "p.waiting-note",
          waiting,
          waitedFor.slice(0, MOST_FACES).map(({ id }) => avatar(id)),
        ),
      session.may("start") && !isMine && button(t("lesson.start"), () => send({ type: "start" })),
    ),
  );
}

/** @param {State} state @param {Practice} practice */
const practiceTitle = ({ t, session }, { seat }) =>
  seat ? t("lesson.practice.of", { name: nameOf(t, session, seat.you) }) : t("lesson.practice");

/** It lies over the bar, so that no buzzer of a practice race moves. @param {State} state */
function warning({ t, session, device, display }, waitsMs = 0) {
  const leftMs = waitsMs - (device.nowMs() - session.roomAtMs);
  if (!waitsMs || leftMs <= 0) return null;
  display.redraw(leftMs > WARNING_MS ? leftMs - WARNING_MS : leftMs % 1000 || 1000);
  if (leftMs > WARNING_MS) return null;
  display.say(t("lesson.hurry.spoken"));
  return h("div.banner", h("p", t("lesson.hurry", { seconds: Math.ceil(leftMs / 1000) })));
}

/** @param {State} state @param {number} startsInMs */
function countdown({ t, session, device, display, speaker }, startsInMs) {
  const leftMs = startsInMs - (device.nowMs() - session.roomAtMs);
  const seconds = Math.max(1, Math.ceil(leftMs / 1000));
  if (seconds > 1) display.redraw(leftMs - (seconds - 1) * 1000);
  const tick = () => speaker.play("turn");
  display.say(t("lesson.countdown"));
  return h("main.countdown", h("h2", t("lesson.countdown")), h("p", { key: seconds, mount: tick }, seconds));
}
