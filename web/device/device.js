// Everything that the client's logic asks of the browser. Unit tests hand it another.

import { LocalStore } from "./storage.js";

/** @typedef {ReturnType<typeof browserDevice>} Device */

export const browserDevice = () => ({
  /** Tells this tab from others that share its storage. A room knows a browser by its first, so it is a secret. */
  tab: crypto.getRandomValues(new Uint32Array(4)).join("-"),
  storage: new LocalStore(() => localStorage),
  nowMs: () => performance.now(),
  wallMs: () => Date.now(),
  isHidden: () => document.hidden,
  random: Math.random,
  /** Returns a function that cancels the call. @param {number} delayMs @param {() => void} call */
  after(delayMs, call) {
    const timer = setTimeout(call, delayMs);
    return () => clearTimeout(timer);
  },
  /** Says whether the server answers over HTTP. @param {(answers: boolean) => void} told */
  reach(told) {
    const answer = fetch("static/icon.svg", { cache: "no-store" });
    answer
      .then(
        ({ status }) => status < 500,
        () => false,
      )
      .then(told);
  },
  /** @param {string} path */
  openSocket: (path) => new WebSocket(new URL(path, document.baseURI).href.replace(/^http/, "ws")),
});
