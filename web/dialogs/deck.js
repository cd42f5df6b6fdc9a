// The host's dialog for decks: upload or paste one, see what was understood, play it, export it.

import { forgetDeck, keepDeck, keptDecks } from "../device/decks.js";
import { download } from "../net/api.js";
import { button, choice, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bringIntoView, FileReading } from "./file-reading.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {import("../device/decks.js").KeptDeck} KeptDeck
 * @typedef {KeptDeck & import("./file-reading.js").Reading & {lacks: Record<string, number> | null}} Upload
 * @typedef {(body: Blob, name: string) => unknown} Read
 */

const KINDS = /** @type {const} */ (["challengers", "twists", "contests"]);
const FORMATS = ["csv", "xlsx", "json"];
const CARDS_PREVIEWED = 200;
const MAX_FILE_BYTES = 2 * 1024 * 1024;

/** @param {State} state */
export function openDeck(state) {
  const { t, display } = state;
  /** @type {Upload | null} */
  let upload = null;
  /** @type {FileReading<Upload>} */
  const file = new FileReading(state, "deck", [...KINDS, "type", "text"], MAX_FILE_BYTES, (reading, name) => {
    upload = reading && { ...reading, name };
  });
  const example = ["challengers", "twists"].map((kind) => `${t(`deck.kind.${kind}`)}:\n…`).join("\n");
  display.openDialog(t("deck"), () => [
    inUse(state),
    remembered(state, (body, name) => file.read(body, name)),
    file.inputs(example),
    file.doubts(
      h(
        "div.row",
        KINDS.map((kind) => button(t(`deck.kind.${kind}`), () => file.again({ kind }))),
      ),
    ),
    upload && preview(state, upload),
    h("hr"),
    files(state, upload),
  ]);
}

/** @param {State["t"]} t @param {Record<typeof KINDS[number], number> | Record<string, number>} counts */
const counted = (t, counts) =>
  KINDS.filter((kind) => counts[kind]).map((kind) => t(`deck.${kind}`, { n: counts[kind] }));

/** @param {State} state */
function inUse({ t, room: { deck }, send }) {
  if (!deck) return h("p", t("deck.builtIn"));
  return [
    choice(
      `${t("deck.own")}: ${counted(t, deck).join(", ")}`,
      [
        [false, t("deck.only")],
        [true, t("deck.mixedIn")],
      ],
      deck.mixed,
      (mixed) => send({ type: "use_deck", deck: deck.id, mixed }),
    ),
    button(t("deck.drop"), () => send({ type: "use_deck", deck: null })),
  ];
}

/** @param {State} state @param {Read} read */
function remembered({ t, device, display, room }, read) {
  const decks = keptDecks(device.storage).filter(({ id }) => id !== room.deck?.id);
  /** @param {KeptDeck} kept */
  function again({ id, name, deck }) {
    const first = deck.challengers[0] ?? deck.twists[0] ?? deck.contests[0];
    const label = name || `${[...first].slice(0, 24).join("")}…`;
    const versions = decks.filter((other) => other.name === name).reverse();
    const version = versions.findIndex((other) => other.id === id) + 1;
    const title = versions.length > 1 ? t("deck.version", { name: label, n: version }) : label;
    function forget() {
      forgetDeck(device.storage, id);
      display.redraw();
    }
    return h(
      "div.row",
      { key: id },
      button(title, () => read(new Blob([JSON.stringify(deck)]), name), {
        icon: "cards",
      }),
      iconButton("close", t("deck.forget", { name: title }), forget),
    );
  }
  return decks.length > 0 && [h("h3", t("deck.kept")), decks.map(again), h("p.soft", t("deck.kept.note"))];
}

/** @param {State} state @param {Upload} upload */
function preview({ t, words, device, display, send }, { id, name, deck, notes, lacks }) {
  /** @param {boolean} mixed */
  function use(mixed) {
    keepDeck(device.storage, { id, name, deck });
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
    lacks && h("p.warning", t("deck.lacks", { cards: words.list(counted(t, lacks)) })),
    h(
      "div.row",
      !lacks && button(t("deck.alone"), () => use(false), { class: "primary" }),
      button(t("deck.mix"), () => use(true), { class: "hot" }),
    ),
  );
}

/** The export is of the cards in the preview, if there is one. @param {State} state @param {Upload | null} upload */
function files({ t, room, session }, upload) {
  const language = ["de", "es"].find((tag) => tag === room.settings.language) ?? "en";
  /** @param {string} format */
  function save(format) {
    const path = `rooms/${session.code}/deck.${format}${upload ? `?id=${upload.id}` : ""}`;
    return download(path, session.token, `deck.${format}`);
  }
  return [
    h(
      "div.row",
      h("span.row-label", t("deck.export")),
      FORMATS.map((format) => button(format, () => save(format))),
    ),
    h(
      "div.row",
      h("span.row-label", t("deck.template")),
      FORMATS.map((format) =>
        h("a.button", { href: `api/deck-template.${format}?language=${language}`, download: "" }, format),
      ),
    ),
  ];
}
