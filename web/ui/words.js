// The interface's words, from catalogues in the browser's language.

/** @type {Record<string, string>} */
export const LANGUAGES = { en: "English", es: "Español", de: "Deutsch" };
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const SLOT = /\{(\w+)\}/g;

/** @param {string[]} preferred */
const bestOf = (preferred) =>
  preferred.map((tag) => tag.toLowerCase().split("-")[0]).find((tag) => tag in LANGUAGES) ?? "en";

export class Words {
  /** @param {string[]} preferred Language tags, best first. */
  constructor(preferred) {
    this.language = this.wanted = bestOf(preferred);
    this.plurals = new Intl.PluralRules(this.language);
    /** @type {Map<string, string>} */
    this.texts = new Map();
    /** The languages that each folder in use has. @type {Map<string, string[]>} */
    this.folders = new Map();
    /** By URL. @type {Map<string, [string, string][]>} */
    this.catalogues = new Map();
    /** A value named `n` picks the key's `.one` form where there is one. @type {Kit["t"]} */
    this.t = (key, values = {}) => {
      const counted =
        typeof values.n === "number" && this.texts.get(`${key}.${this.plurals.select(values.n)}`);
      const text = counted || (this.texts.get(key) ?? key);
      return text.replace(SLOT, (_, slot) => isolate(`${values[slot] ?? ""}`));
    };
  }

  /** @param {string} folder @param {string[]} available */
  async load(folder, available) {
    this.folders.set(folder, available);
    const { wanted } = this;
    const texts = await this.read(folder, wanted);
    if (wanted === this.wanted) for (const [key, text] of texts) this.texts.set(key, text);
  }

  /** Changes the language of every catalogue at once. @param {string[]} preferred */
  async prefer(preferred) {
    const language = bestOf(preferred);
    this.wanted = language;
    const catalogues = await Promise.all(
      [...this.folders.keys()].map((folder) => this.read(folder, language)),
    );
    if (language !== this.wanted) return;
    Object.assign(this, { language, plurals: new Intl.PluralRules(language) });
    for (const [key, text] of catalogues.flat()) this.texts.set(key, text);
  }

  /** @param {string} folder @param {string} language */
  async read(folder, language) {
    const available = this.folders.get(folder) ?? [];
    const url = `${folder}/${available.includes(language) ? language : available[0]}.json`;
    const texts = this.catalogues.get(url) ?? Object.entries(await (await fetch(url)).json());
    this.catalogues.set(url, texts);
    return texts;
  }

  /** A text that a catalogue need not have. @param {string} key */
  optional(key) {
    return this.texts.get(key);
  }

  /** @param {string[]} items */
  list(items) {
    return new Intl.ListFormat(this.language).format(items.map(isolate));
  }

  /** @param {number} us */
  milliseconds(us) {
    const style = { maximumFractionDigits: Math.abs(us) < 10_000 ? 1 : 0, useGrouping: false };
    return `${(us / 1000).toLocaleString(this.language, style)}\u00a0ms`;
  }

  /** The server's own words show only for a code that no catalogue has, which is a plug-in game's.
   * @param {import("../net/api.js").Problem} problem */
  explain({ code, message, details = {}, field }) {
    // A browser's exception has a number for its code, or none.
    if (typeof code !== "string") return this.t("error.unreachable");
    /** @type {Record<string, string | number>} */
    const values = { message, ...details };
    const keys = [`error.${code}.${field}`, `error.${code}.${field?.split(".")[1]}`, `error.${code}`];
    const key = keys.find((each) => this.texts.has(each)) ?? "";
    const text = this.optional(key);
    const fits = text && [...text.matchAll(SLOT)].every(([, slot]) => slot in values);
    return fits ? this.t(key, values) : message;
  }
}

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} text */
const isolate = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);
