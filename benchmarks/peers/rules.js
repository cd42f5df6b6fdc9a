// Caper's cards and its challenges, for the Node peers and for the driver's players.

export const SEATS = 6;
export const OPPOSITE = { grab: "guard", guard: "grab" };
const COLOURS = ["ruby", "amber", "emerald", "sapphire", "amethyst"];

const FACES = [
  ...COLOURS.flatMap((colour) => ["grab", "guard"].map((kind) => ({ kind, colour }))),
  { kind: "switcheroo", colour: null },
];
export const CARDS = FACES.flatMap((face) => Array(4).fill(face));

export const between = (low, high) => low + Math.random() * (high - low);

export function shuffled(cards) {
  const result = [...cards];
  for (let last = result.length - 1; last > 0; last--) {
    const other = Math.floor(Math.random() * (last + 1));
    [result[last], result[other]] = [result[other], result[last]];
  }
  return result;
}

export const isSwapped = (seats) => seats.filter(({ top }) => top?.kind === "switcheroo").length % 2 === 1;

/** Who is in a challenge, and what each must do. Null if there is none. */
export function challenge(seats) {
  let found = null;
  for (const { id, top: mine } of seats) {
    if (
      mine &&
      seats.some(({ top }) => top && top.kind === OPPOSITE[mine.kind] && top.colour === mine.colour)
    ) {
      found ??= {};
      found[id] = isSwapped(seats) ? OPPOSITE[mine.kind] : mine.kind;
    }
  }
  return found;
}
