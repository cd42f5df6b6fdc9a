// All that the console knows, and how it keeps that up to date.

import { codeIn } from "../device/history.js";
import { Refusal } from "../net/api.js";
import { call } from "./api.js";

export const PAGE_ROOMS = 25;
const LONGEST_CODE = 8;
const SAVED_KEY = "buzzroom-admin-key";

export class ConsoleState {
  /** @param {import("../ui/display.js").Display} display */
  constructor(display) {
    this.display = display;
    // It lasts as long as the tab.
    this.key = sessionStorage.getItem(SAVED_KEY) ?? "";
    /** Why the last look at the server failed. */
    this.trouble = "";
    /** Null until the key has been accepted. @type {import("./api.js").Nodes | null} */
    this.cluster = null;
    /** @type {{rooms: import("./api.js").RoomSummary[], total: number}} */
    this.list = { rooms: [], total: 0 };
    /** @type {string[]} */
    this.bans = [];
    this.prefix = "";
    this.offset = 0;
    this.refreshes = 0;
    this.isActing = false;
  }

  /** @param {string} key Empty signs out. */
  useKey(key) {
    Object.assign(this, { key, cluster: null, trouble: "", prefix: "", offset: 0 });
    sessionStorage.removeItem(SAVED_KEY);
    this.display.closeDialog();
    return this.refresh();
  }

  /** @param {string} prefix @param {number} offset */
  showRooms(prefix, offset) {
    Object.assign(this, { prefix: codeIn(prefix).slice(0, LONGEST_CODE), offset });
    return this.refresh();
  }

  /** @returns {Promise<void>} */
  async refresh() {
    const number = ++this.refreshes;
    if (!this.key) return;
    const query = new URLSearchParams({
      prefix: this.prefix,
      offset: `${this.offset}`,
      limit: `${PAGE_ROOMS}`,
    });
    // A slow answer must not replace a newer one.
    const get = async (/** @type {string} */ path, /** @type {string} */ field) => {
      const answer = await call(this.key, "GET", path);
      if (number === this.refreshes) Object.assign(this, { [field]: answer[field] ?? answer });
    };
    try {
      // This one goes first, so that a wrong key costs one guess.
      const cluster = await call(this.key, "GET", "nodes");
      if (number !== this.refreshes) return;
      this.cluster = cluster;
      sessionStorage.setItem(SAVED_KEY, this.key);
      await Promise.all([get(`rooms?${query}`, "list"), get("bans", "bans")]);
      this.trouble = "";
      if (this.offset && this.offset >= this.list.total) this.showRooms(this.prefix, 0);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (number !== this.refreshes) return;
      if (error.code === "key_required") this.useKey("");
      this.trouble = error.code === "key_required" ? "That is not this server's admin key." : error.message;
    }
    this.display.redraw();
  }

  /** Does one thing at a time, so that a double click announces once. Says how it went.
   * @param {string} done @param {string} method @param {string} path @param {object} [body] */
  async act(done, method, path, body) {
    if (this.isActing) return false;
    this.isActing = true;
    try {
      const { silent } = await call(this.key, method, path, body);
      this.display.closeDialog();
      this.display.notify(silent ? `${done} Nodes that did not answer: ${silent}.` : done);
      this.refresh();
      return true;
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.display.notify(error.message);
      return false;
    } finally {
      this.isActing = false;
    }
  }
}
