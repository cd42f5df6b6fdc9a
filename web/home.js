// The front page: join a room by its code, or host one.

import { createRoom, findRoom } from "./api.js";
import { icon, logo } from "./art.js";
import { button, field, form } from "./controls.js";
import { h } from "./dom.js";
import { cover, gameModule, tagline } from "./games.js";
import { t } from "./i18n.js";
import { arrive, enter, nameField, roomUrl } from "./join.js";
import { languageChoice } from "./menu.js";
import { openDialog, show } from "./page.js";
import { savedToken } from "./session.js";
import { stored } from "./storage.js";

/** @typedef {import("./api.js").ServerInfo} ServerInfo @typedef {import("./api.js").GameInfo} GameInfo */

const BOTS_TO_TRY = 2;
let creating = false;

/** @param {ServerInfo} server */
export function showHome(server) {
  show(() =>
    h(
      "main.home",
      h("header.hero", h("h1", logo()), h("p", t("home.pitch"))),
      h("section.panel.home-join", h("h2", t("home.join")), joinForm(server), wayBack()),
      h(
        "section.home-games",
        h("h2", t("home.host")),
        h(
          "ul",
          server.games.map((game) => gameTile(server, game)),
        ),
      ),
      h("footer", languageChoice()),
    ),
  );
}

/** @param {ServerInfo} server */
const joinForm = (server) =>
  form(
    async ({ code, name, choice }) => {
      const room = await findRoom(code.replace(/[\s/.]/g, "") || "-");
      const slot = choice === "screen" ? "screen" : "phone";
      history.pushState(null, "", roomUrl(room.code, slot));
      await arrive(server, room.code, slot, name.trim());
    },
    field(t("join.code"), {
      name: "code",
      class: "code-input",
      required: true,
      maxlength: 16,
      autocapitalize: "characters",
      autocorrect: "off",
      spellcheck: "false",
    }),
    nameField(false),
    h("button.button.primary", t("join.play")),
    h("button.link", { value: "screen" }, t("join.screen")),
  );

function wayBack() {
  const [code, slot] = (stored("last-room") ?? "").split(":");
  return savedToken(code, slot) && h("a.button", { href: roomUrl(code, slot) }, t("home.back", { code }));
}

/** @param {ServerInfo} server @param {GameInfo} game */
function gameTile(server, game) {
  const tryBots = () =>
    server.key_required ? askToHost(server, game) : host(server, game, { choice: "bots" });
  return h(
    "li.panel.game-tile",
    { "data-game": game.name },
    cover(game.name),
    h("h3", game.title),
    h("p", tagline(game.name)),
    h("p.soft", t("home.players", { min: game.min_players, max: game.max_players })),
    button(t("home.hostGame", { game: game.title }), () => askToHost(server, game), { class: "hot" }),
    hasBots(game) && button(t("home.bots"), tryBots, { icon: "bot" }),
  );
}

/** @param {GameInfo} game */
const hasBots = (game) => gameModule(game.name)?.bots;

/** @param {ServerInfo} server @param {GameInfo} game */
function askToHost(server, game) {
  /** @param {string} value @param {import("./art.js").IconName} picture */
  const way = (value, picture) =>
    h("button.way", { value }, icon(picture), h("b", t(`host.${value}`)), h("span", t(`host.${value}.note`)));
  openDialog(t("home.hostGame", { game: game.title }), () =>
    form(
      (values) => host(server, game, values),
      server.key_required && field(t("host.key"), { name: "key", type: "password", required: true }),
      way("screen", "tv"),
      h("hr"),
      nameField(false, { onkeydown: submitAsPlayer }),
      way("phone", "phone"),
      server.key_required && hasBots(game) && h("button.button", { value: "bots" }, t("home.bots")),
    ),
  );
}

/** Enter would press the form's first button, but whoever types a name means to play.
 * @param {KeyboardEvent} event */
function submitAsPlayer(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  const owner = /** @type {HTMLInputElement} */ (event.target).form;
  /** @type {HTMLElement | null | undefined} */ (owner?.querySelector("[value=phone]"))?.click();
}

/** @param {ServerInfo} server @param {GameInfo} game @param {Record<string, string>} values */
async function host(server, game, { choice, key = "", name = "" }) {
  if (creating) return;
  creating = true;
  const { code, host_token } = await createRoom(game.name, key).finally(() => {
    creating = false;
  });
  const slot = choice === "screen" ? "screen" : "phone";
  history.pushState(null, "", roomUrl(code, slot));
  if (slot === "screen") return enter(server, code, slot, { role: "screen", host_token });
  const bots = Array(Math.max(BOTS_TO_TRY, game.min_players - 1)).fill({ type: "add_bot", level: "easy" });
  const join = { name: name.trim() || stored("name") || t("host.name"), host_token };
  enter(server, code, slot, join, choice === "bots" ? [...bots, { type: "start" }] : []);
}
