import assert from "node:assert/strict";
import { test } from "node:test";
import { RoomClock } from "../../web/timing/clock.js";
import { PressClock } from "../../web/timing/presses.js";
import { FakeDevice, ROOM_AHEAD_US, roomView, seated } from "./device.js";

function sampled(...trips) {
  const device = new FakeDevice();
  const clock = new RoomClock(device);
  for (const [outMs, backMs] of trips) {
    const sent_us = device.now * 1000;
    device.advance(outMs + backMs);
    clock.sample({ sent_us, room_us: sent_us + outMs * 1000 + ROOM_AHEAD_US }, device.now);
  }
  return { device, clock };
}
const EVEN = [10, 10];

test("the room's time is unknown until four probes are back", () => {
  assert.equal(sampled(EVEN, EVEN, EVEN).clock.roomUs(0), undefined);
  assert.equal(sampled(EVEN, EVEN, EVEN, EVEN).clock.roomUs(0), ROOM_AHEAD_US);
});

test("the quickest round trip sets the clock, in both directions", () => {
  const { clock } = sampled([300, 10], EVEN, [10, 200], [90, 20]);
  assert.equal(clock.roomUs(7), ROOM_AHEAD_US + 7000);
  assert.equal(clock.localMs(ROOM_AHEAD_US + 7000), 7);
});

test("the quickest way up and the quickest way down need not be one probe's", () => {
  assert.equal(sampled([10, 40], [70, 10], [30, 30], [25, 90]).clock.roomUs(0), ROOM_AHEAD_US);
});

test("a clock that slept knows nothing", () => {
  const { device, clock } = sampled(EVEN, EVEN, EVEN, EVEN);
  device.sleptMs = 500;
  assert.equal(clock.roomUs(0), undefined);
});

test("an answer to a probe from before a reset is dropped", () => {
  const { device, clock } = sampled(EVEN);
  clock.reset();
  for (let n = 0; n < 4; n++) clock.sample({ sent_us: device.now * 1000 - 1, room_us: 0 }, device.now);
  assert.equal(clock.inSync, false);
});

for (const [need, room] of Object.entries({
  "a big screen": { screens: ["s1"] },
  "the game": { room_clock: true },
})) {
  test(`when ${need} needs the room's clock, it is probed in a burst and then twice as often`, () => {
    const { device } = seated();
    const probesIn = (ms) => {
      device.socket.sent.length = 0;
      device.advance(ms);
      return device.socket.said("sync").length;
    };
    assert.equal(probesIn(41_000), 10);
    device.socket.hear(roomView(room));
    assert.equal(probesIn(2450), 16);
    assert.equal(probesIn(42_000), 20);
  });
}

test("a press keeps its own stamp, even when a busy page hears of it late", () => {
  const device = new FakeDevice();
  const presses = new PressClock(device);
  assert.equal(presses.timeOf(device.now - 8), device.now - 8);
  assert.equal(presses.timeOf(device.now - 400), device.now - 400);
});

for (const skewMs of [-1.7e12, -60_000, -400, 50, 60_000, 1.7e12, Number.NaN]) {
  test(`presses stamped ${skewMs} ms off are timed by their arrival`, () => {
    const device = new FakeDevice();
    const presses = new PressClock(device);
    for (let n = 0; n < 3; n++) assert.equal(presses.timeOf(device.now + skewMs), device.now);
  });
}
