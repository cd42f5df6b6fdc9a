// How to play, in the game's own pictures.

import { scopeOf } from "../kit/frames.js";
import { stillKit } from "../kit/table.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {import("../state.js").State} state */
export function openHelp(state) {
  const { t, display } = state;
  display.openDialog(t("help"), () => [
    h(
      "ol.help",
      { class: scopeOf(state.room.game) },
      state.game
        ?.help?.(stillKit(t))
        .map(({ picture, text }) => h("li", h("div.help-picture", picture), h("p", text))),
    ),
    button(t("help.done"), () => display.closeDialog(), { class: "primary" }),
  ]);
}
