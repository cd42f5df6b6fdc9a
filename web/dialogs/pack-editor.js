// A pack's questions as a list, in which one at a time is open for editing. Answers show only there.

import { button, choice, field, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bringIntoView, fileButton } from "./file-reading.js";
import { itemOf, lack } from "./pack-draft.js";

/** @typedef {import("./pack-draft.js").Item} Item */

const PAGE = 25;
const MOST_OPTIONS = 6;
const KINDS = ["choice", "typed", "number"];
/** @type {Record<string, Props>} */
const EXTRAS = {
  round: { maxlength: 60 },
  points: { type: "number", min: 0, max: 10_000 },
  seconds: { type: "number", min: 3, max: 600 },
  explanation: { maxlength: 600 },
  notes: { maxlength: 600 },
};

export class PackEditor {
  /** @param {import("../state.js").State} state @param {import("./pack-draft.js").PackDraft} draft */
  constructor(state, draft) {
    this.state = state;
    this.draft = draft;
    /** @type {Item | null} */
    this.open = null;
    /** The last that was removed, and its place. @type {{item: Item, at: number} | null} */
    this.removed = null;
    this.from = 0;
    this.isAttaching = false;
  }

  /** @param {Item | null} item */
  show(item) {
    this.open = item;
    const at = item ? this.draft.items.indexOf(item) : -1;
    if (at >= 0) this.from = at - (at % PAGE);
    this.state.display.redraw();
  }

  add() {
    const { items } = this.draft;
    items.push(itemOf({ round: items[items.length - 1]?.round }));
    this.show(items[items.length - 1]);
    this.draft.save();
  }

  draw() {
    const { t, display } = this.state;
    const { items } = this.draft;
    const from = this.from < items.length ? this.from : 0;
    /** @param {"back" | "next"} way @param {number} to */
    const turn = (way, to) =>
      iconButton(
        way,
        t(`pack.page.${way}`),
        () => {
          this.from = to;
          display.redraw();
        },
        { disabled: to < 0 || to >= items.length, "data-repeats": true },
      );
    return [
      h(
        "ol.pack-list",
        items.slice(from, from + PAGE).map((item, at) => this.row(item, from + at)),
      ),
      items.length > PAGE &&
        h(
          "div.pack-pages",
          turn("back", from - PAGE),
          `${from + 1}–${Math.min(from + PAGE, items.length)}`,
          turn("next", from + PAGE),
        ),
      this.removed && button(t("pack.restore"), () => this.restore(), { key: "restore" }),
      button(t("pack.add"), () => this.add(), { key: "add" }),
    ];
  }

  restore() {
    if (this.removed) this.draft.items.splice(this.removed.at, 0, this.removed.item);
    this.removed = null;
    this.draft.save();
  }

  /** @param {Item} item @param {number} at */
  row(item, at) {
    const { t } = this.state;
    const { items } = this.draft;
    const isOpen = item === this.open;
    /** @param {"up" | "down"} way @param {number} to */
    const mover = (way, to) =>
      iconButton(
        way,
        t(`pack.${way}`, { n: at + 1 }),
        () => {
          items.splice(to, 0, ...items.splice(at, 1));
          this.draft.save();
        },
        { key: way, disabled: to < 0 || to >= items.length },
      );
    const summary = h(
      "button.pack-summary",
      { type: "button", "aria-expanded": isOpen, onclick: () => this.show(isOpen ? null : item) },
      h("b", `${at + 1}`),
      h("bdi", item.text || t("pack.untitled")),
      !isOpen && lack(item) && h("span.mark", t("pack.unfinished")),
    );
    return h(
      "li",
      { key: item.key },
      h("div.pack-row", summary, mover("up", at - 1), mover("down", at + 1)),
      isOpen && this.form(item, at),
    );
  }

