// The lesson before a guest's first game: the rules in pictures, a practice race, and the countdown.

import { openHelp, rules } from "../dialogs/help.js";
import { Practice } from "../kit/practice.js";
import { avatar } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

const MOST_FACES = 12;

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
export function lesson(state, { ready, starts_in_ms }) {
  const { t, info, room, session, send } = state;
  if (starts_in_ms !== null) return countdown(state, starts_in_ms);
  const waitedFor = room.players.filter(({ id, bot, held }) => !bot && !held && !ready.includes(id));
  const { me } = session;
  const willPlay = !!me && !session.onlyHosts && (!("queued" in me) || me.queued);
  const isMine =
    session.role === "screen" ? waitedFor.some((each) => each.keyboard) : willPlay && !!me.untaught;
  const practice = isMine && state.practice;
  function gotIt() {
    state.device.storage.set(learntKey(state), "yes");
    state.practice = null;
    send({ type: "got_it" });
  }
  function practise() {
    state.practice = new Practice(state, gotIt);
    state.display.redraw();
  }
  const hasPractice = willPlay && !!state.game?.warmUp && !practice;
  return h(
    "main.lesson",
    h("h2", practice ? t("lesson.practice") : t("lesson.title", { game: info.title })),
    guarded(
      "div.lesson-body",
      {},
      () => (practice ? practice.draw() : rules(state)),
      () => h("p.warning", t("fault")),
    ),
    h(
      "div.lesson-actions",
      isMine && hasPractice && button(t("lesson.practise"), practise, { class: "primary" }),
      isMine &&
        button(t(hasPractice || practice ? "lesson.skip" : "help.done"), gotIt, {
          class: !(hasPractice || practice) && "primary",
        }),
      !isMine &&
        h(
          "p.waiting-note",
          { role: "status" },
          room.crowd ? t("lesson.waiting.others") : t("lesson.waiting", { n: waitedFor.length }),
          waitedFor.slice(0, MOST_FACES).map(({ id }) => avatar(id)),
        ),
      session.may("start") && !isMine && button(t("lesson.start"), () => send({ type: "start" })),
    ),
  );
}

/** @param {State} state @param {number} startsInMs */
function countdown({ t, session, device, display, speaker }, startsInMs) {
  const leftMs = startsInMs - (device.nowMs() - session.roomAtMs);
  const seconds = Math.max(1, Math.ceil(leftMs / 1000));
  if (seconds > 1) display.redraw(leftMs - (seconds - 1) * 1000);
  const tick = () => speaker.play("turn");
  return h(
    "main.countdown",
    { role: "status" },
    h("h2", t("lesson.countdown")),
    h("p", { key: seconds, mount: tick }, seconds),
  );
}
