// A side is a team, or a player who is in none. This is how one is named, ranked and heard.

/** @typedef {Table<Wire.BuzzerView>} BuzzerTable */

/** @type {OscillatorType[]} */
const WAVES = ["square", "triangle", "sawtooth", "sine"];
// In semitones. The three counts share no factor, so neighbours differ in all three and 252 tunes differ.
const SHAPES = [
  [0, 7, 12],
  [12, 5, 0],
  [0, 0, 0, 0],
  [0, 12, 0, 12],
  [7, 0],
  [0, 2, 4, 5, 7],
  [0, 9, 4],
];
const ROOTS = [0, 10, 4, 14, 7, 17, 2, 12, 5];
const LOWEST_HZ = 262;
const TUNE_S = 0.45;

/** @param {string} side */
const numberOf = (side) => Number(side.replace(/\D/g, ""));

/** @param {string} side */
export const teamNumber = (side) => (side.startsWith("team") ? numberOf(side) : undefined);

/** @param {BuzzerTable} table @param {string} id */
export const sideOf = ({ view }, id) =>
  Object.keys(view.teams).find((side) => view.teams[side].includes(id)) ?? id;

/** @param {BuzzerTable} table @param {string} side */
export const sideName = ({ t, name }, side) =>
  teamNumber(side) ? t("team", { team: numberOf(side) }) : name(side);

/** @param {BuzzerTable} table @param {string} side */
export const badge = (table, side) => (teamNumber(side) ? table.team(numberOf(side)) : table.player(side));

/** Best first, and a tie shares its place. @param {BuzzerTable} table */
export function ranked({ view }) {
  const sorted = Object.entries(view.scores).sort(([, one], [, other]) => other - one);
  return sorted.map(([side, points]) => ({
    side,
    points,
    place: sorted.findIndex(([, each]) => each === points) + 1,
  }));
}

/** Teams count down from the last tune, and players up from the first. @param {string} side @returns {Tune} */
export function tuneOf(side) {
  const tunes = WAVES.length * SHAPES.length * ROOTS.length;
  const number = teamNumber(side) ? tunes - numberOf(side) : numberOf(side);
  const shape = SHAPES[number % SHAPES.length];
  return {
    wave: WAVES[number % WAVES.length],
    notes: shape.map((step) => LOWEST_HZ * 2 ** ((ROOTS[number % ROOTS.length] + step) / 12)),
    noteS: TUNE_S / shape.length,
    shakeMs: [120, 60, 120],
  };
}
