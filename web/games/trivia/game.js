// Trivia on a player's phone, on a quizmaster's, and on the big screen.

import { heading, options, prompt, receipt, roundName, typing } from "./question.js";
import { explanation, leader, leaders, verdict, votes } from "./solution.js";

/** @typedef {import("./question.js").TriviaTable} TriviaTable */

export { cover, help } from "./art.js";
export const stylesheet = "game.css";
export const languages = ["en", "es", "de"];
export const bots = true;
export const withoutPack = ["questions", "categories", "difficulty"];

// With more than this, the solution leaves out the question, which everyone has just read.
const MOST_LETTERS_ON_TV = 420;
const WIDE = "(min-width: 52rem) and (min-height: 30rem) and (orientation: landscape)";

/** @param {TriviaTable} table */
export function render(table) {
  const { h, view, role } = table;
  // A replay, or a spectator's laptop, has as much room as a TV.
  const isLarge = table.isBigScreen || (role === "spectator" && !view.key && matchMedia(WIDE).matches);
  if (view.preload && table.hasFetched(view.preload) && role === "player")
    table.sendDraft({ type: "loaded", picture: view.preload });
  const { question } = view;
  const step = !question
    ? ready(table)
    : view.live
      ? asking(table, question)
      : solved(table, question, isLarge);
  return h(
    "div.trivia",
    { class: `${view.step} ${isLarge ? "large" : "small"}` },
    heading(table, isLarge && pacing(table)),
    step,
    !isLarge && pacing(table),
  );
}

/** @param {TriviaTable} table */
function ready(table) {
  const { h, t, view } = table;
  return h(
    "section.trivia-ready",
    { key: view.number },
    h("h2", t("trivia.question", { n: view.number })),
    h("p", { dir: "auto" }, roundName(table)),
    h("p.soft", view.left_ms === null && t("trivia.loading")),
  );
}

/** @param {TriviaTable} table @param {Wire.Asked} question */
function asking(table, question) {
  table.say([question.text, ...question.options.map((text, at) => `${at + 1}: ${text}`)].join(" "));
  return [
    table.h(
      "div.trivia-body",
      { "data-kind": question.kind },
      prompt(table, question),
      question.kind === "choice" ? options(table, question) : typing(table, question),
    ),
    key(table),
    receipt(table),
  ];
}

/** @param {TriviaTable} table @param {Wire.Asked} question @param {boolean} isLarge */
function solved(table, question, isLarge) {
  const { h, t, view, role } = table;
  const hasSpace = !isLarge || question.text.length + view.explanation.length <= MOST_LETTERS_ON_TV;
  return [
    !isLarge && leader(table),
    h(
      "div.trivia-body",
      { key: "solved", tabindex: isLarge ? undefined : 0, role: "group", "aria-label": t("trivia.solution") },
      h(
        "div.trivia-side",
        role === "player" && verdict(table),
        hasSpace && prompt(table, question),
        votes(table, question),
        explanation(table),
      ),
      h("div.trivia-side", key(table), leaders(table, isLarge)),
    ),
  ];
}

/** What only a quizmaster's phone is sent. @param {TriviaTable} table */
const key = ({ h, t, view }) =>
  view.key &&
  (view.live || view.key.notes) &&
  h(
    "aside.trivia-key",
    { dir: "auto" },
    view.live && h("b", t("trivia.answerIs", { text: view.key.answers.join(" / ") })),
    view.key.notes && h("p", view.key.notes),
  );

/** A host who plays gets no button beside their own options. @param {TriviaTable} table */
function pacing(table) {
  const { h, t, view, send } = table;
  if (!table.may("advance") || view.step === "ready" || (view.live && table.role === "player")) return null;
  const label = view.live ? "trivia.close" : view.number < view.total ? "trivia.next" : "trivia.results";
  const advance = () => send({ type: "advance", number: view.number, step: view.step });
  const props = { class: !view.live && "primary", "data-once": true };
  return h("div.trivia-pacing", table.hostButton(view.live ? "skip" : "next", t(label), advance, props));
}

/** @param {Kit} kit @param {number} n */
export const score = ({ t }, n) => t("trivia.points", { n });

/** A question with a sound is not read, since the voice would talk over it.
 * @param {TriviaTable} table @returns {Cues} */
export function show({ view: { live, question, left_ms, hidden, scores }, viewAgeMs }) {
  if (!live || !question) return { music: "calm", scores: !hidden && scores };
  const read = !question.sound && [question.text, ...question.options].join(";\n");
  return { music: "thinking", leftMs: left_ms && left_ms - viewAgeMs, read };
}
