// Starts the client: makes its state, hands it the browser's events, and shows the page that the URL names.

import { browserDevice } from "./device/device.js";
import { Gamepads } from "./device/gamepads.js";
import { pressPad, pressSeatKey } from "./dialogs/keyboard-seats.js";
import { describeServer, Refusal } from "./net/api.js";
import { arrive } from "./pages/join.js";
import { preferredLanguages, State } from "./state.js";
import { DoubleTaps } from "./ui/double-taps.js";
import { dropFocus, Shortcuts } from "./ui/keys.js";
import { LANGUAGES, Words } from "./ui/words.js";

const RELOAD_MS = 3000;

/** @param {HTMLElement} root */
async function start(root) {
  const device = browserDevice();
  const words = new Words(preferredLanguages(device));
  document.documentElement.lang = words.language;
  const [server] = await Promise.all([
    describeServer(),
    words.load("static/locales", Object.keys(LANGUAGES)),
  ]);
  document.title = server.site_name ?? document.title;
  const state = new State(device, root, words, server);
  listen(state);
  const { code, slot } = state.history.room;
  if (code) await arrive(state, code, slot);
  else (await import("./pages/home.js")).showHome(state);
}

/** @param {State} state */
function listen(state) {
  const { display, words, speaker, presses } = state;
  /** @param {string} types @param {(event: Event) => void} listener */
  function on(types, listener) {
    for (const type of types.split(" ")) addEventListener(type, listener);
  }
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => state.frames.catchUp(), true);
  const shortcuts = new Shortcuts();
  addEventListener("keydown", (event) => shortcuts.press(event));
  addEventListener("click", dropFocus);
  addEventListener("keydown", (event) => pressSeatKey(state, event));
  const gamepads = new Gamepads(state.device.storage, (press) => pressPad(state, press));
  on("gamepadconnected", () => gamepads.watch());
  // Any button's request may be refused.
  addEventListener("unhandledrejection", (event) => {
    if (!(event.reason instanceof Refusal)) return;
    event.preventDefault();
    display.notify(words.explain(event.reason));
  });
  on("resize", () => display.redraw());
  on("languagechange", () => state.followLanguage());
  on("popstate", () => state.history.onBack(() => closeTop(state)));
  const doubleTaps = new DoubleTaps();
  addEventListener("click", (event) => doubleTaps.filter(event), true);
  // Every press shows whether events are stamped on the page's clock.
  on("pointerdown keydown", ({ timeStamp }) => presses.timeOf(timeStamp));
  on("click pointerup keydown", ({ target }) => {
    // If sound came on before the sound button's own click, that click would mute it.
    if (!(target instanceof Element && target.closest(".sound"))) speaker.unlock();
  });
  on("pointerup visibilitychange", ({ type }) => state.joined && state.awake.request(type === "pointerup"));
  on("visibilitychange", () => {
    presses.reset();
    for (const session of state.sessions) session.visibilityChanged();
  });
  on("visibilitychange online pageshow", () => {
    if (!document.hidden) for (const session of state.sessions) session.connection.wake();
  });
}

/** Closes the dialog, the replay or an earlier result, and says whether any was open. @param {State} state */
function closeTop(state) {
  const { display, replay, pastResult } = state;
  const wasOpen = !!(display.dialog || replay || pastResult);
  if (!(display.dialog || replay)) state.pastResult = null;
  if (!display.dialog) state.replay = null;
  display.closeDialog();
  return wasOpen;
}

// In a browser that is too old, floor.js has taken the root away.
const root = document.getElementById("page");
if (root) {
  start(root).catch((error) => {
    console.error(error);
    setTimeout(() => location.reload(), RELOAD_MS);
  });
}
