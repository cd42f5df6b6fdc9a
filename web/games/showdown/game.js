// Showdown on a phone and on the big screen: the contest, what to do now, and who is being waited for.

import { hourglass, keeper, trophy } from "./art.js";
import { hand } from "./hand.js";
import { pendingCard, sendMarks } from "./marks.js";
import { caseList, pairs, wonByLot } from "./pairs.js";

/** @typedef {Table<Wire.ShowdownView>} ShowdownTable */

export { cover, help } from "./help.js";
export const bots = true;
export const stylesheet = "game.css";
export const languages = ["en", "es", "de"];

const LONG_CONTEST = 90;
const PINNED_LEADERS = 2;
const HURRY_S = 5;
const WARNING_MS = 10_000;
const PATIENCE_MS = 30_000;

/** @param {ShowdownTable} table */
export function render(table) {
  const { h, t, view, you, role } = table;
  const { step, contest } = view;
  const choosing = step === "challenger" || step === "twist";
  const myMove = view.waiting.includes(you);
  const standing = guestNote(table);
  sendMarks(table);
  for (const text of [standing, cue(table), myMove && isEndingSoon(table) && t("showdown.hurry")])
    table.say(text);
  const goOn = moveOn(table) || voteToGoOn(table);
  /** The pressed card has gone with its step, so a keyboard or a screen reader starts again here.
   * The pairs stay from the cases to the judging, and so does the reader's place among them.
   * @param {HTMLElement} element */
  function begin(element) {
    scrollTo(0, 0);
    if (role === "player" && document.activeElement === document.body) element.focus({ preventScroll: true });
  }
  return h(
    "div.showdown",
    { "data-step": step, "data-round": view.round },
    standing && h("p.guest-note", standing),
    h(
      "section.contest",
      { key: view.round, class: contest.text.length > LONG_CONTEST && "long" },
      h("p", t("showdown.round", { round: view.round, rounds: view.rounds, name: table.name(view.judge) })),
      h(
        "h2",
        {
          dir: "auto",
          lang: view.language,
          key: step === "judge" ? "case" : step,
          tabindex: -1,
          mount: begin,
        },
        contest.text,
      ),
    ),
    h(
      "div.cue",
      { class: myMove && "mine" },
      h("p", cue(table)),
      timer(table),
      table.isBigScreen && goOn,
      (myMove || role === "screen") &&
        h("span", { key: view.wait, hidden: true, mount: () => table.play(soundOf(view)) }),
    ),
    !choosing ? pairs(table) : view.contestants.includes(you) ? hand(table) : keepers(table),
    !table.isBigScreen && goOn,
    step === "case" && caseList(table),
    company(table),
  );
}

/** @param {Wire.ShowdownView} view */
const soundOf = ({ step }) => (step === "result" ? "win" : step === "reveal" ? "flip" : "turn");

/** What someone who holds no cards can do, or when they will. @param {ShowdownTable} table */
function guestNote({ t, view, you, role, room }) {
  if (!you || role === "screen" || you in view.trophies || view.winners.length) return null;
  const isLast = view.round === room.settings.max_rounds;
  if (role === "player") return t(isLast ? "showdown.late.game" : "showdown.late.round");
  if (view.step === "result") return null;
  const mayVote = view.step === "case" || view.step === "judge";
  return t(mayVote ? (view.voted ? "showdown.voted" : "showdown.vote") : "showdown.vote.soon");
}

/** @param {ShowdownTable} table */
function cue(table) {
  const { t, view, you, name, room } = table;
  const { step, waiting, judge, authors } = view;
  if (authors) {
    const key = authors.challenger === authors.twist ? "showdown.cue.solo" : "showdown.cue.result";
    const credit = t(key, { challenger: name(authors.challenger), twist: name(authors.twist) });
    return view.judged ? credit : `${t(wonByLot(view) ? "showdown.byLot" : "showdown.unjudged")} ${credit}`;
  }
  if (pendingCard(table)) return t("showdown.cue.written");
  if (view.picked && (step === "challenger" || step === "twist")) return t("showdown.cue.picked");
  const isJudgeHere = room.players.some(({ id, connected }) => id === judge && connected);
  if (step === "reveal" && you && !isJudgeHere) return t("showdown.cue.unread");
  const key = `showdown.cue.${step === "case" ? room.settings.cases : step}`;
  const mine = step === "reveal" ? judge === you : waiting.includes(you);
  return mine ? t(`${key}.you`) : t(key, { name: name(step === "case" ? waiting[0] : judge) });
}

/** @param {ShowdownTable} table */
const isEndingSoon = ({ view, viewAgeMs }) => view.left_ms !== null && view.left_ms - viewAgeMs < WARNING_MS;

