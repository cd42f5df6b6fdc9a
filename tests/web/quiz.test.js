import assert from "node:assert/strict";
import { test } from "node:test";
import { tuneOf } from "../../web/games/buzzer/sides.js";
import { csv } from "../../web/ui/csv.js";

test("a hundred players and fifty teams each have a tune of their own", () => {
  const sides = Array.from({ length: 150 }, (_, n) => (n < 100 ? `p${n + 1}` : `team${n - 99}`));
  assert.equal(new Set(sides.map((side) => JSON.stringify(tuneOf(side)))).size, 150);
});

test("in a CSV file, names stay text and scores stay numbers", () => {
  const names = ["=1+1", "+A1", "-A1", "@A1", " =A1", "007", "1/2"];
  assert.equal(csv([names], "en"), `\ufeff${names.map((name) => `"'${name}"`).join(",")}\r\n`);
  assert.equal(csv([['Jo "2", Ñ', -3, null]], "en"), '\ufeff"Jo ""2"", Ñ",-3,\r\n');
  assert.equal(csv([["Jo", 5]], "de"), '\ufeff"Jo";5\r\n');
});
