// What the console's panels share.

import { form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

export const MAX_TEXT_LENGTH = 280;

/** @param {string} label @param {string[]} heads @param {[string, Child[]][]} rows Each is a key and cells. */
export const table = (label, heads, rows) =>
  h(
    "div.scroller",
    { tabindex: 0, role: "group", "aria-label": label },
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          heads.map((head) => (head ? h("th", head) : h("td"))),
        ),
      ),
      h(
        "tbody",
        rows.map(([key, cells]) =>
          h(
            "tr",
            { key },
            cells.map((cell) => h("td", cell)),
          ),
        ),
      ),
    ),
  );

/** @param {string} state */
export const badge = (state) => h("span.badge", { "data-state": state }, state.replace("_", " "));

/** Asks before something that guests will notice.
 * @param {import("./state.js").ConsoleState} state @param {string} verb @param {string} subject
 * @param {Child} consequence @param {(values: Record<string, string>) => unknown} go */
export function confirm({ display }, verb, subject, consequence, go) {
  display.openDialog(`${verb} ${subject}?`, () => form(go, consequence, h("button.button.hot", verb)));
}
