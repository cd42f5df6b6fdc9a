// Asks before something that cannot be taken back.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {import("../state.js").State} state @param {string} key Of its label, and with `.warning` of its text.
 * @param {() => void} action @param {() => void} [cancel] */
export function confirmFirst({ display, t }, key, action, cancel = () => display.closeDialog()) {
  display.openDialog(t(key), () => [
    h("p", t(`${key}.warning`)),
    button(t(key), action, { class: "hot" }),
    button(t("cancel"), cancel),
  ]);
}
