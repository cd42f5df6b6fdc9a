// The way into a room, and the way back when a room turns someone out.

import { findRoom } from "./api.js";
import { logo } from "./art.js";
import { button, field, form } from "./controls.js";
import { h } from "./dom.js";
import { cover } from "./games.js";
import { explain, t } from "./i18n.js";
import { notify, show } from "./page.js";
import { showRoom } from "./room.js";
import { savedToken } from "./session.js";
import { store, stored } from "./storage.js";

/** @typedef {import("./api.js").ServerInfo} ServerInfo @typedef {"phone" | "screen"} Slot */

const MAX_NAME_LENGTH = 24;
const WORTH_ANOTHER_TRY = ["bad_token", "password_required", "wrong_password", "malformed"];

/** @param {string} code @param {string} slot */
export const roomUrl = (code, slot) => `?room=${code}${slot === "screen" ? "&screen" : ""}`;

/** @param {boolean} required @param {Props} [props] */
export const nameField = (required, props) =>
  field(t("join.name"), {
    name: "name",
    required,
    maxlength: MAX_NAME_LENGTH,
    value: stored("name"),
    autocomplete: "nickname",
    enterkeyhint: "go",
    onchange: (/** @type {Event} */ { target }) =>
      store("name", /** @type {HTMLInputElement} */ (target).value),
    ...props,
  });

/** Goes straight in if this browser has a seat or nothing is left to ask.
 * @param {ServerInfo} server @param {string} typedCode @param {Slot} slot */
export async function arrive(server, typedCode, slot, name = "") {
  let room;
  try {
    room = await findRoom(typedCode);
  } catch (error) {
    const refusal = /** @type {import("./api.js").Refusal} */ (error);
    if (refusal.code === "no_such_room" || refusal.code === "not_found") return showEnd(refusal.message);
    if (savedToken(typedCode, slot)) return enter(server, typedCode, slot, null);
    return showEnd(refusal.message, t("retry"));
  }
  if (savedToken(room.code, slot)) enter(server, room.code, slot, null);
  else if (room.has_password || (slot === "phone" && !name)) showDoor(server, room, slot);
  else enter(server, room.code, slot, slot === "screen" ? { role: "screen" } : { name });
}

/** @param {ServerInfo} server @param {string} code @param {Slot} slot
 * @param {Partial<Wire.Join> | null} join @param {Outgoing[]} [opening] Sent once, on getting in. */
export function enter(server, code, slot, join, opening = []) {
  store("last-room", `${code}:${slot}`);
  showRoom({ server, code, slot, join, opening }, (problem) => {
    if (problem.code === "replaced") return showEnd(explain(problem), t("join.takeBack"));
    if (!WORTH_ANOTHER_TRY.includes(problem.code)) return showEnd(explain(problem));
    notify(problem.code === "malformed" ? t("join.badName") : explain(problem));
    arrive(server, code, slot);
  });
}

/** @param {ServerInfo} server @param {import("./api.js").RoomInfo} room @param {Slot} slot */
function showDoor(server, { code, game, has_password }, slot) {
  /** @param {Record<string, string>} values */
  function submit({ name, password, choice }) {
    notify("");
    const role = slot === "screen" ? slot : choice === "watch" ? "spectator" : "player";
    enter(server, code, slot, { name, password, role });
  }
  show(() =>
    h(
      "main.door",
      logo(),
      h(
        "div.panel",
        cover(game),
        h("h1", server.games.find(({ name }) => name === game)?.title, " ", h("span.code", code)),
        form(
          submit,
          slot === "phone" && nameField(true, { mount: (input) => input.focus() }),
          has_password && field(t("join.password"), { name: "password", type: "password", required: true }),
          h("button.button.primary", t("join.play")),
          slot === "phone" && h("button.link", { value: "watch" }, t("join.watch")),
        ),
      ),
    ),
  );
}

/** @param {string} why @param {string} [retry] The label of a button that tries again. */
function showEnd(why, retry) {
  show(() =>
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
