// Presses of gamepad buttons. A browser sends no event for them, so they are polled while a pad is there.

const POLL_MS = 4;

/** @typedef {{pad: number, button: number, isStandard: boolean, atMs: number}} PadPress */

export class Gamepads {
  /** @param {(press: PadPress) => void} pressed */
  constructor(pressed) {
    this.pressed = pressed;
    /** Which buttons were down at the last look, by pad. @type {Map<number, boolean[]>} */
    this.down = new Map();
    this.polledAtMs = 0;
    this.timer = 0;
  }

  /** Call it when a pad is connected. It stops by itself when the last one has gone. */
  watch() {
    this.timer ||= setInterval(() => this.poll(), POLL_MS);
  }

  poll() {
    const nowMs = performance.now();
    const pads = [...navigator.getGamepads()].flatMap((pad) => pad ?? []);
    for (const { index, buttons, mapping, timestamp } of pads) {
      const before = this.down.get(index) ?? [];
      const down = buttons.map(({ pressed }) => pressed);
      this.down.set(index, down);
      // The pad's own stamp parts two presses that one look finds, as when the page was busy.
      const atMs = timestamp > this.polledAtMs - POLL_MS && timestamp <= nowMs ? timestamp : nowMs;
      for (const [button, isDown] of down.entries())
        if (isDown && !before[button])
          this.pressed({ pad: index, button, isStandard: mapping === "standard", atMs });
    }
    this.polledAtMs = nowMs;
    if (pads.length) return;
    clearInterval(this.timer);
    this.timer = 0;
  }
}
