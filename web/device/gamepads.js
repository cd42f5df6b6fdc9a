// Presses of gamepad buttons. A browser sends no event for them, so they are polled while a pad is there.

const POLL_MS = 4;

/** @typedef {{pad: number, button: number, isStandard: boolean, atMs: number}} PadPress */

export class Gamepads {
  /** @param {import("./storage.js").LocalStore} storage @param {(press: PadPress) => void} pressed */
  constructor(storage, pressed) {
    this.storage = storage;
    this.pressed = pressed;
    /** The pads of the last look, by the browser's index. @type {Map<number, {id: string, pad: number, down: boolean[]}>} */
    this.present = new Map();
    this.polledAtMs = 0;
    this.timer = 0;
  }

  /** Call it when a pad is connected. It stops by itself when the last one has gone. */
  watch() {
    this.timer ||= setInterval(() => this.poll(), POLL_MS);
  }

  /** A browser gives a freed index to whichever pad comes next, so a pad is known by its model instead.
   * It takes the first number of that model that is not in use, also after a reload. @param {string} id */
  numberFor(id) {
    const models = this.storage.get("gamepads")?.split("\n") ?? [];
    const taken = [...this.present.values()].map(({ pad }) => pad);
    const known = models.findIndex((model, pad) => model === id && !taken.includes(pad));
    if (known < 0) this.storage.set("gamepads", [...models, id].join("\n"));
    return known < 0 ? models.length : known;
  }

  poll() {
    const nowMs = performance.now();
    const pads = [...navigator.getGamepads()].flatMap((pad) => pad ?? []);
    for (const [index, { id }] of this.present)
      if (!pads.some((each) => each.index === index && each.id === id)) this.present.delete(index);
    for (const { index, id, buttons, mapping, timestamp } of pads) {
      const { pad, down: before } = this.present.get(index) ?? { pad: this.numberFor(id), down: [] };
      const down = buttons.map(({ pressed }) => pressed);
      this.present.set(index, { id, pad, down });
      // The pad's own stamp parts two presses that one look finds, as when the page was busy.
      const atMs = timestamp > this.polledAtMs - POLL_MS && timestamp <= nowMs ? timestamp : nowMs;
      for (const [button, isDown] of down.entries())
        if (isDown && !before[button])
          this.pressed({ pad, button, isStandard: mapping === "standard", atMs });
    }
    this.polledAtMs = nowMs;
    if (pads.length) return;
    clearInterval(this.timer);
    this.timer = 0;
  }
}
