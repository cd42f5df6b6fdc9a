// The decks that this browser's host has played, for another evening's room.

/**
 * @typedef {{id: string, name: string, deck: Record<"challengers" | "twists" | "contests", string[]>}} KeptDeck
 * @typedef {import("./storage.js").LocalStore} LocalStore
 */

const MOST_DECKS = 5;
// Seats' tokens share the browser's few megabytes, and must always fit.
const MOST_CHARACTERS = 1_000_000;

/** The newest comes first. @param {LocalStore} storage @returns {KeptDeck[]} */
export function keptDecks(storage) {
  try {
    return JSON.parse(storage.get("decks") ?? "[]");
  } catch {
    return [];
  }
}

/** @param {LocalStore} storage @param {string} id */
export function forgetDeck(storage, id) {
  storage.set("decks", JSON.stringify(keptDecks(storage).filter((each) => each.id !== id)));
}

/** @param {LocalStore} storage @param {KeptDeck} deck */
export function keepDeck(storage, deck) {
  if (JSON.stringify([deck]).length > MOST_CHARACTERS) return;
  const decks = [deck, ...keptDecks(storage).filter(({ id }) => id !== deck.id)].slice(0, MOST_DECKS);
  while (JSON.stringify(decks).length > MOST_CHARACTERS) decks.pop();
  storage.set("decks", JSON.stringify(decks));
}
