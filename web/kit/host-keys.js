// The one keymap of whoever runs a game. A key means the same in every game.

import { h } from "../ui/dom.js";

/** Each intent's `KeyboardEvent.key`, and what its cap shows. @type {Record<HostIntent, string[]>} */
const KEYS = {
  next: [" "],
  skip: ["arrowright", "→"],
  undo: ["arrowleft", "←"],
  right: ["arrowup", "↑"],
  wrong: ["arrowdown", "↓"],
  more: ["+"],
  less: ["-", "−"],
  timer: ["t"],
  scores: ["s"],
  finish: ["f"],
  cancel: ["escape", "esc"],
};
// A bounce of one of these would act on whatever the first press brought up.
const ONCE = ["skip", "undo", "wrong"];

/** @param {Kit["t"]} t @param {HostIntent} intent @param {Child} label @param {() => void} press
 * @param {Props} [props] */
export function hostButton(t, intent, label, press, props = {}) {
  const [key, cap = key === " " ? t("key.space") : key] = KEYS[intent];
  return h(
    "button.button.host-button",
    {
      key: intent,
      type: "button",
      "data-key": key,
      "data-once": ONCE.includes(intent),
      onclick: () => press(),
      onshortcut: () => props.disabled || press(),
      ...props,
    },
    h("span", label),
    h("kbd", { "aria-hidden": true }, cap),
  );
}
