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

/** This guest's side. @param {BuzzerTable} table @returns {string} */
export const sideOf = ({ view, own, you }) =>
  /** @type {string | undefined} */ (own?.side) ??
  Object.keys(view.teams).find((side) => view.teams[side].includes(you)) ??
  you;

/** @typedef {{side: string, score: number, rank: number, of: number, in_line?: number | null, out?: boolean}} Standing */

/** How this guest's side stands. A brief view says so, and a whole one has the lists to tell.
 * @param {BuzzerTable} table @returns {Standing} */
export function standingOf(table) {
  const { view, own } = table;
  const side = sideOf(table);
  if (own) return { side, score: 0, rank: 0, of: view.sides, ...own };
  const { points = 0, place = 0 } = ranked(table).find((each) => each.side === side) ?? {};
  const in_line = view.line.includes(side) ? view.line.indexOf(side) + 2 : null;
  return { side, score: points, rank: place, of: view.sides, in_line, out: view.out.includes(side) };
}

/** @param {BuzzerTable} table @param {string} side */
export const sideName = ({ teamTitle, name }, side) =>
  teamNumber(side) ? teamTitle(numberOf(side)) : name(side);

/** @param {BuzzerTable} table @param {string} side */
export const badge = (table, side) => (teamNumber(side) ? table.team(numberOf(side)) : table.player(side));

/** Best first, and a tie shares its place. @param {BuzzerTable} table */
export function ranked({ view }) {
  const sorted = Object.entries(view.scores).sort(([, one], [, other]) => other - one);
  let place = 0;
  return sorted.map(([side, points], index) => {
    if (points !== sorted[index - 1]?.[1]) place = index + 1;
    return { side, points, place };
  });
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
