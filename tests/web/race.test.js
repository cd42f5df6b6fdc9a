import assert from "node:assert/strict";
import { test } from "node:test";
import { admit, ROOM_AHEAD_US, roomView, seated } from "./device.js";

const TV = { tv: "s1", screens: ["s1"] };

/** The view comes, and is painted 20 ms later. */
function reveal({ device, session }, flip = 1) {
  device.socket.hear({ type: "game", flip, live: true });
  device.advance(20);
  const drawn = session.race.drawing(device.now - 15);
  if (drawn) session.race.painted(drawn, device.now, session.room.tv === session.you);
}

function tapAfter({ device, session }, ms) {
  device.advance(ms);
  session.tap("buzz", device.now);
  return device.socket.said("tap");
}
const untimed = { type: "tap", flip: 1, action: "buzz" };

test("a tap is timed from the paint, and a second one on that reveal is not sent", () => {
  const phone = seated();
  reveal(phone);
  tapAfter(phone, 250);
  assert.deepEqual(tapAfter(phone, 30), [{ ...untimed, reaction_us: 250_000 }]);
});

test("a tap on a reveal whose paint is never reported is timed from its drawing", () => {
  const phone = seated();
  phone.device.socket.hear({ type: "game", flip: 1, live: true });
  phone.session.race.drawing(phone.device.now);
  assert.deepEqual(tapAfter(phone, 250), [{ ...untimed, reaction_us: 250_000 }]);
});

test("a press from before the latest paint answers the reveal before", () => {
  const phone = seated();
  reveal(phone, 1);
  phone.device.advance(300);
  const pressedMs = phone.device.now;
  reveal(phone, 2);
  phone.session.tap("buzz", pressedMs);
  assert.deepEqual(phone.device.socket.said("tap"), [{ ...untimed, reaction_us: 300_000 }]);
});

const DOUBTS = {
  "the tab was hidden": ({ session }) => session.visibilityChanged(),
  "the clock slept": ({ device }) => Object.assign(device, { sleptMs: 60_000 }),
  "the cards moved to a TV": ({ device }) => device.socket.hear(roomView(TV)),
  "the socket was replaced": ({ device }) => [device.socket.drop(), admit(device)],
};
for (const [doubt, happen] of Object.entries(DOUBTS)) {
  test(`a tap still counts, but claims no time, after ${doubt}`, () => {
    const phone = seated();
    reveal(phone);
    happen(phone);
    assert.deepEqual(tapAfter(phone, 100), [untimed]);
  });
}

test("a tap that was lost with its socket can be made again", () => {
  const phone = seated();
  reveal(phone);
  tapAfter(phone, 200);
  phone.device.socket.drop();
  admit(phone.device);
  assert.deepEqual(tapAfter(phone, 200), [untimed]);
});

test("no tap is sent during the host's pause", () => {
  const phone = seated();
  reveal(phone);
  phone.device.socket.hear(roomView({ paused: "host" }));
  assert.deepEqual(tapAfter(phone, 200), []);
});

test("a phone passes only once the time to beat, and a queued press, have gone by", () => {
  const phone = seated();
  const { device } = phone;
  reveal(phone);
  device.socket.hear({ type: "closing", flip: 1, beat_us: 300_000, beat_at_us: null });
  device.advance(329);
  assert.deepEqual(device.socket.said("pass"), []);
  device.advance(2);
  assert.deepEqual(device.socket.said("pass"), [{ type: "pass", flip: 1 }]);
});

test("a phone that taps in time does not pass", () => {
  const phone = seated();
  reveal(phone);
  phone.device.socket.hear({ type: "closing", flip: 1, beat_us: 300_000, beat_at_us: null });
  assert.equal(tapAfter(phone, 290).length, 1);
  phone.device.advance(1000);
  assert.deepEqual(phone.device.socket.said("pass"), []);
});

for (const [play, room] of Object.entries({
  "TV play": TV,
  "a game that asks for it": { room_clock: true },
})) {
  test(`in ${play}, taps and passes go by the room's clock`, () => {
    const [quick, slow] = [seated(room), seated(room)];
    for (const phone of [quick, slow]) reveal(phone);
    const [tap] = tapAfter(quick, 200);
    assert.deepEqual(tap, { ...untimed, at_us: quick.device.now * 1000 + ROOM_AHEAD_US });
    slow.device.socket.hear({ type: "closing", flip: 1, beat_us: 0, beat_at_us: tap.at_us });
    slow.device.advance(229);
    assert.equal(slow.device.socket.said("pass").length, 0);
    slow.device.advance(2);
    assert.equal(slow.device.socket.said("pass").length, 1);
  });
}

test("with a spoken cue every press is sent with its time, even before the opening has come", () => {
  const phone = seated({ room_clock: true });
  phone.device.socket.hear({ type: "game", flip: 0, live: false });
  const fromUs = phone.device.now * 1000 + ROOM_AHEAD_US;
  for (const ms of [100, 10, 100]) tapAfter(phone, ms);
  const taps = phone.device.socket.said("tap").map(({ flip, at_us }) => [flip, at_us - fromUs]);
  assert.deepEqual(taps, [
    [0, 100_000],
    [0, 210_000],
  ]);
});

test("on the room's clock, phones and big screens alike show the live game", () => {
  const shows = (room) => ["phone", "screen"].map((slot) => seated(room, { slot }).session.showsLive);
  assert.deepEqual(shows({}), [true, false]);
  assert.deepEqual(shows({ room_clock: true }), [true, true]);
});

test("the TV reports each paint once, on the room's clock", () => {
  const tv = seated({ tv: "p1", screens: ["p1"] }, { slot: "screen" });
  tv.device.advance(3000);
  reveal(tv);
  assert.equal(tv.session.race.drawing(tv.device.now + 16), null);
  const at_us = tv.device.now * 1000 + ROOM_AHEAD_US;
  assert.deepEqual(tv.device.socket.said("painted"), [{ type: "painted", flip: 1, at_us }]);
});
