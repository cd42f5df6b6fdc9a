// The way into a room, and the way back when a room turns someone out.

import { roomUrl } from "../device/history.js";
import { languageChoice } from "../dialogs/menu.js";
import { cover } from "../kit/frames.js";
import { findRoom } from "../net/api.js";
import { savedHostToken, savedToken } from "../net/session.js";
import { icon, logo } from "../ui/art.js";
import { AS_TYPED, button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { showRoom } from "./room.js";

/** @typedef {import("../state.js").State} State @typedef {"phone" | "screen"} Slot */

const MAX_NAME_LENGTH = 24;
const WORTH_ANOTHER_TRY = ["bad_token", "password_required", "wrong_password", "malformed"];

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
export async function arrive(state, typedCode, slot, name = "", wasRefused = false) {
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
  // The host may be expecting this screen, so it tries the door before anyone is asked anything.
  else if (slot === "screen" && !wasRefused) enter(state, room.code, slot, { role: "screen" });
  else if (room.public) enter(state, room.code, slot, {});
  else if (savedHostToken(device, room.code, slot)) showDoor(state, { ...room, has_password: false }, slot);
  // This browser may have a place inside, or be the host's new phone.
  else if (room.locked && slot === "screen") showEnd(state, t("join.locked.screen"), t("retry"));
  else if (room.locked && !name) showDoor(state, room, slot);
  else if (room.has_password || slot === "screen" || !(name || room.generated_names))
    showDoor(state, room, slot);
  else enter(state, room.code, slot, { name });
}

/** @param {State} state @param {string} code @param {Slot} slot
 * @param {Partial<Wire.Join> | null} join @param {Outgoing[]} [opening] Sent once, on getting in. */
export function enter(state, code, slot, join, opening = []) {
  const { t, display, words, device } = state;
  // A double tap on "Join" would otherwise seat the guest twice.
  if (state.joined && state.joined.link !== "ended") return;
  const named = join && { ...join, device: deviceName(device), remote: state.server.afar || undefined };
  showRoom(state, { code, slot, join: named, opening }, (problem) => {
    if (problem.code === "replaced") return showEnd(state, words.explain(problem), t("join.takeBack"));
    if (problem.code === "no_such_room" && state.joined?.expiresAtMs) return showEnd(state, t("expired"));
    // The operator's own words, if any, follow the server's first sentence.
    if (problem.code === "room_closed")
      return showEnd(state, `${words.explain(problem)}${problem.message.replace(/^[^.]*\./, "")}`);
    if (problem.code === "idle") return showEnd(state, words.explain(problem), t("join.again"));
    if (problem.code === "locked")
      return showEnd(state, t(slot === "screen" ? "join.locked.screen" : "join.locked"), t("retry"), [
        slot === "phone" &&
          !!problem.details?.host_away &&
          button(t("reclaim.knock"), () => enter(state, code, slot, { name: join?.name, reclaim: true })),
      ]);
    if (join?.reclaim) return showEnd(state, words.explain(problem), t("retry"));
    if (!WORTH_ANOTHER_TRY.includes(problem.code)) return showEnd(state, words.explain(problem));
    if (problem.code !== "password_required") display.notify(words.explain(problem));
    arrive(state, code, slot, "", problem.code !== "bad_token");
  });
}

/** A random text that this browser keeps, by which a room knows a guest who comes back.
 * @param {State["device"]} device */
function deviceName({ storage, tab }) {
  if (!storage.get("device")) storage.set("device", tab);
  return storage.get("device");
}

/** @param {State} state @param {import("../net/api.js").RoomInfo} room @param {Slot} slot */
function showDoor(state, { code, game, has_password, locked, generated_names }, slot) {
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
        locked && h("p.mark", icon("lock"), t("door.isLocked")),
        form(
          submit,
          slot === "phone" && !generated_names && nameField(state, true, { mount: (input) => input.focus() }),
          has_password &&
            field(t("join.password"), { name: "password", type: "password", required: true, ...AS_TYPED }),
          h("button.button.primary", t("join.play")),
          slot === "phone" && h("button.link", { value: "watch" }, t("join.watch")),
        ),
        slot === "phone" && h("a.link.on-large", { href: roomUrl(code, "screen") }, t("join.screen")),
      ),
      h("footer", languageChoice(state)),
    ),
  );
}

/** @param {State} state @param {string} why @param {string} [retry] The label of a button that tries again.
 * @param {Child} [otherWays] */
function showEnd({ display, t }, why, retry, otherWays) {
  // The same words may have just come as a notice.
  display.notify("");
  display.show(() =>
    h(
      "main.door",
      logo(),
      h(
        "div.panel.stack",
        h("h1.reason", { tabindex: -1, mount: (heading) => heading.focus() }, why),
        retry && button(retry, () => location.reload(), { class: "primary" }),
        otherWays,
        h("a.button", { href: "./", onclick: () => history.replaceState(null, "") }, t("home")),
      ),
    ),
  );
}
