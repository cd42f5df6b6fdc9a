// For a game's author: one room on a TV and several phones, side by side. A reload keeps the room.

import { prefixOf } from "../device/storage.js";
import { createRoom, describeServer, findRoom } from "../net/api.js";
import { button } from "../ui/controls.js";
import { h, patch } from "../ui/dom.js";

const TV = { width: "1280px", height: "720px" };
const PHONE = { width: "360px", height: "720px" };
const NAMES = ["Ana", "Ben", "Cy", "Dee", "Eli", "Flo", "Gus", "Hal"];
const FEWEST_PHONES = 3;

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
const query = new URLSearchParams(location.search);

/** @param {import("../net/api.js").GameInfo} game */
async function openRoom({ name, min_players }) {
  const { code, host_token } = await createRoom(name, "", {});
  localStorage.setItem(`${prefixOf("TV")}host:${code}:screen`, host_token);
  location.search = `?room=${code}&phones=${Math.max(min_players, FEWEST_PHONES)}`;
}

/** A phone that is at the door walks in, under its frame's name. @param {Event} event */
function walkIn({ target }) {
  const { contentDocument, name } = /** @type {HTMLIFrameElement} */ (target);
  if (!contentDocument) return;
  const watcher = new MutationObserver(() => {
    const field = /** @type {HTMLInputElement | null} */ (contentDocument.querySelector(".door [name=name]"));
    if (field || contentDocument.querySelector(".room")) watcher.disconnect();
    if (!field) return;
    field.value = name;
    /** @type {HTMLElement} */ (contentDocument.querySelector(".door .primary")).click();
  });
  watcher.observe(contentDocument, { childList: true, subtree: true });
}

/** @param {string} name @param {string} src @param {Record<string, string>} vars */
const device = (name, src, vars) =>
  h("div.bench-device", { key: name, vars }, h("iframe", { name, title: name, src, onload: walkIn }));

/** @param {import("../net/api.js").GameInfo[]} games @param {string | null} code @param {number} phones */
function draw(games, code, phones) {
  if (code) history.replaceState(null, "", `?room=${code}&phones=${phones}`);
  const addPhone = () => draw(games, code, phones + 1);
  patch(root, [
    h(
      "header.row.bench-tools",
      h("b", "New room:"),
      games.map((game) => button(game.title, () => openRoom(game))),
      code && button("Add a phone", addPhone, { class: "hot", disabled: phones >= NAMES.length }),
    ),
    code &&
      h(
        "main.bench-devices",
        device("TV", `./?room=${code}&screen`, TV),
        NAMES.slice(0, phones).map((name) => device(name, `./?room=${code}`, PHONE)),
      ),
  ]);
}

const asked = query.get("room");
Promise.all([describeServer(), asked ? findRoom(asked).catch(() => null) : null]).then(([{ games }, found]) =>
  draw(games, found?.code ?? null, Number(query.get("phones"))),
);
