// The host's dialog for the game, its house rules, its timing and the door.

import { button, choice, field, form, toggle } from "./controls.js";
import { h } from "./dom.js";
import { hasText, t } from "./i18n.js";
import { openDialog } from "./page.js";

/** @typedef {import("./room.js").Party} Party */

const TIMINGS = ["friendly", "strict", "arrival"];

/** @param {Party} party */
export function openSettings(party) {
  openDialog(t("settings"), () => [party.room.phase !== "playing" && gameSettings(party), door(party)]);
}

/** @param {Party} party */
function gameSettings({ server, room, info, game, send }) {
  /** @param {string} name @param {string} key @param {unknown[]} values */
  function setting(name, key, values) {
    const change = (/** @type {unknown} */ value) => send({ type: "configure", settings: { [name]: value } });
    const label = hasText(key) ? t(key) : name;
    if (typeof values[0] === "boolean") return toggle(label, room.settings[name] === true, change);
    return choice(
      label,
      values.map((value) => [value, hasText(`${key}.${value}`) ? t(`${key}.${value}`) : String(value)]),
      room.settings[name] ?? null,
      change,
    );
  }
  return [
    choice(
      t("settings.game"),
      server.games.map(({ name, title }) => [name, title]),
      room.game,
      (name) => send({ type: "configure", game: name }),
    ),
    Object.entries(game?.settings ?? {}).map(([name, values]) =>
      setting(name, `${room.game}.${name}`, values),
    ),
    info.races && [
      setting("timing", "timing", TIMINGS),
      h("p.soft", t(`timing.${room.settings.timing}.note`)),
    ],
    h("p.soft", t("lobby.minutes", { n: room.minutes })),
    h("hr"),
  ];
}

/** @param {Party} party */
const door = ({ room, send }) => [
  toggle(t("door.locked"), room.locked, (locked) => send({ type: "door", locked })),
  toggle(t("door.hideCode"), room.hide_code, (hide_code) => send({ type: "door", hide_code })),
  room.has_password
    ? button(t("door.clear"), () => send({ type: "door", password: "" }), { icon: "lock" })
    : form(
        ({ password }) => send({ type: "door", password }),
        field(t("join.password"), {
          name: "password",
          required: true,
          maxlength: 128,
          autocapitalize: "none",
        }),
        h("button.button", t("door.set")),
      ),
];
