// The tables of Caper's practice race. A test checks each against the server's rules.

/** @typedef {"twins" | "colours" | "match" | "swapped"} Lesson */

// A beginner presses on any card, so the first try is a decoy.
/** @type {Lesson[]} */
const FIRST_TRIES = ["twins", "match", "swapped"];
/** @type {Lesson[]} */
const LATER_TRIES = ["twins", "colours", "match", "match", "match", "match", "match", "match"];

/** @param {number} chance @param {number} step How many tries have gone well. */
export function drillTable(chance, step) {
  const lesson = FIRST_TRIES[step] ?? LATER_TRIES[Math.floor(chance * LATER_TRIES.length)];
  /** @type {("grab" | "guard")[]} */
  const [own, other] = Math.floor(chance * 16) % 2 ? ["grab", "guard"] : ["guard", "grab"];
  /** @type {Wire.CaperCard[]} */
  const cards = [
    { kind: own, colour: "emerald" },
    { kind: lesson === "twins" ? own : other, colour: lesson === "colours" ? "ruby" : "emerald" },
  ];
  if (lesson === "swapped") cards.push({ kind: "switcheroo", colour: null });
  const action = { twins: "", colours: "", match: own, swapped: other }[lesson];
  return { lesson, cards, action, more: step < FIRST_TRIES.length - 1 };
}
