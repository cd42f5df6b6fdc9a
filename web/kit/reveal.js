// Puts a reveal on the glass with as little work as possible, and tells the race when it got there.

import { liveTable } from "./table.js";

/** @typedef {import("../state.js").State} State */

/** If the game can say what a race needs, draws only that, and the rest of the page once it is showing.
 * @param {State} state */
export function drawReveal(state) {
  const { session, display, frames, game, speaker } = state;
  const { view, race } = session;
  const changed = view && !state.replay && display.drawPart(() => game?.reveal?.(liveTable(state, view)));
  const reveal = changed && race.drawing(performance.now());
  if (!changed || !reveal) {
    display.release();
    return speaker.play("flip");
  }
  frames.stampNext(changed, (atMs, isFinal) => {
    note(state, reveal, atMs, isFinal);
    if (!isFinal) return;
    speaker.play("flip");
    display.release();
  });
}

/** Call it in each frame that draws the whole page, which may be the first to show a reveal.
 * @param {State} state */
export function stampReveal(state) {
  const reveal = state.game && state.session.race.drawing(performance.now());
  if (reveal) state.frames.stamp((atMs, isFinal) => note(state, reveal, atMs, isFinal));
}

/** @param {State} state @param {import("../timing/race.js").Reveal} reveal
 * @param {number} atMs @param {boolean} isFinal */
function note({ session, room }, reveal, atMs, isFinal) {
  session.race.painted(reveal, atMs, isFinal && room.tv === session.you);
  if (isFinal) session.race.shown(reveal);
}
