// The front page: join a room by its code, or host one.

import { codeIn, roomUrl } from "../device/history.js";
import { languageChoice } from "../dialogs/menu.js";
import { cover } from "../kit/frames.js";
import { createRoom, findRoom, findTable } from "../net/api.js";
import { savedToken } from "../net/session.js";
import { icon, logo } from "../ui/art.js";
import { button, choice as choiceOf, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { arrive, enter, nameField } from "./join.js";

/** @typedef {import("../state.js").State} State @typedef {import("../net/api.js").GameInfo} GameInfo */

const BOTS_TO_TRY = 2;
const MAX_PASTED_LENGTH = 1000;

/** @param {State} state */
export function showHome(state) {
  const { t, display } = state;
  /** @type {(() => Child) | null} */
  let wayBack = null;
  findWayBack(state).then((link) => {
    wayBack = link;
    display.redraw();
  });
  display.show(() =>
    h(
      "main.home",
      h("header.hero", siteName(state.server), h("p", t("home.pitch"))),
      h("section.panel.home-join", h("h2", t("home.join")), joinForm(state), wayBack?.()),
      !state.server.afar &&
        h(
          "section.home-games",
          h("h2", t("home.host")),
          h(
            "ul",
            { class: isLoading(state) && "loading" },
            state.server.games.map((game) => gameTile(state, game)),
          ),
        ),
      h("footer", languageChoice(state), siteLinks(state)),
    ),
  );
}

/** A tile grows as its game arrives, which would move a button from under a finger. @param {State} state */
const isLoading = ({ server, modules }) =>
  server.games.some(({ name }) => !modules.get(name) && !modules.failed.has(name));

/** @param {State["server"]} server */
const siteName = ({ site_name }) =>
  site_name ? [h("h1.site-name", site_name), h("div.site-maker", logo())] : h("h1", logo());

/** @param {State} state */
const siteLinks = ({ server: { terms_url, privacy_url }, t }) =>
  (terms_url || privacy_url) &&
  h(
    "p.site-links",
    terms_url && h("a.link", { href: terms_url }, t("home.terms")),
    privacy_url && h("a.link", { href: privacy_url }, t("home.privacy")),
  );

/** @param {State} state */
function joinForm(state) {
  const { t } = state;
  return form(
    async ({ code, name, choice }) => {
      const room = await findRoom(codeIn(code).replace(/[\s/.]/g, "") || "-");
      const slot = choice === "screen" ? "screen" : "phone";
      state.history.goToRoom(room.code, slot);
      await arrive(state, room.code, slot, name.trim());
    },
    field(t("join.code"), {
      name: "code",
      class: "code-input",
      required: true,
      maxlength: MAX_PASTED_LENGTH,
      oninput: (/** @type {InputEvent} */ { target, inputType }) => {
        const input = /** @type {HTMLInputElement} */ (target);
        if (inputType === "insertFromPaste") input.value = codeIn(input.value);
      },
      autocapitalize: "characters",
      autocorrect: "off",
      spellcheck: "false",
    }),
    nameField(state, false),
    h("button.button.primary", t("join.play")),
    h("button.link", { value: "screen" }, t("join.screen")),
  );
}

/** A link to the last room that let this browser in, if its seat and the room are still there.
 * @param {State} state */
async function findWayBack({ device, t }) {
  const [code, slot] = (device.storage.get("last-room") ?? "").split(":");
  if (!savedToken(device, code, slot)) return null;
  const problem = await findRoom(code).then(
    () => null,
    (refusal) => refusal.code,
  );
  if (problem === "no_such_room") {
    device.storage.set("last-room", null);
    return null;
  }
  const key = device.storage.get("last-room-hidden") ? "home.backHidden" : "home.back";
  return () => h("a.button", { href: roomUrl(code, slot) }, t(key, { code }));
}

/** @param {State} state @param {GameInfo} game */
function gameTile(state, game) {
  const { t, words } = state;
  const tryBots = () =>
    state.server.key_required ? askForBots(state, game) : host(state, game, { choice: "bots" });
  return h(
    "li.panel.game-tile",
    { "data-game": game.name },
    cover(state, game.name),
    h("h3", game.title),
    h("p", words.optional(`${game.name}.tagline`)),
    h("p.soft", t("home.players", { min: game.min_players, max: game.max_players })),
    button(t("home.hostGame", { game: game.title }), () => askToHost(state, game), { class: "hot" }),
    game.quick_play && button(t("home.quickPlay"), () => quickPlay(state, game), { icon: "people" }),
    hasBots(state, game) && button(t("home.bots"), tryBots, { icon: "bot" }),
  );
}

/** @param {State} state @param {GameInfo} game */
async function quickPlay(state, game) {
  if (state.isCreatingRoom) return;
  state.isCreatingRoom = true;
  const { code } = await findTable(game.name).finally(() => {
    state.isCreatingRoom = false;
  });
  state.history.goToRoom(code, "phone");
  enter(state, code, "phone", savedToken(state.device, code, "phone") ? null : {});
}

/** @param {State} state @param {GameInfo} game */
const hasBots = ({ modules }, game) => modules.get(game.name)?.bots;

/** @param {State} state @param {GameInfo} game */
function askToHost(state, game) {
  const { t, words, display } = state;
  /** A game may have its own words for a way. @param {string} key */
  const text = (key) => words.optional(`${game.name}.${key}`) ?? t(key);
  /** @param {string} value @param {import("../ui/art.js").IconName} picture */
  const way = (value, picture) =>
    h(
      "button.way",
      { value },
      icon(picture),
      h("b", text(`host.${value}`)),
      h("span", text(`host.${value}.note`)),
    );
  let place = "together";
  /** @type {[string, Child][]} */
  const places = ["together", "apart"].map((each) => [each, t(`place.${each}`)]);
  function choosePlace(/** @type {string} */ chosen) {
    place = chosen;
    display.redraw();
  }
  display.openDialog(t("home.hostGame", { game: game.title }), () =>
    form(
      (values) => host(state, game, { ...values, place }),
      choiceOf(t("place"), places, place, choosePlace),
      place === "apart" && h("p.soft", t("place.apart.note")),
      place === "apart" &&
        state.server.local &&
        !state.server.share?.address &&
        h("p.warning", t("place.apart.local")),
      state.server.key_required && keyField(t, { onkeydown: goToName }),
      way("screen", "tv"),
      h("hr"),
      nameField(state, false, { onkeydown: submitAsPlayer }),
      way("phone", "phone"),
    ),
  );
}

/** @param {State} state @param {GameInfo} game */
function askForBots(state, game) {
  const { t, display } = state;
  display.openDialog(t("home.bots"), () =>
    form(
      (values) => host(state, game, { ...values, choice: "bots" }),
      keyField(t),
      h("button.button.primary", t("lobby.start")),
    ),
  );
}

/** @param {Kit["t"]} t @param {Props} [props] */
const keyField = (t, props) =>
  field(t("host.key"), { name: "key", type: "password", required: true, ...props });

/** Whoever has typed the key has not yet chosen how to host. @param {KeyboardEvent} event */
function goToName(event) {
  if (event.key !== "Enter") return;
  event.preventDefault();
  /** @type {HTMLElement | null} */ (document.querySelector("dialog [name=name]"))?.focus();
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
async function host(state, game, { choice, key = "", name = "", place }) {
  const { t, device } = state;
  if (state.isCreatingRoom) return;
  state.isCreatingRoom = true;
  const { language } = state.words;
  const settings = { lesson: true, phone_host: "ask", seating: "auto", language, apart: place === "apart" };
  const { code, host_token } = await createRoom(game.name, key, settings).finally(() => {
    state.isCreatingRoom = false;
  });
  const slot = choice === "screen" ? "screen" : "phone";
  state.history.goToRoom(code, slot);
  if (slot === "screen") return enter(state, code, slot, { role: "screen", host_token });
  const bots = Array(Math.max(BOTS_TO_TRY, game.min_players - 1)).fill({ type: "add_bot", level: "easy" });
  const join = { name: name.trim() || device.storage.get("name") || t("host.name"), host_token };
  enter(state, code, slot, join, choice === "bots" ? [...bots, { type: "start" }] : []);
}
