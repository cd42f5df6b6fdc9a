// Bringing a file, for decks and packs alike: upload or paste it, and settle whatever the server had to guess.

import { loadStyles } from "../kit/modules.js";
import { request } from "../net/api.js";
import { button, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{title: string, columns: string[], roles: (string | null)[], rows: string[][]}} FileTable
 * @typedef {{kind?: string, encoding?: string, columns?: Record<string, string>}} Choices
 * @typedef {{notes: string[], tables: FileTable[], encoding: string | null}} Reading
 */

const ENCODINGS = [
  "windows-1252",
  "mac-roman",
  "windows-1250",
  "windows-1251",
  "cp850",
  "shift_jis",
  "gb18030",
];

export const styles = loadStyles("static/styles/files.css").catch(() => {});

/** @param {HTMLElement} element */
export const bringIntoView = (element) => element.scrollIntoView({ block: "nearest" });

/** The browser would label a visible file field in its own language.
 * @param {string} label @param {(file: File) => unknown} chosen @param {Props & {accept?: string}} [props] */
export function fileButton(label, chosen, { accept, ...props } = {}) {
  /** @param {Event} event */
  function onchange({ target }) {
    const input = /** @type {HTMLInputElement} */ (target);
    if (input.files?.[0]) chosen(input.files[0]);
    // The same file may be chosen again once it is mended.
    input.value = "";
  }
  const onclick = (/** @type {Event} */ { currentTarget }) =>
    /** @type {HTMLElement} */ (/** @type {Element} */ (currentTarget).previousElementSibling).click();
  return [
    h("input", { type: "file", hidden: true, accept, onchange }),
    h("button.button", { type: "button", onclick, ...props }, label),
  ];
}

/** @template {Reading} T */
export class FileReading {
  /** @param {State} state @param {"deck" | "pack"} what @param {string[]} roles What a column may hold.
   * @param {number} mostBytes @param {(reading: T | null, name: string) => void} done Null while there is none. */
  constructor(state, what, roles, mostBytes, done) {
    this.state = state;
    this.what = what;
    this.roles = roles;
    this.mostBytes = mostBytes;
    this.done = done;
    /** @type {{body: Blob, name: string, choices: Choices} | null} */
    this.file = null;
    /** @type {FileTable[]} */
    this.tables = [];
    /** @type {string | null} */
    this.encoding = null;
    this.status = "";
    this.isRefused = false;
    /** It is a bare list, whose kind the host must name. */
    this.isUntyped = false;
  }

  /** @param {Blob} body @param {string} name @param {Choices} [choices] */
  async read(body, name, choices = {}) {
    const { t, display, words, session } = this.state;
    const file = { body, name, choices };
    Object.assign(this, { file, tables: [], encoding: choices.encoding, isRefused: false, isUntyped: false });
    this.status = t(body.size > this.mostBytes ? `${this.what}.tooLarge` : "deck.reading");
    this.done(null, name);
    display.redraw();
    if (body.size > this.mostBytes) return;
    const { columns = {}, ...others } = choices;
    const query = new URLSearchParams(others);
    for (const [column, role] of Object.entries(columns))
      if (role) query.append("column", `${column}=${role}`);
    try {
      const path = `rooms/${session.code}/${this.what}s?${query}`;
      /** @type {T} */
      const reading = await (
        await request(path, { token: session.token, body, language: words.language })
      ).json();
      if (this.file !== file) return;
      Object.assign(this, {
        status: "",
        tables: reading.tables,
        encoding: reading.encoding ?? choices.encoding,
      });
      this.done(reading, name);
    } catch (error) {
      if (this.file !== file) return;
      const refusal = /** @type {import("../net/api.js").Refusal} */ (error);
      Object.assign(this, {
        tables: refusal.tables ?? [],
        isRefused: true,
        isUntyped: !!refusal.details?.untyped,
      });
      this.status = this.isUntyped ? t("deck.whichKind") : words.explain(refusal);
    }
    display.redraw();
  }

  /** Reads the same file in another way. @param {Choices} choices */
  again(choices) {
    if (this.file) this.read(this.file.body, this.file.name, { ...this.file.choices, ...choices });
  }

  /** @param {string} example */
  inputs(example) {
    const { t } = this.state;
    return [
      fileButton(t(`${this.what}.file`), (file) => this.read(file, file.name)),
      form(
        ({ text }) => this.read(new Blob([text]), ""),
        h(
          "label.field",
          h("span", t("deck.paste")),
          h("textarea", { name: "text", rows: 3, required: true, placeholder: example }),
        ),
        h("button.button", t(`${this.what}.read`)),
      ),
    ];
  }

  /** What went wrong, and what the host can choose. @param {Child} [kinds] Offered for a bare list. */
  doubts(kinds) {
    const { t } = this.state;
    const { status, tables, encoding, isRefused, isUntyped } = this;
    const said = h(
      "div.stack",
      { key: status, mount: bringIntoView },
      h("p.warning", status),
      isUntyped && kinds,
    );
    return [
      h("div.stack", { role: "status" }, status && said),
      encoding && this.encodings(encoding),
      tables.length > 0 &&
        h(
          "details.member.file-columns",
          { open: isRefused && !isUntyped },
          h("summary", t("file.columns")),
          tables.map((table) => this.table(table)),
          button(t("file.again"), () => this.again({ columns: this.chosenRoles() }), { class: "hot" }),
        ),
    ];
  }

  chosenRoles() {
    const pairs = this.tables.flatMap(({ columns, roles }) =>
      columns.map((name, at) => [name, roles[at] ?? ""]),
    );
    return Object.fromEntries(pairs);
  }

  /** @param {string} current */
  encodings(current) {
    const onchange = (/** @type {Event} */ { target }) =>
      this.again({ encoding: Reflect.get(target ?? {}, "value") });
    const names = [...new Set([current.toLowerCase(), ...ENCODINGS])];
    const options = names.map((name, at) => h("option", { key: name, selected: at === 0 }, name));
    return h("label.field", h("span", this.state.t("file.encoding")), h("select", { onchange }, options));
  }

  /** @param {FileTable} table */
  table({ title, columns, roles, rows }) {
    const { t } = this.state;
    /** @param {string} name @param {number} at */
    function head(name, at, offered = [""]) {
      const onchange = (/** @type {Event} */ { target }) => {
        roles[at] = Reflect.get(target ?? {}, "value");
      };
      const options = offered.map((value) =>
        h("option", { value, selected: value === (roles[at] ?? "") }, t(`file.role.${value || "none"}`)),
      );
      return h("th", h("select", { "aria-label": t("file.column", { name }), onchange }, options));
    }
    return h(
      "div.file-table",
      { tabindex: 0, role: "group", "aria-label": title || t("file.columns") },
      h(
        "table",
        title && h("caption", title),
        h(
          "tr",
          columns.map((name, at) => head(name, at, ["", ...this.roles])),
        ),
        rows.map((row) =>
          h(
            "tr",
            row.map((cell) => h("td", { dir: "auto" }, cell)),
          ),
        ),
      ),
    );
  }
}
