// The room's clock as this device can know it, and whether the device's own clock has slept.

/** @typedef {import("../device/device.js").Device} Device */

const SAMPLES_KEPT = 32;
const SAMPLES_NEEDED = 4;
const JUMP_MS = 100;

/** `performance.now()` may stop in sleep while the wall clock runs on, which changes this gap.
 * @param {Device} device */
export const clockGapMs = (device) => device.wallMs() - device.nowMs();

/** @param {Device} device @param {number} gapMs An earlier `clockGapMs`. */
export const jumpedSince = (device, gapMs) => Math.abs(clockGapMs(device) - gapMs) > JUMP_MS;

export class RoomClock {
  /** @param {Device} device */
  constructor(device) {
    this.device = device;
    /** @type {{leastUs: number, mostUs: number, gapMs: number}[]} */
    this.samples = [];
    this.sinceUs = 0;
  }

  /** Forgets all samples, and the answers that are still on their way. */
  reset() {
    this.samples = [];
    this.sinceUs = Math.floor(this.device.nowMs() * 1000);
  }

  /** @param {Wire.Synced} answer @param {number} arrivedMs */
  sample({ sent_us, room_us, held_us = 0 }, arrivedMs) {
    if (sent_us < this.sinceUs) return;
    // The server read its clock at some moment between the sending and the arrival.
    const sample = {
      leastUs: room_us + held_us - arrivedMs * 1000,
      mostUs: room_us - sent_us,
      gapMs: clockGapMs(this.device),
    };
    this.samples = [...this.samples, sample].slice(-SAMPLES_KEPT);
  }

  get inSync() {
    return this.samples.length >= SAMPLES_NEEDED && !jumpedSince(this.device, this.samples[0].gapMs);
  }

  /** Room time less this device's time. The quickest trip up and the quickest down are seldom one probe's. */
  get offsetUs() {
    if (!this.inSync) return null;
    const leastUs = Math.max(...this.samples.map((each) => each.leastUs));
    return (leastUs + Math.min(...this.samples.map((each) => each.mostUs))) / 2;
  }

  /** @param {number} localMs */
  roomUs(localMs) {
    const { offsetUs } = this;
    return offsetUs === null ? undefined : Math.round(localMs * 1000 + offsetUs);
  }

  /** @param {number} roomUs */
  localMs(roomUs) {
    const { offsetUs } = this;
    return offsetUs === null ? undefined : (roomUs - offsetUs) / 1000;
  }
}
