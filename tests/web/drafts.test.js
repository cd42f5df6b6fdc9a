import assert from "node:assert/strict";
import { test } from "node:test";
import { admit, FakeDevice, memoryStorage, roomView, seated } from "./device.js";

function withDraft(options) {
  const phone = seated({}, options);
  phone.session.drafts.set("case", "Obviously");
  return phone;
}

test("drafts are empty until set, and are kept apart by any key", () => {
  const { drafts } = withDraft().session;
  assert.equal(drafts.get("constructor"), "");
  drafts.set("__proto__", "two");
  assert.deepEqual([drafts.get("case"), drafts.get("__proto__")], ["Obviously", "two"]);
});

test("a draft survives a lost connection and a reload", () => {
  const { device, session } = withDraft();
  device.socket.drop();
  admit(device);
  assert.equal(session.drafts.get("case"), "Obviously");
  const reloaded = seated({}, { device: new FakeDevice(device.disk), join: null });
  assert.equal(reloaded.session.drafts.get("case"), "Obviously");
});

test("no other room, slot, seat or game sees it", () => {
  const { device, session } = withDraft();
  for (const other of [{ code: "ELSE" }, { slot: "screen" }]) {
    assert.equal(
      seated({}, { device: new FakeDevice(device.disk), ...other }).session.drafts.get("case"),
      "",
    );
  }
  device.socket.hear({ type: "welcome", you: "p2", token: "other" });
  assert.equal(session.drafts.get("case"), "");
  device.socket.hear({ type: "welcome", you: "p1", token: "secret" });
  device.socket.hear(roomView({ games: 2 }));
  assert.equal(session.drafts.get("case"), "");
});

test("leaving the room leaves nothing in storage", () => {
  const { device, session } = withDraft();
  session.leave();
  assert.deepEqual([...device.disk.items], []);
});

test("where storage is full, a draft lasts as long as the page", () => {
  const full = { ...memoryStorage(), setItem: () => assert.fail("QuotaExceededError") };
  assert.equal(withDraft({ device: new FakeDevice(full) }).session.drafts.get("case"), "Obviously");
});

test("damaged storage counts as no drafts, and is written over", () => {
  const { device, session } = withDraft();
  device.storage.set("drafts:ROOM:phone", "{");
  assert.equal(session.drafts.get("case"), "");
  session.drafts.set("case", "Again");
  assert.equal(session.drafts.get("case"), "Again");
});
