// A question that is over: the answer, how the room voted, how this guest did, and who leads.

import { colourOf, shape } from "./art.js";
import { readNumber, writeNumber } from "./numbers.js";
import { givenText, sizeOf, written } from "./question.js";

/** @typedef {import("./question.js").TriviaTable} TriviaTable */

const VOTES_SHOWN = 6;
const LEADERS_ON_A_PHONE = 5;
const LEADERS_ON_TV = 8;

/** @param {string} side */
const teamNumber = (side) => (side.startsWith("team") ? Number(side.slice(4)) : 0);

/** A brief view says how this guest stands, and a whole one has the lists to tell.
 * @param {TriviaTable} table @returns {{side: string, score?: number, rank?: number, mark?: number | null}} */
function standing({ view, own, you }) {
  if (own) return { side: you, ...own };
  const side = Object.keys(view.teams).find((each) => view.teams[each].includes(you)) ?? you;
  const score = view.scores[side];
  return {
    side,
    score,
    rank: Object.values(view.scores).filter((each) => each > score).length + 1,
    mark: view.marks[you],
  };
}

/** @param {TriviaTable} table @param {string} text */
function inWords({ view }, text) {
  const number = view.question?.kind === "number" ? readNumber(text, "en") : null;
  return number === null ? text : writeNumber(number, document.documentElement.lang);
}

/** @param {TriviaTable} table */
export function verdict(table) {
  const { h, t, view } = table;
  const { side, score, rank = 0, mark } = standing(table);
  const outcome = mark === undefined ? "none" : mark === null ? "wrong" : "right";
  const headline = t(
    `trivia.${outcome}${view.question?.kind === "number" && outcome !== "none" ? ".number" : ""}`,
  );
  const place =
    score !== undefined && !view.hidden && t("trivia.place", { place: rank, of: view.sides, n: score });
  const said = outcome === "wrong" && givenText(table);
  table.say(`${headline} ${place || ""}`);
  const mount = () => outcome !== "none" && table.play(outcome === "right" ? "win" : "foul");
  return h(
    "section.trivia-verdict",
    { key: `${view.flip} ${outcome}`, class: outcome, mount },
    h("h2", headline, !!mark && ` +${mark}`),
    said && h("p", t("trivia.youSaid", { text: said })),
    place && h("p", teamNumber(side) > 0 && `${table.teamTitle(teamNumber(side))}: `, place),
  );
}

/** @param {TriviaTable} table @param {Wire.Asked} question */
export function votes(table, question) {
  const { h, t, view, send } = table;
  const isChoice = question.kind === "choice";
  const mayRule = question.kind === "typed" && table.may("accept");
  const shown = mayRule && !table.isBigScreen ? view.votes : view.votes.slice(0, VOTES_SHOWN);
  const most = Math.max(1, ...view.votes.map(({ count }) => count));
  const answer = isChoice ? view.solution?.join(", ") : view.solution?.[0];
  table.say(t("trivia.answerIs", { text: answer ?? "" }));
  /** @param {Wire.Tally} vote @param {number} place */
  const row = ({ text, count, right }, place) =>
    h(
      "li",
      {
        key: text,
        class: right && "right",
        "data-heading": place === shown.findIndex((vote) => vote.right),
        vars: { share: count / most, colour: isChoice ? colourOf(place) : "" },
      },
      isChoice && shape(table, place),
      h("bdi", isChoice ? written(table) : {}, inWords(table, text)),
      right && h("b.trivia-tick", { role: "img", "aria-label": t("trivia.isRight") }, "✓"),
      h("b", count),
      mayRule &&
        h(
          "button.button",
          { type: "button", onclick: () => send({ type: "accept", text, right: !right }) },
          t(right ? "trivia.reject" : "trivia.accept"),
        ),
    );
  const size = sizeOf(Math.max(0, ...shown.map(({ text }) => text.length)), 24);
  return [
    !isChoice &&
      h(
        "p.trivia-answer",
        { class: sizeOf(answer?.length ?? 0, 24), ...written(table) },
        inWords(table, answer ?? ""),
      ),
    h(
      "div.trivia-tally.fills",
      table.paged(h("ul.trivia-votes", { class: size }, shown.map(row)), view.left_ms ?? undefined),
    ),
  ];
}

/** @param {TriviaTable} table */
export const explanation = (table) =>
  table.view.explanation &&
  table.h(
    "p.trivia-why",
    { class: sizeOf(table.view.explanation.length, 150), ...written(table) },
    table.view.explanation,
  );

/** On a phone the list may be out of sight. @param {TriviaTable} table */
export function leader({ h, t, view, name, teamTitle }) {
  const [[side, score] = ["", 0]] = Object.entries(view.scores);
  const who = teamNumber(side) ? teamTitle(teamNumber(side)) : name(side);
  return (
    !view.hidden &&
    side &&
    h("p.trivia-leader", h("span.soft", t("trivia.leaders")), h("bdi.name", who), h("b", score))
  );
}

/** @param {TriviaTable} table @param {boolean} isLarge */
export function leaders(table, isLarge) {
  const { h, t, view } = table;
  const scores = Object.entries(view.scores);
  const mine = standing(table).side;
  const rows = scores
    .slice(0, isLarge ? LEADERS_ON_TV : LEADERS_ON_A_PHONE)
    .map(([side, score], at) =>
      h(
        "li",
        { key: side, class: side === mine && "mine", "data-heading": at === 0 },
        h("span.soft", scores.findIndex(([, other]) => other === score) + 1),
        teamNumber(side) ? table.team(teamNumber(side)) : table.player(side),
        h("b", score),
      ),
    );
  return h(
    "section.trivia-leaders.fills",
    h("h3", t("trivia.leaders")),
    view.hidden ? h("p.soft", t("trivia.hidden")) : table.paged(h("ol", rows), view.left_ms ?? undefined),
  );
}
