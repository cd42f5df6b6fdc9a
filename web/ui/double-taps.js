// A double tap is one action, even when the first tap has put another button under the finger.

const DOUBLE_TAP_MS = 450;
const FINGER_PX = 40;

export class DoubleTaps {
  constructor() {
    /** @type {{atMs: number, x: number, y: number, control?: Element}} */
    this.last = { atMs: -Infinity, x: 0, y: 0 };
  }

  /** Swallows a click that repeats the last one. A buzzer, or a button with `data-repeats`, takes every click.
   * @param {MouseEvent} event */
  filter(event) {
    const { target, timeStamp: atMs, clientX: x, clientY: y, isTrusted } = event;
    const control =
      target instanceof Element && target.closest("button, a, summary, [type=checkbox], label, dialog");
    // A label passes its click on to its input, where it is counted.
    if (!isTrusted || !control || control.matches("label, .buzzer")) return;
    const { last } = this;
    const isMeant = control === last.control && control.matches("[data-repeats]");
    if (
      !isMeant &&
      Math.abs(atMs - last.atMs) < DOUBLE_TAP_MS &&
      Math.hypot(x - last.x, y - last.y) < FINGER_PX
    ) {
      event.preventDefault();
      event.stopPropagation();
    } else this.last = { atMs, x, y, control };
  }
}
