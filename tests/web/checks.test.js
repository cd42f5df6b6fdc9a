// Each tool of `npm run check` refuses a planted violation, in a copy of the client.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ESLint } from "eslint";
import stylelint from "stylelint";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const eslint = new ESLint({ cwd: ROOT });

const SCRIPTS = {
  "web/ui/new.js": {
    fine: [
      "a ??= b?.c;",
      'text.replaceAll("a", "b");',
      "node.append(child);",
      "addEventListener(type, f, { once });",
    ],
    refused: [
      ...["class A { static {} }", "await load();", "/(?<=a)b/.test(text);", "/a/d.test(text);"],
      ...["list.at(-1);", "Object.hasOwn(a, b);", "structuredClone(a);", "requestIdleCallback(f);"],
      ...["node.replaceChildren();", "node.inert = true;", "crypto.randomUUID();", "AbortSignal.timeout(1);"],
      ...["addEventListener(type, f, { signal });", "node.addEventListener(type, f, { signal });"],
    ],
  },
  "web/floor.js": { fine: ["var a = function () {};"], refused: ["const a = 1;", "var f = () => 1;"] },
};
const STYLES = {
  "web/styles/new.css": {
    fine: ["a:not(.b) { top: 0; gap: min(1rem, 2vw) }", "@media (min-width: 1px) { a { top: 0 } }"],
    refused: [
      ...["a { inset: 0 }", "a { aspect-ratio: 1 }", "a { padding-inline: 0 }", "a { overflow: clip }"],
      ...["a { align-items: end }", "a { height: 1dvh }", "a { color: color-mix(in srgb, red, blue) }"],
      ...[":is(a) { top: 0 }", "a:has(b) { top: 0 }", ":focus-visible { top: 0 }", "a:not(b, i) { top: 0 }"],
      ...["a { & b { top: 0 } }", "@layer a {}", "@container (min-width: 1px) {}", "@media (width > 1px) {}"],
    ],
  },
  "web/games/caper/new.css": {
    fine: [".game-caper .card, .big-screen .game-caper b { top: 0 }", "@keyframes caper-a { to { top: 0 } }"],
    refused: [
      ...[".card { top: 0 }", ".game-caper a, .card { top: 0 }", ".game-showdown a { top: 0 }"],
      ...["@media (hover: none) { a { top: 0 } }", "@keyframes pop {}", ".game-caper a { inset: 0 }"],
    ],
  },
};

function holds(samples, isRefused) {
  for (const [file, { fine, refused }] of Object.entries(samples)) {
    for (const code of [...fine, ...refused]) {
      test(`${file} ${fine.includes(code) ? "may" : "may not"} have ${code}`, async () => {
        assert.equal(await isRefused(code, join(ROOT, file)), refused.includes(code));
      });
    }
  }
}
holds(SCRIPTS, async (code, filePath) => (await eslint.lintText(code, { filePath }))[0].errorCount > 0);
holds(
  STYLES,
  async (code, codeFilename) => (await stylelint.lint({ code, codeFilename, cwd: ROOT })).errored,
);

/** What a tool prints, and fails with, once each file of a copy has gained a line. */
function complaint(context, command, plants) {
  const copy = mkdtempSync(join(tmpdir(), "buzzroom-"));
  context.after(() => rmSync(copy, { recursive: true }));
  for (const name of ["web", "biome.json", "tsconfig.json", "package.json"]) {
    cpSync(join(ROOT, name), join(copy, name), { recursive: true });
  }
  symlinkSync(join(ROOT, "node_modules"), join(copy, "node_modules"), "junction");
  for (const [file, line] of plants)
    writeFileSync(join(copy, file), `${readFileSync(join(copy, file))}${line}\n`);
  const { status, stdout, stderr } = spawnSync(`npx ${command}`, {
    cwd: copy,
    shell: true,
    encoding: "utf8",
  });
  assert.notEqual(status, 0);
  return stdout + stderr;
}

test("no layer imports from one above it, and no game from the shell", (context) => {
  const upwards = [
    ["web/device/drafts.js", "../timing/clock.js"],
    ["web/timing/race.js", "../net/api.js"],
    ["web/net/api.js", "../ui/dom.js"],
    ["web/ui/art.js", "../kit/modules.js"],
    ["web/kit/table.js", "../dialogs/deck.js"],
    ["web/dialogs/deck.js", "../pages/replay.js"],
    ["web/pages/home.js", "../games/caper/art.js"],
    ["web/state.js", "./pages/home.js"],
    ["web/games/caper/art.js", "../../ui/dom.js"],
  ];
  const plants = upwards.map(([file, path]) => [file, `import "${path}";`]);
  const output = complaint(context, "biome lint --reporter=github", plants);
  for (const [file] of upwards) assert.match(output, new RegExp(`noRestrictedImports,file=.*${file}`));
});

test("no import circle passes", (context) => {
  const plants = [["web/pages/lobby.js", 'import "./results.js";']];
  assert.match(complaint(context, "biome lint", plants), /noImportCycles/);
});

test("the type checker knows no built-in that is newer than the floor", (context) => {
  const plants = [["web/main.js", 'new Error("a", { cause: 1 });']];
  assert.match(complaint(context, "tsc", plants), /web\/main\.js.*Expected 0-1 arguments/);
});
