import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { readNumber, writeNumber } from "../../web/games/trivia/numbers.js";

const CASES = JSON.parse(readFileSync(new URL("../engine/trivia/numbers.json", import.meta.url), "utf8"));

test("a page reads a number as the server will", () => {
  for (const [text, english, german] of CASES)
    assert.deepEqual(
      ["en", "de", "es"].map((language) => readNumber(text, language)),
      [english, german, german],
      text,
    );
});

test("a number is shown back with no mark that could mean either", () => {
  assert.deepEqual([writeNumber(12345.5, "de"), writeNumber(1066, "en")], ["12\u202f345,5", "1066"]);
});
