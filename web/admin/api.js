// The operator's routes.

import { Refusal } from "../net/api.js";

/**
 * @typedef {{name: string, version: string, pid: number, state: string, uptime_s: number, rooms: number,
 *   connections: number}} NodeStatus
 * @typedef {{nodes: NodeStatus[], silent: number, cluster: boolean}} Nodes
 * @typedef {{code: string, game: string, phase: string, paused: string | null, players: number, bots: number,
 *   watchers: number, node: string | null}} RoomSummary
 * @typedef {{id: string, name: string, role: string, bot: boolean, host: boolean, connected: boolean,
 *   address: string | null}} Guest
 * @typedef {RoomSummary & {games: number, locked: boolean, has_password: boolean,
 *   settings: Record<string, unknown>, members: Guest[]}} RoomDetails
 */

const PATIENCE_MS = 10_000;

/** @param {string} key @param {string} method @param {string} path @param {object} [body] */
export async function call(key, method, path, body) {
  // The browser throws at a header that no admin key could fill.
  if (/[^ -~]/.test(key)) throw new Refusal({ code: "key_required", message: "" });
  const unreachable = { code: "unreachable", message: "The server does not answer." };
  const giveUp = new AbortController();
  setTimeout(() => giveUp.abort(), PATIENCE_MS);
  const response = await fetch(`api/admin/${path}`, {
    method,
    headers: { "Buzzroom-Key": key, "Content-Type": "application/json" },
    body: body && JSON.stringify(body),
    signal: giveUp.signal,
  }).catch(() => null);
  const answer = await response?.json().catch(() => null);
  if (response?.ok && answer) return answer;
  throw new Refusal(typeof answer?.code === "string" ? answer : unreachable);
}
