// The way into a room, and the way back when a room turns someone out.

import { languageChoice } from "../dialogs/menu.js";
import { cover } from "../kit/frames.js";
import { findRoom } from "../net/api.js";
import { savedToken } from "../net/session.js";
import { logo } from "../ui/art.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { showRoom } from "./room.js";

/** @typedef {import("../state.js").State} State @typedef {"phone" | "screen"} Slot */

const MAX_NAME_LENGTH = 24;
const WORTH_ANOTHER_TRY = ["bad_token", "password_required", "wrong_password", "malformed"];

/** @param {string} code @param {string} slot */
export const roomUrl = (code, slot) => `?room=${code}${slot === "screen" ? "&screen" : ""}`;

/** @param {State} state @param {boolean} required @param {Props} [props] */
export const nameField = ({ device, t }, required, props) =>
  field(t("join.name"), {
    name: "name",
    required,
    maxlength: MAX_NAME_LENGTH,
    value: device.storage.get("name"),
    autocomplete: "nickname",
    enterkeyhint: "go",
    onchange: (/** @type {Event} */ { target }) =>
      device.storage.set("name", /** @type {HTMLInputElement} */ (target).value),
    ...props,
  });

/** Goes straight in if this browser has a seat or nothing is left to ask.
 * @param {State} state @param {string} typedCode @param {Slot} slot */
export async function arrive(state, typedCode, slot, name = "") {
  const { t, words, device } = state;
  let room;
  try {
    room = await findRoom(typedCode);
  } catch (error) {
    const refusal = /** @type {import("../net/api.js").Refusal} */ (error);
    if (refusal.code === "no_such_room" || refusal.code === "not_found")
      return showEnd(state, words.explain(refusal));
    if (savedToken(device, typedCode, slot)) return enter(state, typedCode, slot, null);
    return showEnd(state, words.explain(refusal), t("retry"));
  }
  if (savedToken(device, room.code, slot)) enter(state, room.code, slot, null);
  else if (room.has_password || (slot === "phone" && !name)) showDoor(state, room, slot);
  else enter(state, room.code, slot, slot === "screen" ? { role: "screen" } : { name });
}

/** @param {State} state @param {string} code @param {Slot} slot
 * @param {Partial<Wire.Join> | null} join @param {Outgoing[]} [opening] Sent once, on getting in. */
export function enter(state, code, slot, join, opening = []) {
  const { t, display, words, device } = state;
  // A double tap on "Join" would otherwise seat the guest twice.
  if (state.joined && state.joined.link !== "ended") return;
  device.storage.set("last-room", `${code}:${slot}`);
  showRoom(state, { code, slot, join, opening }, (problem) => {
    if (problem.code === "replaced") return showEnd(state, words.explain(problem), t("join.takeBack"));
    if (!WORTH_ANOTHER_TRY.includes(problem.code)) return showEnd(state, words.explain(problem));
    display.notify(words.explain(problem));
    arrive(state, code, slot);
  });
}

/** @param {State} state @param {import("../net/api.js").RoomInfo} room @param {Slot} slot */
function showDoor(state, { code, game, has_password }, slot) {
  const { t, display } = state;
  /** @param {Record<string, string>} values */
  function submit({ name, password, choice }) {
    display.notify("");
    const role = slot === "screen" ? slot : choice === "watch" ? "spectator" : "player";
    enter(state, code, slot, { name, password, role });
  }
  display.show(() =>
    h(
      "main.door",
      logo(),
      h(
        "div.panel",
        cover(state, game),
        h("h1", state.server.games.find(({ name }) => name === game)?.title, " ", h("span.code", code)),
        form(
          submit,
          slot === "phone" && nameField(state, true, { mount: (input) => input.focus() }),
          has_password && field(t("join.password"), { name: "password", type: "password", required: true }),
          h("button.button.primary", t("join.play")),
          slot === "phone" && h("button.link", { value: "watch" }, t("join.watch")),
        ),
      ),
      h("footer", languageChoice(state)),
    ),
  );
}

/** @param {State} state @param {string} why @param {string} [retry] The label of a button that tries again. */
function showEnd({ display, t }, why, retry) {
  display.show(() =>
    h(
      "main.door",
      logo(),
      h(
        "div.panel.stack",
        h("h1.reason", { tabindex: -1, mount: (heading) => heading.focus() }, why),
        retry && button(retry, () => location.reload(), { class: "primary" }),
        h("a.button", { href: "./" }, t("home")),
      ),
    ),
  );
}
