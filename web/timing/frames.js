// When a frame reached the glass. A slow device takes tens of milliseconds from a page's last work to its
// pixels, and that is not its player's time.

// A presentation time that takes longer than this to come is given up on.
const PATIENCE_MS = 400;
// Browsers round a presentation time down, by up to this much.
const ROUNDING_MS = 8;
// A phone that saves power draws 30 frames a second. A longer gap is a busy page, and says nothing of the glass.
const LONGEST_FRAME_MS = 34;

/** @typedef {(atMs: number, isFinal: boolean) => void} Told */

export class FrameClock {
  constructor() {
    this.count = 0;
    /** Those who wait for a presentation time, by their beacon's name. @type {Map<string, {told: Told, drawnMs: number}>} */
    this.waiting = new Map();
    /** @type {Element | null} */
    this.beacon = null;
    const isReported = PerformanceObserver.supportedEntryTypes.includes("element");
    this.observer = isReported ? new PerformanceObserver((list) => this.accept(list.getEntries())) : null;
    this.observer?.observe({ type: "element" });
  }

  /** Times the frame that is being drawn. `told` gets better and better times for it, and then a final one.
   * @param {Told} told */
  stamp(told) {
    this.follow(this.mark(document.body), told);
  }

  /** The same for the next frame, if all that changes in it is inside one element.
   * @param {Element} changed @param {Told} told */
  stampNext(changed, told) {
    const name = this.mark(changed);
    requestAnimationFrame(() => this.follow(name, told));
  }

  /** A browser reports when a new text was presented, so one is drawn that is too faint to see.
   * @param {Element} parent */
  mark(parent) {
    const name = `frame ${++this.count}`;
    if (this.observer) {
      this.beacon?.remove();
      this.beacon = Object.assign(document.createElement("div"), { className: "beacon", textContent: "." });
      this.beacon.setAttribute("elementtiming", name);
      this.beacon.setAttribute("aria-hidden", "true");
      parent.append(this.beacon);
    }
    return name;
  }

  /** @param {string} name @param {Told} told */
  follow(name, told) {
    const drawnMs = performance.now();
    this.waiting.set(name, { told, drawnMs });
    told(drawnMs, false);
    // With no report: a frame goes to the compositor, which shows it at some point during the next one.
    requestAnimationFrame(() => {
      const nextMs = performance.now();
      this.waiting.get(name)?.told(nextMs, false);
      if (this.observer) setTimeout(() => this.settle(name, nextMs), PATIENCE_MS);
      else
        requestAnimationFrame(() =>
          this.settle(name, (nextMs + Math.min(performance.now(), nextMs + LONGEST_FRAME_MS)) / 2),
        );
    });
  }

  /** Takes in the times that the browser has and has not yet delivered. A press needs them now. */
  catchUp() {
    this.accept(this.observer?.takeRecords() ?? []);
  }

  /** @param {PerformanceEntry[]} entries */
  accept(entries) {
    for (const entry of /** @type {(PerformanceEntry & {identifier: string, renderTime: number})[]} */ (
      entries
    )) {
      const drawnMs = this.waiting.get(entry.identifier)?.drawnMs ?? Infinity;
      // A frame cannot show before it is drawn, so such a time is missing or on another clock.
      if (entry.renderTime >= drawnMs - ROUNDING_MS) this.settle(entry.identifier, entry.renderTime);
    }
  }

  /** @param {string} name @param {number} atMs */
  settle(name, atMs) {
    const told = this.waiting.get(name)?.told;
    this.waiting.delete(name);
    told?.(atMs, true);
  }
}
