// Keeps the server's copy of an unfinished move up to date, so that it can count if time runs out.

const GAP_MS = 200;

/** @typedef {import("../net/session.js").Session} Session */

/** @type {WeakMap<Session, {text: string, view: unknown, atMs: number}>} */
const lastSent = new WeakMap();

/** @param {Session} session @param {Outgoing} message @param {(delayMs: number) => void} redraw */
export function sendDraft(session, message, redraw) {
  const { view, room, link, device } = session;
  const text = JSON.stringify(message);
  const last = lastSent.get(session);
  // A reconnect and the end of a pause, either of which may have lost it, each bring a view.
  if (link !== "online" || room?.paused || (last?.text === text && last.view === view)) return;
  const waitMs = last ? last.atMs + GAP_MS - device.nowMs() : 0;
  if (waitMs > 0) redraw(waitMs);
  else if (session.send(message)) lastSent.set(session, { text, view, atMs: device.nowMs() });
}
