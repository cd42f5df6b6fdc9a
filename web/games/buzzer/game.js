// Buzzer on a player's phone, on the host's, and on the big screen.

import { buzzOrder, scoreboard, spotlight } from "./board.js";
import { controls, isEditing, scoreEditor } from "./console.js";
import { ranked, sideName, standingOf } from "./sides.js";
import { hostsKey, writtenQuestion } from "./written.js";

/** @typedef {import("./sides.js").BuzzerTable} BuzzerTable */

export { cover, help } from "./help.js";
export const stylesheet = "game.css";
export const languages = ["en", "es", "de"];
export const keyboard = [{ label: "buzzer.buzz", tap: "buzz" }];
export const ownSounds = true;

const PLACES_ON_TV = 7;
const PLACES_ON_HOSTS_TV = 4;
const PLACES_BESIDE_A_QUESTION = 2;
const WIDE = "(min-width: 52rem) and (orientation: landscape)";
const LOCK_MS = 250;
// The lock is too short to read a word in.
const EARLY_NOTE_MS = 700;

let earlyAtMs = -Infinity;

/** @param {BuzzerTable} table */
export function render(table) {
  const { h, role } = table;
  const hosts = table.may("open");
  const editor = hosts && isEditing(table) && scoreEditor(table);
  // A replay, or a spectator's laptop, has as much room as a TV.
  const isLarge = table.isBigScreen || (role === "spectator" && !hosts && matchMedia(WIDE).matches);
  const { shown, key, asking } = table.view;
  const written = key ? hostsKey(table, key) : shown && writtenQuestion(table, shown);
  if (isLarge && written)
    return h(
      "div.quiz.on-tv.with-pack",
      written,
      h(
        "div.buzzer-stage",
        spotlight(table),
        editor || (asking && buzzOrder(table, PLACES_BESIDE_A_QUESTION)),
        !editor && scoreboard(table),
      ),
      hosts && controls(table),
    );
  if (isLarge)
    return h(
      "div.quiz.on-tv",
      h("div.buzzer-stage", spotlight(table), buzzOrder(table, hosts ? PLACES_ON_HOSTS_TV : PLACES_ON_TV)),
      editor || scoreboard(table),
      hosts && controls(table),
    );
  if (hosts)
    return h(
      "div.quiz.hosting",
      spotlight(table),
      editor || written || (table.view.buzzed ? buzzOrder(table) : scoreboard(table)),
      controls(table),
    );
  if (role === "player")
    return h("div.quiz.playing", spotlight(table), written || buzzOrder(table), hand(table));
  return h("div.quiz.watching", spotlight(table), written, buzzOrder(table), scoreboard(table));
}

/** The buzzer takes a press in every state, since the buzzers may have opened before this phone hears so.
 * @param {BuzzerTable} table */
function hand(table) {
  const { h, t, view } = table;
  const standing = standingOf(table);
  const { side } = standing;
  const state = handState(table, standing);
  function pressed() {
    if (view.live) return;
    earlyAtMs = performance.now();
    table.redraw();
  }
  const label = t(`buzzer.hand.${state}`, { n: standing.in_line ?? 0 });
  return [
    h("div.buzzers", { "data-state": state }, table.buzzer("buzz", { label, key: " ", pressed })),
    standing.rank > 0 &&
      h(
        "p.buzzer-standing",
        side !== table.you && `${sideName(table, side)} · `,
        t("buzzer.points", { n: standing.score }),
        " · ",
        t("buzzer.place", { place: standing.rank, of: standing.of }),
      ),
    (!table.room.screens.length || table.isRemote) && h("p.buzzer-standing.leader", leader(table)),
  ];
}

/** With no big screen, this is the only place to see it. @param {BuzzerTable} table */
function leader(table) {
  const [first, second] = ranked(table);
  if (!first || first.points <= 0) return "";
  const values = { name: sideName(table, first.side), n: first.points };
  return table.t(first.points === second?.points ? "buzzer.leadShared" : "buzzer.leads", values);
}

/** @param {BuzzerTable} table @param {import("./sides.js").Standing} standing */
function handState({ view, redraw }, { side, in_line, out }) {
  if (view.answering === side) return "answering";
  if (in_line) return "lined";
  if (view.asking && out) return "out";
  const earlyMs = earlyAtMs + (view.live ? LOCK_MS : EARLY_NOTE_MS) - performance.now();
  if (earlyMs <= 0) return view.live ? "open" : "shut";
  redraw(earlyMs);
  return "early";
}

/** @param {Kit} kit @param {number} n */
export const score = ({ t }, n) => t("buzzer.points", { n });

/** The voice stops at a buzz, as a quizmaster does. It does not talk over a question's sound.
 * @param {BuzzerTable} table @returns {Cues} */
export function show({ view: { live, answering, shown, left_ms, scores }, viewAgeMs }) {
  const read = live && !answering && shown && !shown.sound && [shown.text, ...shown.options].join(";\n");
  return { music: "calm", leftMs: answering && left_ms ? left_ms - viewAgeMs : null, scores, read };
}
