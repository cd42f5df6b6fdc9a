// The room's menu, and the how-to-play that opens from it.

import { button, choice } from "./controls.js";
import { h } from "./dom.js";
import { kit } from "./games.js";
import { LANGUAGES, language, t } from "./i18n.js";
import { invitation } from "./invite.js";
import { seatButton } from "./lobby.js";
import { closeDialog, openDialog } from "./page.js";
import { openSeats } from "./seats.js";
import { openSettings } from "./settings.js";
import { store } from "./storage.js";

/** @typedef {import("./room.js").Party} Party */

/** @param {Party} party */
export function openMenu(party) {
  const { session } = party;
  /** @param {Outgoing} message */
  function sendAndClose(message) {
    party.send(message);
    closeDialog();
  }
  function leave() {
    session.leave();
    location.assign("./");
  }
  openDialog(t("menu"), () => {
    const { phase, paused } = party.room;
    return [
      session.isHost && [
        phase === "playing" &&
          button(
            t(paused ? "menu.resume" : "menu.pause"),
            () => sendAndClose({ type: "pause", paused: !paused }),
            {
              icon: paused ? "play" : "pause",
            },
          ),
        button(t("seats"), () => openSeats(party), { icon: "people" }),
        button(t("settings"), () => openSettings(party), { icon: "sliders" }),
        phase === "playing" &&
          button(t("menu.end"), () => confirmFirst("menu.end", () => sendAndClose({ type: "end_game" })), {
            icon: "close",
          }),
      ],
      button(t("menu.invite"), () => openDialog(t("menu.invite"), () => invitation(party, true)), {
        icon: "phone",
      }),
      party.game?.help && button(t("help"), () => openHelp(party), { icon: "help" }),
      session.role === "screen" &&
        document.fullscreenEnabled &&
        button(t("menu.fullscreen"), () => document.documentElement.requestFullscreen().then(closeDialog), {
          icon: "tv",
        }),
      seatButton(party),
      session.role === "player" &&
        phase !== "playing" &&
        button(t("join.watch"), () => sendAndClose({ type: "sit", seated: false })),
      button(t("menu.leave"), () => confirmFirst("menu.leave", leave), { icon: "leave" }),
      languageChoice(),
    ];
  });
}

/** @param {string} key @param {() => void} action */
function confirmFirst(key, action) {
  openDialog(t(key), () => [
    h("p", t(`${key}.warning`)),
    button(t(key), action, { class: "hot" }),
    button(t("cancel"), closeDialog),
  ]);
}

export const languageChoice = () =>
  choice(
    t("language"),
    Object.entries(LANGUAGES).map(([lang, name]) => [lang, h("span", { lang }, name)]),
    language,
    (tag) => {
      store("language", tag);
      location.reload();
    },
  );

/** @param {Party} party */
export function openHelp(party) {
  openDialog(t("help"), () => [
    h(
      "ol.help",
      party.game
        ?.help?.(kit)
        .map(({ picture, text }) => h("li", h("div.help-picture", picture), h("p", text))),
    ),
    button(t("help.done"), closeDialog, { class: "primary" }),
  ]);
}
