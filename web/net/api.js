// The server's HTTP routes. Every URL is relative, so the server may sit under any path.

/**
 * @typedef {{name: string, title: string, min_players: number, max_players: number, races: boolean,
 *   reflex: boolean, bots: boolean, decks: boolean, packs: boolean, teams: number, quick_play: boolean, when_apart: Record<string, unknown>,
 *   when_short: Record<string, unknown>, when_full: Record<string, unknown>,
 *   settings: NonNullable<GameModule["settings"]>}} GameInfo
 * @typedef {{code: string, message: string, details?: Record<string, number>, field?: string | null,
 *   tables?: import("../dialogs/file-reading.js").FileTable[]}} Problem
 * @typedef {{status: "off" | "missing" | "opening" | "open" | "broken" | "ended", address: string | null,
 *   local: boolean, may_switch: boolean, program: string | null, detail: string}} ShareInfo
 * @typedef {{share: ShareInfo | null, afar: boolean, games: GameInfo[], addresses: string[], key_required: boolean, local: boolean,
 *   by_name: string | null, site_name: string | null, terms_url: string | null,
 *   privacy_url: string | null}} ServerInfo
 * @typedef {{code: string, game: string, phase: string, locked: boolean, has_password: boolean,
 *   public?: boolean, generated_names?: boolean}} RoomInfo
 */

/** A request that failed. `Words.explain` puts it in the user's language. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor({ code, message, details, field, tables }) {
    super(message);
    this.code = code;
    this.details = details;
    this.field = field;
    this.tables = tables;
  }
}

/** @param {string} path @param {{token?: string, key?: string, body?: Blob | string, language?: string,
 *   method?: string}} [options] */
export async function request(path, { token, key, body, language, method = body ? "POST" : "GET" } = {}) {
  const headers = new Headers();
  if (token) headers.set("Authorization", `Bearer ${token}`);
  if (language) headers.set("Accept-Language", language);
  // A header carries only Latin-1, and the browser throws at anything else.
  if (key && /[^ -~\u00a0-\u00ff]/.test(key)) throw new Refusal({ code: "bad_key", message: "" });
  if (key) headers.set("Buzzroom-Key", key);
  if (typeof body === "string") headers.set("Content-Type", "application/json");
  const unreachable = { code: "unreachable", message: "" };
  const response = await fetch(`api/${path}`, { method, headers, body }).catch(() => {
    throw new Refusal(unreachable);
  });
  if (response.ok) return response;
  // A proxy's own error page has no code.
  const problem = await response.json().catch(() => null);
  const fallback = response.status === 413 ? { code: "too_large", message: "" } : unreachable;
  throw new Refusal(typeof problem?.code === "string" ? problem : fallback);
}

/** @returns {Promise<ServerInfo>} */
export const describeServer = async () => (await request("server")).json();

/** @param {string} code @returns {Promise<RoomInfo>} */
export const findRoom = async (code) => (await request(`rooms/${encodeURIComponent(code)}`)).json();

/** @param {string} game @param {string} key @param {Record<string, unknown>} settings
 * @returns {Promise<{code: string, host_token: string}>} */
export const createRoom = async (game, key, settings) =>
  (await request("rooms", { key, body: JSON.stringify({ game, settings }) })).json();

/** @param {string} game @returns {Promise<{code: string}>} */
export const findTable = async (game) =>
  (await request("quick-play", { body: JSON.stringify({ game }) })).json();

/** Saves a file that a plain link cannot fetch, because the token stays out of URLs.
 * @param {string} path @param {string} token @param {string} filename */
export async function download(path, token, filename) {
  saveFile(await (await request(path, { token, language: document.documentElement.lang })).blob(), filename);
}

/** @param {Blob} file @param {string} filename */
export function saveFile(file, filename) {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: filename }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
