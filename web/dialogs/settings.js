// The host's dialog for the game, its house rules, its timing and the door.

import { AS_TYPED, button, choice, field, form, severalOf, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { LANGUAGES } from "../ui/words.js";
import { estimate, switchGame } from "./games.js";
import { readmitButtons } from "./seats.js";
import { seatingChoice } from "./turns.js";

/** @typedef {import("../state.js").State} State */

const SMALL_TABLE = 100;
const TIMINGS = ["friendly", "strict", "arrival"];

/** @param {string} name */
const readable = (name) => name.replaceAll("_", " ").replace(/^./, (first) => first.toUpperCase());

/** @param {State} state */
export function openSettings(state) {
  const { t, display } = state;
  display.openDialog(t("settings"), () => [
    state.session.may("configure") && gameSettings(state),
    door(state),
    readmitButtons(state),
  ]);
}

/** @param {State} state */
function gameSettings(state) {
  const { t, words, server, room, info, game, send } = state;
  /** @param {string} name @param {string} key @param {unknown[]} values */
  function setting(name, key, values) {
    const change = (/** @type {unknown} */ value) => send({ type: "configure", settings: { [name]: value } });
    const label = words.optional(key) ?? readable(name);
    if (values.length > 1 && values.every((value) => typeof value === "boolean")) {
      return toggle(label, room.settings[name] === true, change);
    }
    /** @param {unknown} value */
    const option = (value) =>
      words.optional(`${key}.${value}`) ?? (value === null ? t("settings.none") : readable(String(value)));
    const current = room.settings[name];
    if (Array.isArray(current))
      return severalOf(
        label,
        values.map((value) => [value, option(value)]),
        current,
        change,
      );
    return choice(
      label,
      values.map((value) => [value, option(value)]),
      room.settings[name] ?? null,
      change,
    );
  }
  return [
    choice(
      t("settings.game"),
      server.games.map(({ name, title }) => [name, title]),
      room.game,
      (name) => switchGame(state, name, () => openSettings(state)),
    ),
    Object.entries(game?.settings ?? info.settings)
      .filter(([name]) => !(room.settings.apart && name in info.when_apart))
      .filter(([name]) => !(room.pack && game?.withoutPack?.includes(name)))
      .map(([name, values]) => setting(name, `${room.game}.${name}`, values)),
    // A game that seats a hall needs no turns, unless they have been chosen for another game.
    (info.max_players <= SMALL_TABLE || ["rotate", "cup"].includes(`${room.settings.seating}`)) &&
      seatingChoice(state, () => openSettings(state)),
    (info.decks || info.bots) &&
      choice(
        t("deck.language"),
        Object.entries(LANGUAGES).map(([lang, name]) => [lang, h("span", { lang }, name)]),
        room.settings.language ?? "en",
        (language) => send({ type: "configure", settings: { language } }),
      ),
    info.races && [
      setting("timing", "timing", TIMINGS),
      h("p.soft", t(`timing.${room.settings.timing}.note`)),
    ],
    toggle(t("settings.apart"), !!room.settings.apart, (apart) =>
      send({ type: "configure", settings: { apart } }),
    ),
    toggle(t("settings.generatedNames"), !!room.settings.generated_names, (generated_names) =>
      send({ type: "configure", settings: { generated_names } }),
    ),
    toggle(t("settings.lesson"), !!room.settings.lesson, (lesson) =>
      send({ type: "configure", settings: { lesson } }),
    ),
    room.screens.length > 0 &&
      toggle(t("settings.phoneHost"), !!room.settings.phone_host, (isOn) =>
        send({ type: "configure", settings: { phone_host: isOn && "ask" } }),
      ),
    h("p.soft", estimate(state)),
    h("hr"),
  ];
}

/** @param {State} state */
const door = ({ t, room, send }) => [
  toggle(t("door.locked"), room.locked, (locked) => send({ type: "door", locked })),
  toggle(t("door.hideCode"), room.hide_code, (hide_code) => send({ type: "door", hide_code })),
  toggle(t("door.reactions"), room.reactions !== false, (reactions) => send({ type: "door", reactions })),
  room.has_password
    ? button(t("door.clear"), () => send({ type: "door", password: "" }), { icon: "lock" })
    : form(
        ({ password }) => send({ type: "door", password }),
        field(t("join.password"), {
          name: "password",
          type: room.hide_code ? "password" : "text",
          required: true,
          maxlength: 128,
          ...AS_TYPED,
        }),
        h("button.button", t("door.set")),
      ),
];
