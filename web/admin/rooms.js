// The list of rooms, a look into one, and closing it.

import { Refusal } from "../net/api.js";
import { AS_TYPED, button, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { call } from "./api.js";
import { askToBan } from "./bans.js";
import { badge, confirm, MAX_TEXT_LENGTH, table } from "./parts.js";
import { PAGE_ROOMS } from "./state.js";

/** @typedef {import("./state.js").ConsoleState} ConsoleState */

/** @param {ConsoleState} state */
export function roomsPanel(state) {
  const { list, prefix, offset } = state;
  /** @param {Event} event */
  const oninput = ({ target }) => state.showRooms(/** @type {HTMLInputElement} */ (target).value.trim(), 0);
  const turn = (/** @type {number} */ by) => () => state.showRooms(prefix, offset + by * PAGE_ROOMS);
  return h(
    "section.panel.stack.rooms",
    h("h2", "Rooms"),
    field("Find a code", { type: "search", maxlength: 1000, oninput, ...AS_TYPED }),
    list.rooms.length
      ? table(
          "Rooms",
          ["Code", "Game", "Phase", "Players", "Watching", "Node", ""],
          list.rooms.map((room) => [room.code, roomCells(state, room)]),
        )
      : h("p.soft", prefix ? "No code begins like that." : "There are no rooms."),
    list.total > PAGE_ROOMS &&
      h(
        "div.pager",
        button("Previous", turn(-1), { disabled: !offset }),
        h("p.soft", `${offset + 1} to ${offset + list.rooms.length} of ${list.total}`),
        button("Next", turn(1), { disabled: offset + PAGE_ROOMS >= list.total }),
      ),
  );
}

/** @param {ConsoleState} state @param {import("./api.js").RoomSummary} room */
const roomCells = (state, { code, game, phase, paused, players, bots, watchers, node }) => [
  h("button.link.code", { type: "button", onclick: () => lookInto(state, code) }, code),
  game,
  [badge(phase), paused && h("span.soft", ` paused: ${paused}`)],
  [players, bots > 0 && h("span.soft", ` (bots: ${bots})`)],
  watchers,
  node ?? h("span.soft", "asleep"),
  button("Close", () => askToClose(state, code), { "aria-label": `Close room ${code}` }),
];

/** Each look is logged, so it is taken once and not kept up to date.
 * @param {ConsoleState} state @param {string} code */
async function lookInto(state, code) {
  try {
    /** @type {import("./api.js").RoomDetails} */
    const room = await call(state.key, "GET", `rooms/${code}`);
    state.display.openDialog(`Room ${code}`, () => details(state, room));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    state.display.notify(error.message);
  }
}

/** @param {ConsoleState} state @param {import("./api.js").RoomDetails} room */
function details(state, { code, game, phase, games, locked, has_password, settings, members }) {
  const facts = [
    game,
    phase,
    `games started: ${games}`,
    locked && "locked",
    has_password && "has a password",
  ];
  const chosen = Object.entries(settings).map(([name, value]) => `${name}: ${value}`);
  return h(
    "div.stack",
    h("p", facts.filter(Boolean).join(" · ")),
    h("p.soft", chosen.join(" · ")),
    members.length
      ? table(
          "Guests",
          ["Guest", "Address", ""],
          members.map((guest) => [guest.id, guestCells(state, guest)]),
        )
      : h("p.soft", "Nobody has joined."),
    h(
      "div.row",
      button("Look again", () => lookInto(state, code)),
      button("Close this room", () => askToClose(state, code), { class: "hot" }),
    ),
  );
}

/** @param {ConsoleState} state @param {import("./api.js").Guest} guest */
const guestCells = (state, { name, role, bot, host, address }) => [
  [h("bdi", name), h("span.soft", bot ? "bot" : role, host && ", host")],
  address ?? (!bot && h("span.soft", "away")),
  address && button("Ban", () => askToBan(state, address), { "aria-label": `Ban ${name}` }),
];

/** @param {ConsoleState} state @param {string} code */
function askToClose(state, code) {
  const consequence = [
    h("p", "Its guests are sent out, and the room is deleted with its replays and decks."),
    field("What to tell them (optional)", { name: "reason", maxlength: MAX_TEXT_LENGTH }),
  ];
  confirm(state, "Delete", `room ${code}`, consequence, ({ reason }) =>
    state.act(`Room ${code} is closed.`, "DELETE", `rooms/${code}?${new URLSearchParams({ reason })}`),
  );
}
