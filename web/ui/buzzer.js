// The buzzer: it fires as the finger lands or the key goes down, with that event's own time.

import { h } from "./dom.js";

const FLASH = [{ transform: "translateY(5px) scale(.97)", filter: "brightness(1.4)" }, {}];

/** @param {{t: Kit["t"], speaker: import("./speaker.js").Speaker,
 *   presses: import("../timing/presses.js").PressClock}} state
 * @param {string} action @param {BuzzerLook} look @param {(action: string, atMs: number) => void} press */
export function buzzer({ t, speaker, presses }, action, { label, key, icon, pressed }, press) {
  /** @param {Event} event @param {number} [stampMs] */
  function fire(event, stampMs = event.timeStamp) {
    press(action, presses.timeOf(stampMs));
    speaker.play("buzz");
    pressed?.();
    /** @type {Element} */ (event.currentTarget).animate(FLASH, 220);
  }
  const refuse = (/** @type {Event} */ event) => event.preventDefault();
  return h(
    "button.buzzer",
    {
      key: action,
      type: "button",
      "data-action": action,
      "data-key": key,
      onpointerdown: (/** @type {PointerEvent} */ event) => event.button === 0 && fire(event),
      onshortcut: (/** @type {CustomEvent<number>} */ event) => fire(event, event.detail),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key !== "Enter") return;
        event.preventDefault();
        if (!event.repeat) fire(event);
      },
      // Assistive technology, and the space bar, click with no pointer.
      onclick: (/** @type {MouseEvent} */ event) => event.detail === 0 && fire(event),
      // iOS zooms on a double tap and magnifies on a long one unless the touch itself is refused.
      ontouchstart: refuse,
      oncontextmenu: refuse,
    },
    icon,
    h("span", label),
    key && h("kbd", { "aria-hidden": true }, key === " " ? t("key.space") : key),
  );
}
