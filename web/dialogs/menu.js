// The room's menu.

import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isCrowded } from "../ui/evening.js";
import { LANGUAGES } from "../ui/words.js";
import { openHelp } from "./help.js";
import { invitation, readable } from "./invite.js";
import { canReact, openReactions } from "./reactions.js";
import { endedGames, openReplays } from "./replays.js";
import { controlsButton, openSeats, seatButton } from "./seats.js";
import { openSettings } from "./settings.js";
import { standingsButton } from "./turns.js";

/** @typedef {import("../state.js").State} State */

/** @param {State} state */
export function openMenu(state) {
  const { t, display, session } = state;
  /** @param {Outgoing} message */
  function sendAndClose(message) {
    state.send(message);
    display.closeDialog();
  }
  const end = () => sendAndClose({ type: "end_game" });
  function leave() {
    session.leave();
    location.assign("./");
  }
  display.openDialog(t("menu"), () => {
    const { phase, paused } = state.room;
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
        button(t("seats"), () => openSeats(state), { icon: "people" }),
        button(t("settings"), () => openSettings(state), { icon: "sliders" }),
        button(t("menu.addScreen"), () => addScreen(state), { icon: "tv" }),
        (phase === "playing" || !!state.room.lesson) &&
          button(t("menu.end"), () => confirmFirst(state, "menu.end", end), { icon: "close" }),
      ],
      button(t("menu.invite"), () => display.openDialog(t("menu.invite"), () => invitation(state, true)), {
        icon: "phone",
      }),
      canReact(state) && button(t("react"), () => openReactions(state), { icon: "smile" }),
      state.game?.help && button(t("help"), () => openHelp(state), { icon: "help" }),
      session.role === "screen" && fullScreenButton(state),
      endedGames(state.room) > 0 && button(t("menu.replays"), () => openReplays(state), { icon: "play" }),
      standingsButton(state),
      controlsButton(state),
      seatButton(state),
      session.role === "player" &&
        phase !== "playing" &&
        !isCrowded(state.room) &&
        button(t("join.watch"), () => sendAndClose({ type: "sit", seated: false })),
      button(t("menu.leave"), () => confirmFirst(state, "menu.leave", leave), { icon: "leave" }),
      languageChoice(state),
    ];
  });
}

/** @param {State} state */
function addScreen({ t, display, send, room, server, invitation }) {
  const address = readable(server.addresses[invitation.address] ?? location.host);
  send({ type: "door", admit_screen: true });
  display.openDialog(t("menu.addScreen"), () => [
    h("p", t("menu.addScreen.note", { address, code: room.code, link: t("join.screen") })),
    button(t("help.done"), () => display.closeDialog(), { class: "primary" }),
  ]);
}

/* eslint-disable no-restricted-properties, no-restricted-syntax -- an iPhone gets no such button */
/** @param {State} state */
function fullScreenButton({ t, display }) {
  const enter = () => document.documentElement.requestFullscreen().then(() => display.closeDialog());
  return document.fullscreenEnabled && button(t("menu.fullscreen"), enter, { icon: "tv" });
}
/* eslint-enable no-restricted-properties, no-restricted-syntax */

/** @param {State} state @param {string} key @param {() => void} action */
function confirmFirst({ display, t }, key, action) {
  display.openDialog(t(key), () => [
    h("p", t(`${key}.warning`)),
    button(t(key), action, { class: "hot" }),
    button(t("cancel"), () => display.closeDialog()),
  ]);
}

/** @param {State} state */
export const languageChoice = ({ words, device, t }) =>
  choice(
    t("language"),
    Object.entries(LANGUAGES).map(([lang, name]) => [lang, h("span", { lang }, name)]),
    words.language,
    (tag) => {
      device.storage.set("language", tag);
      location.reload();
    },
  );
