// A player's side of "everyone answers": the answer is timed, kept until it is confirmed, and sent again if lost.

/** @typedef {import("../net/session.js").Session} Session */

const DRAFT = "answer";

/** @param {Session} session @returns {Outgoing | null} */
function unconfirmed({ drafts, view }) {
  const answer = JSON.parse(drafts.get(DRAFT) || "null");
  return answer?.flip === view?.flip ? answer : null;
}

/** @param {Session} session @returns {Table["answers"]} */
export function answers(session) {
  const heard = session.answered?.flip === session.view?.flip ? session.answered : null;
  const yours = heard?.yours ?? (session.role === "player" ? unconfirmed(session) : null);
  return { count: heard?.count ?? 0, of: heard?.of ?? 0, yours, isStored: !!heard?.yours };
}

/** @param {import("../state.js").State} state @param {Outgoing} message @param {Event} event */
export function answer({ session, presses, display }, message, event) {
  if (answers(session).yours) return;
  const timed = { ...message, ...session.race.timeAnswer(presses.timeOf(event.timeStamp)) };
  session.drafts.set(DRAFT, JSON.stringify(timed));
  session.send(timed);
  display.redraw();
}

/** Call it when the room has said, to a new connection, which answer it has. @param {Session} session */
export function sendLostAnswer(session) {
  const lost = !session.answered?.yours && unconfirmed(session);
  if (lost) session.send(lost);
}

/** An answer that was refused is open again. @param {Session} session */
export function forgetAnswer(session) {
  if (unconfirmed(session)) session.drafts.set(DRAFT, "");
}
