// The room's menu.

import { button, choice, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isCrowded } from "../ui/evening.js";
import { LANGUAGES } from "../ui/words.js";
import { confirmFirst } from "./confirm.js";
import { playlistButton } from "./games.js";
import { openHelp } from "./help.js";
import { openSeats, openSettings } from "./host-only.js";
import { openInvitation, readable } from "./invite.js";
import { controlsButton, seatButton } from "./own-place.js";
import { canReact, openReactions } from "./reactions.js";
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
  display.openDialog(t("menu"), () => {
    const { phase, paused } = state.room;
    return [
      session.may("pause") &&
        button(
          t(paused ? "menu.resume" : "menu.pause"),
          () => sendAndClose({ type: "pause", paused: !paused }),
          {
            icon: paused ? "play" : "pause",
          },
        ),
      session.may("give_seat") && button(t("seats"), () => openSeats(state), { icon: "people" }),
      session.may("door") && [
        button(t("settings"), () => openSettings(state), { icon: "sliders" }),
        button(t("menu.addScreen"), () => addScreen(state), { icon: "tv" }),
      ],
      session.may("end_game") &&
        (phase === "playing" || !!state.room.lesson) &&
        button(t("menu.end"), () => askToEnd(state, sendAndClose), { icon: "close" }),
      playlistButton(state),
      session.may("close_evening") &&
        button(t("finale.open"), () => sendAndClose({ type: "close_evening" }), { icon: "crown" }),
      session.may("reclaim") &&
        !state.room.ask &&
        button(t("reclaim.knock"), () => sendAndClose({ type: "reclaim" }), { icon: "crown" }),
      button(t("menu.invite"), () => openInvitation(state), { icon: "phone" }),
      canReact(state) && button(t("react"), () => openReactions(state), { icon: "smile" }),
      state.game?.help && button(t("help"), () => openHelp(state), { icon: "help" }),
      button(t("sound"), async () => (await import("./sound.js")).openSound(state), { icon: "sound" }),
      session.role === "screen" && fullScreenButton(state),
      // The screen that deals would go on dealing behind a replay.
      state.room.games > Number(phase === "playing") &&
        !(phase === "playing" && state.room.tv === session.you) &&
        button(t("menu.results"), async () => (await import("./results.js")).openResults(state), {
          icon: "play",
        }),
      standingsButton(state),
      controlsButton(state),
      seatButton(state),
      session.role === "player" &&
        session.may("sit") &&
        !isCrowded(state.room) &&
        button(t("join.watch"), () => sendAndClose({ type: "sit", seated: false })),
      session.role !== "screen" &&
        (session.isRemote || (state.room.screens.length > 0 && !state.room.settings.apart)) &&
        toggle(t("menu.remote"), session.isRemote, (remote) => state.send({ type: "set_remote", remote })),
      leaveButton(state),
      languageChoice(state),
    ];
  });
}

/** @param {State} state @param {(message: Outgoing) => void} sendAndClose */
function askToEnd(state, sendAndClose) {
  const { t, display, session } = state;
  display.openDialog(t("menu.end"), () => [
    session.may("wrap_up") &&
      !state.room.wrapping_up && [
        button(t("menu.wrapUp"), () => sendAndClose({ type: "wrap_up" }), { class: "primary" }),
        h("p", t("menu.wrapUp.note")),
        h("hr"),
      ],
    button(t("menu.end.now"), () => sendAndClose({ type: "end_game" }), { class: "hot" }),
    h("p", t("menu.end.warning")),
    button(t("cancel"), () => display.closeDialog()),
  ]);
}

/** @param {State} state */
export function leaveButton(state) {
  function leave() {
    state.session.leave();
    state.history.goHome();
  }
  return button(state.t("menu.leave"), () => confirmFirst(state, "menu.leave", leave), { icon: "leave" });
}

/** @param {State} state */
function addScreen({ t, display, request, room, server, invitation }) {
  const address = readable(server.addresses[invitation.address] ?? location.host);
  const code = room.hide_code ? t("menu.addScreen.code") : room.code;
  request({ type: "door", admit_screen: true }, () =>
    display.openDialog(t("menu.addScreen"), () => [
      h("p", t("menu.addScreen.note", { address, code, link: t("join.screen") })),
      button(t("help.done"), () => display.closeDialog(), { class: "primary" }),
    ]),
  );
}

/* eslint-disable no-restricted-properties, no-restricted-syntax -- an iPhone gets no such button */
/** @param {State} state */
function fullScreenButton({ t, display }) {
  const enter = () => document.documentElement.requestFullscreen().then(() => display.closeDialog());
  return document.fullscreenEnabled && button(t("menu.fullscreen"), enter, { icon: "tv" });
}
/* eslint-enable no-restricted-properties, no-restricted-syntax */

/** @param {State} state */
export const languageChoice = (state) =>
  choice(
    state.t("language"),
    Object.entries(LANGUAGES).map(([lang, name]) => [lang, h("span", { lang }, name)]),
    state.words.language,
    (tag) => {
      state.device.storage.set("language", tag);
      state.display.closeDialog();
      state.followLanguage();
    },
  );
