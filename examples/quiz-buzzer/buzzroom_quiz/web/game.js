// The quiz on every screen. Buzzroom times the buzzer, and draws the lobby and the podium.

/**
 * @typedef {{live: boolean, answering: string | null, scores: Record<string, number>, points: number}} Quiz
 * @typedef {Table<Wire.GameView & Quiz>} QuizTable
 */

/** @param {QuizTable} table */
export function render(table) {
  const { h, view, may } = table;
  return [
    h("h2", { "aria-live": "polite" }, headline(table)),
    may(view.answering ? "score" : "open") && h("div.row", hostButtons(table)),
    table.buzzer("buzz", { label: "Buzz", key: " " }),
    table.photoFinish(),
    h(
      "ul",
      standings(table).map(({ id, score }) => h("li", { key: id }, table.player(id), score)),
    ),
  ];
}

/** @param {QuizTable} table */
function headline({ view, verdict, name, showsLive }) {
  if (view.answering) return `${name(view.answering)} answers`;
  if (verdict?.outcome === "foul" && verdict.by) return `${name(verdict.by)} was too soon`;
  // Only the screen that races are timed from may show that the buzzers are open.
  if (!showsLive) return "Listen, and watch for the signal";
  return view.live ? "Buzz now!" : "Listen…";
}

/** @param {QuizTable} table */
function hostButtons({ h, view, send }) {
  /** @param {string} label @param {Outgoing} move */
  const button = (label, move) =>
    h("button.button.primary", { key: label, onclick: () => send(move) }, label);
  return view.answering
    ? [button("Right", { type: "score", right: true }), button("Wrong", { type: "score", right: false })]
    : button("Open the buzzers", { type: "open" });
}

/** @param {QuizTable} table */
export const standings = ({ view }) =>
  Object.entries(view.scores)
    .sort(([, one], [, other]) => other - one)
    .map(([id, score]) => ({ id, score: `${score} of ${view.points}` }));

/** @param {QuizTable} table @returns {Cues} */
export const show = ({ view }) => ({
  music: !view.live && "calm",
  scores: view.scores,
});