  /** The props of a field that writes into the draft.
   * @param {Record<string, any>} owner @param {string} name @returns {Props} */
  bound(owner, name) {
    const oninput = (/** @type {Event} */ { target }) => {
      owner[name] = /** @type {HTMLInputElement} */ (target).value;
      this.draft.save();
    };
    return { name, oninput, mount: (input) => Object.assign(input, { value: owner[name] }) };
  }

  /** @param {Item} item @param {number} at */
  form(item, at) {
    const { t } = this.state;
    const { draft } = this;
    /** @param {string} kind */
    function changeKind(kind) {
      item.kind = kind;
      while (item.options.length < 2) item.options.push({ text: "", right: !item.options.length });
      draft.save();
    }
    const remove = () => {
      this.removed = { item: draft.items.splice(at, 1)[0], at };
      draft.save();
    };
    const needs = lack(item);
    return h(
      "div.stack.pack-form",
      { mount: bringIntoView },
      h(
        "label.field",
        h("span", t("file.role.question")),
        h("textarea", { rows: 2, maxlength: 400, dir: "auto", ...this.bound(item, "text") }),
      ),
      choice(
        t("file.role.type"),
        KINDS.map((kind) => [kind, t(`pack.kind.${kind}`)]),
        item.kind,
        changeKind,
      ),
      item.kind === "choice"
        ? this.options(item)
        : field(t(`pack.answer.${item.kind}`), {
            key: "answer",
            maxlength: 400,
            ...this.bound(item, "answer"),
          }),
      this.media(item),
      h(
        "details.member",
        h("summary", t("pack.more")),
        h(
          "div.stack",
          Object.entries(EXTRAS).map(([name, props]) =>
            field(t(`file.role.${name}`), { ...props, ...this.bound(item, name) }),
          ),
        ),
      ),
      h("p.soft.pack-needs", needs && t(needs)),
      h(
        "div.row",
        button(t("pack.remove"), remove),
        button(t("pack.done"), () => this.show(null), { class: "hot" }),
      ),
    );
  }

  /** @param {Item} item */
  options({ options }) {
    const { t } = this.state;
    /** @param {() => unknown} change */
    const saving = (change) => () => {
      change();
      this.draft.save();
    };
    return h(
      "fieldset.choice.pack-options",
      h("legend", t("pack.options")),
      options.map((option, at) =>
        h(
          "p.field",
          h("input", {
            type: "checkbox",
            checked: option.right,
            "aria-label": t("pack.isRight", { n: at + 1 }),
            onchange: saving(() => Object.assign(option, { right: !option.right })),
          }),
          h("input", {
            "aria-label": t("pack.option", { n: at + 1 }),
            maxlength: 120,
            dir: "auto",
            autocomplete: "off",
            ...this.bound(option, "text"),
          }),
        ),
      ),
      options.length < MOST_OPTIONS &&
        h(
          "button.link",
          { type: "button", onclick: saving(() => options.push({ text: "", right: false })) },
          t("pack.addOption"),
        ),
    );
  }

  /** @param {Item} item */
  media(item) {
    const { t, display } = this.state;
    const { draft } = this;
    /** @param {File} file */
    const attach = (file) => {
      this.isAttaching = true;
      display.redraw();
      return draft.attach(item, file).finally(() => {
        this.isAttaching = false;
        display.redraw();
      });
    };
    /** @param {"picture" | "sound"} role @param {string} accept */
    const control = (role, accept) =>
      item[role]
        ? button(t(`pack.${role}.remove`), () => Object.assign(item, { [role]: "" }) && draft.save(), {
            key: role,
          })
        : fileButton(t(this.isAttaching ? "deck.reading" : `pack.${role}.add`), attach, {
            accept,
            disabled: this.isAttaching,
          });
    const [picture, sound] = [item.picture, item.sound].map((id) => id && draft.addressOf(id));
    return [
      picture && h("img.pack-thumbnail", { src: picture, alt: t("pack.picture.shown") }),
      sound && h("div.pack-sound", h("audio", { src: sound, controls: true, "aria-label": t("pack.sound") })),
      h("div.row", control("picture", "image/*"), control("sound", "audio/*")),
    ];
  }
}
