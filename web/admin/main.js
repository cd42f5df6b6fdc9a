// The operator's console: asks for the key, and then shows the server as it is.

import { logo } from "../ui/art.js";
import { button, field, form } from "../ui/controls.js";
import { Display } from "../ui/display.js";
import { h } from "../ui/dom.js";
import { bansPanel } from "./bans.js";
import { nodesPanel } from "./nodes.js";
import { MAX_TEXT_LENGTH } from "./parts.js";
import { roomsPanel } from "./rooms.js";
import { ConsoleState } from "./state.js";

const REFRESH_MS = 2000;
/** The words that the display itself asks for. @type {Record<string, string>} */
const WORDS = { close: "Dismiss", fault: "This could not be shown." };

/** @param {ConsoleState} state */
const signIn = (state) =>
  h(
    "main.sign-in.panel.stack",
    h("h1", logo(), " console"),
    form(
      ({ key }) => state.useKey(key.trim()),
      field("Admin key", {
        name: "key",
        type: "password",
        required: true,
        autocomplete: "current-password",
        mount: (input) => input.focus(),
      }),
      h("button.button.primary", "Open"),
    ),
    trouble(state),
  );

/** @param {ConsoleState} state */
const trouble = (state) => state.trouble && h("p.warning", { role: "status" }, state.trouble);

/** @param {ConsoleState} state @param {import("./api.js").Nodes} cluster */
function overview(state, cluster) {
  const { nodes } = cluster;
  /** @type {[string, number][]} */
  const totals = [
    ["Sockets", nodes.reduce((sum, node) => sum + node.connections, 0)],
    ["Rooms awake", nodes.reduce((sum, node) => sum + node.rooms, 0)],
    [state.prefix ? "Rooms found" : "Rooms stored", state.list.total],
    ["Nodes", nodes.length],
  ];
  return h(
    "main.console",
    h(
      "header",
      h("h1", logo(), " console"),
      button("Sign out", () => state.useKey("")),
    ),
    trouble(state),
    h(
      "ul.totals",
      totals.map(([label, n]) => h("li.panel", h("b", n.toLocaleString("en")), h("span.soft", label))),
    ),
    roomsPanel(state),
    nodesPanel(state, cluster),
    announcePanel(state),
    bansPanel(state),
  );
}

/** @param {ConsoleState} state */
function announcePanel(state) {
  /** @param {Record<string, string>} values */
  async function announce({ message }) {
    if (await state.act("Announced.", "POST", "announcements", { message }))
      /** @type {HTMLFormElement | null} */ (document.querySelector(".announce form"))?.reset();
  }
  const text = field("Tell everyone who is in a room", {
    name: "message",
    required: true,
    maxlength: MAX_TEXT_LENGTH,
  });
  return h(
    "section.panel.stack.announce",
    h("h2", "Announce"),
    form(announce, h("div.row", text, h("button.button.primary", "Announce"))),
  );
}

/** @param {ConsoleState} state */
async function keepFresh(state) {
  if (!document.hidden) await state.refresh();
  setTimeout(() => keepFresh(state), REFRESH_MS);
}

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
const state = new ConsoleState(
  new Display(
    root,
    (key) => WORDS[key],
    () => {},
  ),
);
state.display.show(() => (state.cluster ? overview(state, state.cluster) : signIn(state)));
keepFresh(state);
