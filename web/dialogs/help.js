// How to play, in the game's own pictures.

import { scopeOf } from "../kit/frames.js";
import { stillKit } from "../kit/table.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

/** @param {State} state */
export const rules = ({ t, room, game }) =>
  h(
    "ol.help",
    { class: scopeOf(room.game) },
    game
      ?.help?.(stillKit(t))
      .map(({ picture, text }) => h("li", h("div.help-picture", picture), h("p", text))),
  );

/** Bots wait while the only person at the table reads. @param {State} state */
export function openHelp(state) {
  const { t, display, room, session } = state;
  const waits = session.isAlone && session.may("pause") && room.phase === "playing" && !room.paused;
  const resume = () => state.room.paused === "host" && session.send({ type: "pause", paused: false });
  display.openDialog(
    t("help"),
    () => [rules(state), button(t("help.done"), () => display.closeDialog(), { class: "primary" })],
    waits ? resume : undefined,
  );
  if (waits) session.send({ type: "pause", paused: true });
}
