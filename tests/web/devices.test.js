import assert from "node:assert/strict";
import { test } from "node:test";
import { Gamepads } from "../../web/device/gamepads.js";
import { codeIn } from "../../web/device/history.js";
import { padJob, slotFor } from "../../web/ui/seat-buttons.js";
import { Speaker } from "../../web/ui/speaker.js";
import { FakeDevice } from "./device.js";

const pretend = (value) => Object.defineProperty(globalThis, "navigator", { value, configurable: true });

/** The numbers of the pads that are pressed, when these models are at the browser's indexes. */
function numbers(gamepads, ...models) {
  const presses = [];
  gamepads.pressed = ({ pad }) => presses.push(pad);
  for (const pressed of [false, true]) {
    const pads = models.map(
      (id, index) => id && { id, index, mapping: "", timestamp: 0, buttons: [{ pressed }] },
    );
    pretend({ getGamepads: () => pads });
    gamepads.poll();
  }
  return presses;
}

test("a pad keeps its seat when it comes back at another index, and a stranger does not get it", () => {
  const { storage } = new FakeDevice();
  const gamepads = new Gamepads(storage);
  assert.deepEqual(numbers(gamepads, "red", "blue", "blue"), [0, 1, 2]);
  assert.deepEqual(numbers(gamepads, "green", null, "blue"), [3, 2]);
  assert.deepEqual(numbers(gamepads, "green", "red", "blue", "blue"), [3, 0, 2, 1]);
  assert.deepEqual(numbers(new Gamepads(storage), "blue", "red"), [1, 0]);
});

test("in a game with one action, each button of a USB set is a seat", () => {
  const presses = [0, 1, 2].map((button) => ({ pad: 0, button, isStandard: false }));
  const jobs = presses.map((seated) => presses.map((press) => padJob(slotFor(seated), press, 1)));
  assert.deepEqual(jobs, [
    [0, -1, -1],
    [-1, 0, -1],
    [-1, -1, 0],
  ]);
});

test("only a device that sounds for the room gets past an iPhone's silent switch", () => {
  const audioSession = { type: "auto" };
  pretend({ audioSession });
  const speaker = new Speaker(new FakeDevice().storage, () => {});
  const types = [
    [true, false],
    [false, false],
    [true, true],
  ].map(([isForTheRoom, muted]) => {
    Object.assign(speaker, { muted }).carry(isForTheRoom);
    return audioSession.type;
  });
  assert.deepEqual(types, ["playback", "ambient", "ambient"]);
});

test("a code is found in a sentence, and in a link with punctuation at its end", () => {
  const typed = [
    "The code is SWBP",
    ...[".", ")", "!"].map((end) => `See http://party.test/?room=SWBP${end}`),
  ];
  assert.deepEqual(typed.map(codeIn), Array(4).fill("SWBP"));
});
