// The host's dialog for decks: upload or paste one, see what was understood, play it, export it.

import { download, request } from "../net/api.js";
import { button, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{id: string, deck: Record<typeof KINDS[number], string[]>, notes: string[]}} Upload
 */

const KINDS = /** @type {const} */ (["challengers", "twists", "contests"]);
const FORMATS = ["csv", "xlsx", "json"];
const CARDS_PREVIEWED = 200;

/** @param {State} state */
export function openDeck(state) {
  const { t, display, words, session } = state;
  /** @type {Upload | null} */
  let upload = null;
  let status = "";

  /** @param {Blob} body */
  async function read(body) {
    upload = null;
    status = t("deck.reading");
    display.redraw();
    try {
      upload = await (await request(`rooms/${session.code}/decks`, { token: session.token, body })).json();
      status = "";
    } catch (error) {
      status = words.explain(/** @type {import("../net/api.js").Refusal} */ (error));
    }
    display.redraw();
  }

  /** @param {Event} event */
  async function onchange({ target }) {
    const input = /** @type {HTMLInputElement} */ (target);
    if (input.files?.[0]) await read(input.files[0]);
    // The same file may be chosen again once it is mended.
    input.value = "";
  }

  display.openDialog(t("deck"), () => [
    inUse(state),
    h("label.field", h("span", t("deck.file")), h("input", { type: "file", onchange })),
    form(
      ({ text }) => read(new Blob([text])),
      h(
        "label.field",
        h("span", t("deck.paste")),
        h("textarea", {
          name: "text",
          rows: 3,
          required: true,
          placeholder: "type,text\nchallenger,…\ntwist,…",
        }),
      ),
      h("button.button", t("deck.read")),
    ),
    h("div", { role: "status" }, status && h("p.warning", { key: status, mount: bringIntoView }, status)),
    upload && preview(state, upload),
    h("hr"),
    h(
      "div.row",
      h("span.row-label", t("deck.template")),
      FORMATS.map((format) => h("a.button", { href: `api/deck-template.${format}`, download: "" }, format)),
    ),
    h(
      "div.row",
      h("span.row-label", t("deck.export")),
      FORMATS.map((format) =>
        button(format, () =>
          download(`rooms/${session.code}/deck.${format}`, session.token, `deck.${format}`),
        ),
      ),
    ),
  ]);
}

/** @param {HTMLElement} element */
const bringIntoView = (element) => element.scrollIntoView({ block: "nearest" });

/** @param {State} state */
function inUse({ t, room: { deck }, send }) {
  if (!deck) return h("p", t("deck.builtIn"));
  const counts = KINDS.map((kind) => t(`deck.${kind}`, { n: deck[kind] })).join(", ");
  return [
    h("p", `${t(deck.mixed ? "deck.mixed" : "deck.own")}: ${counts}`),
    button(t("deck.drop"), () => send({ type: "use_deck", deck: null })),
  ];
}

/** @param {State} state @param {Upload} upload */
function preview({ t, display, send }, { id, deck, notes }) {
  /** @param {boolean} mixed */
  function use(mixed) {
    send({ type: "use_deck", deck: id, mixed });
    display.closeDialog();
  }
  return h(
    "section.stack.deck-preview",
    { key: id, mount: bringIntoView },
    h("h3", t("deck.understood")),
    KINDS.map((kind) =>
      h(
        "details.member",
        h("summary", t(`deck.${kind}`, { n: deck[kind].length }), h("bdi.soft.name", deck[kind][0])),
        h(
          "ul.tips",
          deck[kind].slice(0, CARDS_PREVIEWED).map((text) => h("li", { dir: "auto" }, text)),
          deck[kind].length > CARDS_PREVIEWED &&
            h("li", t("deck.more", { n: deck[kind].length - CARDS_PREVIEWED })),
        ),
      ),
    ),
    notes.map((note) => h("p.warning", note)),
    h(
      "div.row",
      button(t("deck.alone"), () => use(false), { class: "primary" }),
      button(t("deck.mix"), () => use(true), { class: "hot" }),
    ),
  );
}
