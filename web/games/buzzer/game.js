// Buzzer on a player's phone, on the host's, and on the big screen.

import { buzzOrder, scoreboard, spotlight } from "./board.js";
import { controls, isEditing, scoreEditor } from "./console.js";
import { ranked, sideName, sideOf, teamNumber } from "./sides.js";

/** @typedef {import("./sides.js").BuzzerTable} BuzzerTable */

export { cover, help } from "./help.js";
export const stylesheet = "game.css";
export const languages = ["en", "es", "de"];
export const keyboard = [{ label: "buzzer.buzz", tap: "buzz" }];
export const ownSounds = true;

const PLACES_ON_TV = 7;
const PLACES_ON_HOSTS_TV = 4;
const WIDE = "(min-width: 52rem) and (orientation: landscape)";
const LOCK_MS = 250;
// The lock is too short to read a word in.
const EARLY_NOTE_MS = 700;

let earlyAtMs = -Infinity;

/** @param {BuzzerTable} table */
export function render(table) {
  const { h, role, room, you } = table;
  const hosts = room.host === you;
  const editor = hosts && isEditing(table) && scoreEditor(table);
  // A replay, or a spectator's laptop, has as much room as a TV.
  if (role === "screen" || (role === "spectator" && !hosts && matchMedia(WIDE).matches))
    return h(
      "div.quiz.on-tv",
      h("div.buzzer-stage", spotlight(table), buzzOrder(table, hosts ? PLACES_ON_HOSTS_TV : PLACES_ON_TV)),
      editor || scoreboard(table),
      hosts && controls(table),
    );
  if (hosts) return h("div.quiz.hosting", spotlight(table), editor || buzzOrder(table), controls(table));
  if (role === "player") return h("div.quiz.playing", spotlight(table), buzzOrder(table), hand(table));
  return h("div.quiz.watching", spotlight(table), buzzOrder(table), scoreboard(table));
}

/** The buzzer takes a press in every state, since the buzzers may have opened before this phone hears so.
 * @param {BuzzerTable} table */
function hand(table) {
  const { h, t, view } = table;
  const side = sideOf(table, table.you);
  const standing = ranked(table).find((each) => each.side === side);
  const state = handState(table, side);
  function pressed() {
    if (view.live) return;
    earlyAtMs = performance.now();
    table.redraw();
  }
  const label = t(`buzzer.hand.${state}`, { n: view.order.findIndex(({ id }) => id === side) + 1 });
  return [
    h("div.buzzers", { "data-state": state }, table.buzzer("buzz", { label, key: " ", pressed })),
    standing &&
      h(
        "p.buzzer-standing",
        side !== table.you && `${sideName(table, side)} · `,
        t("buzzer.points", { n: standing.points }),
        " · ",
        t("buzzer.place", { place: standing.place, of: Object.keys(view.scores).length }),
      ),
  ];
}

/** @param {BuzzerTable} table @param {string} side */
function handState({ view, redraw }, side) {
  if (view.answering === side) return "answering";
  if (view.line.includes(side)) return "lined";
  if (view.asking && view.out.includes(side)) return "out";
  const earlyMs = earlyAtMs + (view.live ? LOCK_MS : EARLY_NOTE_MS) - performance.now();
  if (earlyMs <= 0) return view.live ? "open" : "shut";
  redraw(earlyMs);
  return "early";
}

/** @param {BuzzerTable} table */
export const standings = (table) =>
  ranked(table).flatMap(({ side, points }) =>
    (table.view.teams[side] ?? [side]).map((id) => ({
      id,
      points,
      team: teamNumber(side),
      score: table.t("buzzer.points", { n: points }),
    })),
  );