/** @param {ShowdownTable} table */
function timer({ h, view, viewAgeMs, room, redraw, you }) {
  if (view.left_ms === null || !view.wait_ms || !you) return null;
  const leftMs = Math.max(0, view.left_ms - viewAgeMs);
  const seconds = Math.ceil(leftMs / 1000);
  if (leftMs > 0 && !room.paused) redraw(leftMs % 1000 || 1000);
  const hurry = seconds <= HURRY_S && view.step !== "reveal" && view.step !== "result";
  return h(
    "span.timer",
    { role: "timer", class: hurry && "hurry", vars: { left: leftMs / view.wait_ms } },
    seconds,
  );
}

/** All keepers look alike, so their order says nothing about whose they are. @param {ShowdownTable} table */
function keepers(table) {
  const { h, view } = table;
  const count = view.contestants.length;
  const filled = count - view.waiting.length;
  return h(
    "div.keepers",
    { key: view.step, class: view.step === "twist" && "shuffled", vars: { count } },
    view.contestants.map((_, n) =>
      h(
        "div",
        { vars: { from: count - 1 - 2 * n } },
        keeper(table, (view.step === "twist" ? 1 : 0) + (n < filled ? 1 : 0)),
      ),
    ),
  );
}

/** @param {ShowdownTable} table */
function moveOn({ h, t, view, you, room, send, may, hostButton }) {
  const { step, round, wait } = view;
  const hosting = may("advance");
  if ((!hosting && view.judge !== you) || view.winners.length) return null;
  /** @param {string} key @param {boolean} all */
  const advance = (key, all, primary = false) =>
    hostButton(
      all || key === "stopWaiting" ? "skip" : "next",
      t(`showdown.${key}`),
      () => send({ type: "advance", round, wait, all }),
      { key, class: primary && "primary", "data-once": true },
    );
  const judging = view.judge === you;
  const buttons = {
    reveal: [advance("nextPair", false, judging), advance("allPairs", true)],
    case: [room.settings.cases === "spoken" && advance("nextSpeaker", false), advance("endCases", true)],
    result: advance("nextRound", false, judging),
    challenger: hosting && advance("stopWaiting", false),
    twist: hosting && advance("stopWaiting", false),
    judge: !judging && advance("stopWaiting", false),
  };
  return buttons[step] && h("div.row.move-on", buttons[step]);
}

/** With timers off, nothing else ends a wait for a host who has walked away. @param {ShowdownTable} table */
function voteToGoOn({ h, t, view, you, viewAgeMs, redraw, send }) {
  const { round, wait, impatient = [] } = view;
  if (view.wait_ms !== null || !(you in view.trophies) || view.waiting.includes(you)) return null;
  if (!impatient.length && viewAgeMs < PATIENCE_MS) {
    redraw(PATIENCE_MS - viewAgeMs);
    return null;
  }
  const needed = Math.floor((Object.keys(view.trophies).length - view.waiting.length) / 2) + 1;
  const props = { disabled: impatient.includes(you), onclick: () => send({ type: "move_on", round, wait }) };
  return h(
    "div.row.move-on",
    h("button.button", props, t("showdown.goOn", { votes: impatient.length, needed })),
  );
}

/** @param {ShowdownTable} table */
function company(table) {
  const { h, t, view, room } = table;
  const speaker = view.waiting.length === 1 && view.waiting[0];
  const most = Math.max(1, ...Object.values(view.trophies));
  const leaders = room.players.filter(({ id }) => view.trophies[id] === most);
  const list = h(
    "ul.company",
    room.players.map(({ id }) =>
      h(
        "li",
        {
          key: id,
          class: `${view.waiting.includes(id) ? "awaited" : ""} ${id === view.judge ? "judging" : ""}`,
          "data-follow": id === speaker,
          "data-heading": leaders.length <= PINNED_LEADERS && view.trophies[id] === most,
        },
        table.player(id),
        id === view.judge && h("span.tag", t("showdown.judge")),
        view.waiting.includes(id) && hourglass(table),
        h(
          "span.trophies",
          {
            key: view.trophies[id],
            role: "img",
            "aria-label": t("showdown.trophies", { n: view.trophies[id] ?? 0 }),
          },
          trophy(table),
          view.trophies[id] ?? 0,
        ),
      ),
    ),
  );
  return h("div.players", table.paged(list));
}

/** @param {Kit} kit @param {number} n */
export const score = ({ t }, n) => t("showdown.trophies", { n });

/** While someone speaks to the room, the music has no tune. @param {ShowdownTable} table @returns {Cues} */
export function show({ view, viewAgeMs, room }) {
  const { step, left_ms } = view;
  const isShowing = step === "reveal" || step === "result";
  const isTalk = isShowing || (step === "case" && room.settings.cases === "spoken");
  return {
    music: isTalk ? "calm" : "thinking",
    leftMs: isShowing || !left_ms ? null : left_ms - viewAgeMs,
    scores: view.trophies,
    read: (step === "challenger" || step === "twist") && view.contest.text,
    language: view.language,
  };
}
