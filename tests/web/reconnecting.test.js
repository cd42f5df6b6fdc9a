import assert from "node:assert/strict";
import { test } from "node:test";
import { Session, savedToken } from "../../web/net/session.js";
import { admit, FakeDevice, seated, started } from "./device.js";

test("making a session opens no socket, sets no timer and stores nothing", () => {
  const device = new FakeDevice();
  new Session(device, "ROOM", "phone", { name: "Ana" }, () => {});
  assert.deepEqual([device.sockets.length, device.timers.size, device.disk.items.size], [0, 0, 0]);
});

test("a dropped socket is replaced at once, and resumes with the token", () => {
  const { device, session } = seated();
  assert.deepEqual(device.socket.sent[0], { type: "join", name: "Ana", heartbeat: true, brief: true });
  device.socket.drop();
  assert.equal(session.link, "connecting");
  admit(device);
  assert.deepEqual(device.sockets[1].sent[0], {
    type: "join",
    token: "secret",
    heartbeat: true,
    brief: true,
  });
  assert.equal(session.link, "online");
});

test("further tries back off, to two seconds at most", () => {
  const { device } = seated();
  const waitsMs = Array.from({ length: 8 }, () => {
    const [count, sinceMs] = [device.sockets.length, device.now];
    device.socket.drop();
    while (device.sockets.length === count) device.advance(50);
    return device.now - sinceMs;
  });
  assert.deepEqual(waitsMs, [0, 600, 1050, 2100, 2100, 2100, 2100, 2100]);
});

test("nothing that was sent while offline is sent later", () => {
  const { device, session } = seated();
  device.socket.drop();
  assert.equal(session.send({ type: "start" }), false);
  admit(device);
  device.advance(1000);
  assert.deepEqual(device.socket.said("start"), []);
});

test("a quiet link stays open, and a dead one is found within ten seconds", () => {
  const { device } = seated();
  device.advance(60_000);
  assert.equal(device.sockets.length, 1);
  device.socket.isDead = true;
  device.advance(10_000);
  assert.equal(device.sockets.length, 2);
});

test("after a sleep, a dead link is found in about a second", () => {
  const { device } = seated();
  device.socket.isDead = true;
  device.sleptMs = 120_000;
  device.advance(1300);
  assert.equal(device.sockets.length, 2);
});

test("a hidden tab whose timers run once a minute answers each heartbeat, and keeps its socket", () => {
  const { device } = seated();
  device.hidden = true;
  for (let beat = 1; beat <= 30; beat++) {
    const probes = device.socket.said("sync").length;
    device.now += 6000;
    device.socket.hear({ type: "heartbeat" });
    assert.equal(device.socket.said("sync").length, probes + 1);
    device.socket.hear({ type: "synced", sent_us: 0, room_us: 0 });
    if (beat % 10 === 0) device.advance(0);
  }
  assert.equal(device.sockets.length, 1);
});

test("a final close ends the session for good, and a removed guest's token is forgotten", () => {
  const { device, session } = seated();
  device.socket.hear({ type: "error", code: "removed", message: "" });
  device.socket.drop(4002);
  session.connection.wake();
  device.advance(60_000);
  assert.deepEqual([session.link, session.error.code, device.sockets.length], ["ended", "removed", 1]);
  assert.equal(savedToken(device, "ROOM", "phone"), null);
});

test("a tab that lost its seat to another while offline does not take it back", () => {
  const { device, session } = seated();
  started({ device: new FakeDevice(device.disk, "second"), join: null });
  device.socket.drop();
  assert.deepEqual([session.error.code, device.sockets.length], ["replaced", 1]);
});

const BLOCKS = {
  "is refused": (device) => [1, 2].map(() => device.socket.drop()),
  "never answers": (device) => device.advance(10_300),
};
for (const [how, block] of Object.entries(BLOCKS)) {
  test(`a socket that ${how} is reported, and tried again`, () => {
    const { device, session } = started();
    assert.equal(session.cannotConnect, false);
    block(device);
    assert.equal(session.cannotConnect, true);
    device.advance(1000);
    admit(device);
    assert.deepEqual([session.cannotConnect, session.link], [false, "online"]);
  });
}

test("a browser that throws instead of opening a socket is reported too", () => {
  const device = new FakeDevice();
  device.openSocket = () => assert.fail("SecurityError");
  assert.equal(started({ device }).session.cannotConnect, true);
});

test("while the server does not answer over HTTP, no socket is spent on it", () => {
  const { device, session } = seated();
  device.isServerDown = true;
  device.socket.drop();
  device.socket.drop();
  device.advance(120_000);
  assert.deepEqual([device.sockets.length, session.link], [2, "connecting"]);
  device.isServerDown = false;
  device.advance(2200);
  assert.equal(device.sockets.length, 3);
});

test("a request is done only once the server has answered past it, with no refusal and no break", () => {
  const outcomes = {
    done: () => {},
    refused: (socket) => socket.hear({ type: "error", code: "not_allowed", message: "" }),
    broken: (socket) => socket.drop(),
  };
  const done = Object.keys(outcomes).filter((outcome) => {
    const { device, session } = seated();
    let isDone = false;
    session.connection.probe(5000);
    session.request({ type: "remove", id: "p2" }, () => {
      isDone = true;
    });
    device.socket.hear({ type: "synced", sent_us: device.now * 1000, room_us: 0 });
    assert.equal(isDone, false);
    outcomes[outcome](device.socket);
    device.advance(10);
    return isDone;
  });
  assert.deepEqual(done, ["done"]);
});
