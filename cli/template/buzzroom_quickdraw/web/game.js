// The game on every screen. Buzzroom times the buzzer, and draws the lobby and the podium.

/**
 * @typedef {{live: boolean, waiting: boolean, rounds_left: number, scores: Record<string, number>}} View
 * @typedef {Table<Wire.GameView & View>} GameTable
 */

export const bots = true;

/** @param {GameTable} table */
export function render(table) {
  const { h, view, role, send } = table;
  const resting = !view.live && !view.waiting;
  return [
    h("h2", { "aria-live": "polite" }, headline(table)),
    resting && role === "player"
      ? h("button.button.primary", { onclick: () => send({ type: "ready" }) }, "Ready")
      : table.buzzer("press", { label: "Press", key: " " }),
    table.photoFinish(),
    h(
      "ul",
      standings(table).map(({ id, score }) => h("li", { key: id }, table.player(id), score)),
    ),
  ];
}

/** @param {GameTable} table */
function headline({ view, showsLive }) {
  if (!view.live && !view.waiting) return `Rounds left: ${view.rounds_left}`;
  // Only the screen that races are timed from may show the signal.
  return view.live && showsLive ? "Now!" : "Wait for it…";
}

/** @param {GameTable} table */
export const standings = ({ view }) =>
  Object.entries(view.scores)
    .sort(([, one], [, other]) => other - one)
    .map(([id, score]) => ({ id, score: String(score) }));
