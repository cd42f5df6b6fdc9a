// The front page: join a room by its code, or host one.

import { languageChoice } from "../dialogs/menu.js";
import { cover } from "../kit/frames.js";
import { createRoom, findRoom } from "../net/api.js";
import { savedToken } from "../net/session.js";
import { icon, logo } from "../ui/art.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { arrive, enter, nameField, roomUrl } from "./join.js";

/** @typedef {import("../state.js").State} State @typedef {import("../net/api.js").GameInfo} GameInfo */

const BOTS_TO_TRY = 2;

/** @param {State} state */
export function showHome(state) {
  const { t, display } = state;
  display.show(() =>
    h(
      "main.home",
      h("header.hero", h("h1", logo()), h("p", t("home.pitch"))),
      h("section.panel.home-join", h("h2", t("home.join")), joinForm(state), wayBack(state)),
      h(
        "section.home-games",
        h("h2", t("home.host")),
        h(
          "ul",
          state.server.games.map((game) => gameTile(state, game)),
        ),
      ),
      h("footer", languageChoice(state)),
    ),
  );
}

/** @param {State} state */
function joinForm(state) {
  const { t } = state;
  return form(
    async ({ code, name, choice }) => {
      const room = await findRoom(code.replace(/[\s/.]/g, "") || "-");
      const slot = choice === "screen" ? "screen" : "phone";
      history.pushState(null, "", roomUrl(room.code, slot));
      await arrive(state, room.code, slot, name.trim());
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
    nameField(state, false),
    h("button.button.primary", t("join.play")),
    h("button.link", { value: "screen" }, t("join.screen")),
  );
}

/** @param {State} state */
function wayBack({ device, t }) {
  const [code, slot] = (device.storage.get("last-room") ?? "").split(":");
  return (
    savedToken(device, code, slot) && h("a.button", { href: roomUrl(code, slot) }, t("home.back", { code }))
  );
}

/** @param {State} state @param {GameInfo} game */
function gameTile(state, game) {
  const { t, words } = state;
  const tryBots = () =>
    state.server.key_required ? askToHost(state, game) : host(state, game, { choice: "bots" });
  return h(
    "li.panel.game-tile",
    { "data-game": game.name },
    cover(state, game.name),
    h("h3", game.title),
    h("p", words.optional(`${game.name}.tagline`)),
    h("p.soft", t("home.players", { min: game.min_players, max: game.max_players })),
    button(t("home.hostGame", { game: game.title }), () => askToHost(state, game), { class: "hot" }),
    hasBots(state, game) && button(t("home.bots"), tryBots, { icon: "bot" }),
  );
}

/** @param {State} state @param {GameInfo} game */
const hasBots = ({ modules }, game) => modules.get(game.name)?.bots;

/** @param {State} state @param {GameInfo} game */
function askToHost(state, game) {
  const { t, display } = state;
  /** @param {string} value @param {import("../ui/art.js").IconName} picture */
  const way = (value, picture) =>
    h("button.way", { value }, icon(picture), h("b", t(`host.${value}`)), h("span", t(`host.${value}.note`)));
  display.openDialog(t("home.hostGame", { game: game.title }), () =>
    form(
      (values) => host(state, game, values),
      state.server.key_required && field(t("host.key"), { name: "key", type: "password", required: true }),
      way("screen", "tv"),
      h("hr"),
      nameField(state, false, { onkeydown: submitAsPlayer }),
      way("phone", "phone"),
      state.server.key_required &&
        hasBots(state, game) &&
        h("button.button", { value: "bots" }, t("home.bots")),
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

/** @param {State} state @param {GameInfo} game @param {Record<string, string>} values */
async function host(state, game, { choice, key = "", name = "" }) {
  const { t, device } = state;
  if (state.isCreatingRoom) return;
  state.isCreatingRoom = true;
  const language = "language" in game.settings ? {} : { language: state.words.language };
  const { code, host_token } = await createRoom(game.name, key, language).finally(() => {
    state.isCreatingRoom = false;
  });
  const slot = choice === "screen" ? "screen" : "phone";
  history.pushState(null, "", roomUrl(code, slot));
  if (slot === "screen") return enter(state, code, slot, { role: "screen", host_token });
  const bots = Array(Math.max(BOTS_TO_TRY, game.min_players - 1)).fill({ type: "add_bot", level: "easy" });
  const join = { name: name.trim() || device.storage.get("name") || t("host.name"), host_token };
  enter(state, code, slot, join, choice === "bots" ? [...bots, { type: "start" }] : []);
}
