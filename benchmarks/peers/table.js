// The work that every Node peer does: check a flip, and apply it to a state the size of Caper's view.

export const SEATS = 6;
const KINDS = ["grab", "guard"];
const COLOURS = ["ruby", "amber", "emerald", "sapphire", "amethyst"];

export const newSeat = (place) => ({ id: `p${place + 1}`, deck: 7, pile: 0 });

export const FIELDS = {
  game: "caper",
  seq: 0,
  flip: 0,
  turn: "p1",
  live: true,
  flipped: "p1",
  redealt: false,
  rest_ms: 0,
  idle_flip_ms: 8000,
  pause_us: 0,
};

export const newTable = () => ({
  type: "game",
  ...FIELDS,
  winners: [],
  hint: [],
  seats: Array.from({ length: SEATS }, (_, place) => ({ ...newSeat(place), top: null })),
});

/** False, with nothing changed, unless it is this seat's turn and it has seen the last flip. */
export function flip(table, place, seen, makeCard = (card) => card) {
  const seat = table.seats[place];
  if (seen !== table.flip || seat?.id !== table.turn) return false;
  if (seat.deck === 0) [seat.deck, seat.pile] = [seat.pile, 0];
  seat.deck -= 1;
  seat.pile += 1;
  table.seq += 1;
  table.flip += 1;
  seat.top = makeCard({ kind: KINDS[table.flip % 2], colour: COLOURS[table.flip % 5] });
  table.flipped = seat.id;
  table.turn = table.seats[(place + 1) % SEATS].id;
  table.pause_us = 60_000 + ((table.flip * 7919) % 200_000);
  return true;
}
