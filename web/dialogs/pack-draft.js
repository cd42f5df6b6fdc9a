// The questions that a host is working on. They outlive a reload and the room, with their pictures and sounds.

import { clearBut, keep, take } from "../device/shelf.js";
import { request } from "../net/api.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {"picture" | "sound"} MediaRole
 * @typedef {{key: string, kind: string, text: string, options: {text: string, right: boolean}[], answer: string,
 *   round: string, points: string, seconds: string, explanation: string, notes: string, difficulty: string,
 *   picture: string, sound: string}} Item
 * @typedef {import("./file-reading.js").Reading & {id: string, questions: Wire.Question[]}} Upload
 */

const KEY = "pack";
const LETTERS = "ABCDEF";
const FIRST_OPTIONS = 4;
/** @type {MediaRole[]} */
const MEDIA = ["picture", "sound"];

/** @param {Partial<Wire.Question>} [question] @returns {Item} */
export function itemOf(question = {}) {
  const {
    kind = "choice",
    text = "",
    options = Array(FIRST_OPTIONS).fill(""),
    answers = [],
    number,
  } = question;
  const { round = "", explanation = "", notes = "", difficulty = "", picture = "", sound = "" } = question;
  const spellings = answers.map((each) => each.replaceAll("|", "\\|")).join(" | ");
  // A fourth decimal keeps a number such as 3.142 from being read as thousands.
  const plainly = `${number}`.replace(/\.\d{3}$/, "$&0");
  return {
    ...{ key: `${Math.random()}`, kind, text, round, explanation, notes, difficulty, picture, sound },
    options: options.map((each, at) => ({
      text: each,
      right: answers.length ? answers.includes(each) : at === 0,
    })),
    answer: kind === "choice" ? "" : kind === "number" ? plainly : spellings,
    points: `${question.points ?? ""}`,
    seconds: `${question.seconds ?? ""}`,
  };
}

/** @param {Item} item */
const filled = ({ options }) => options.filter(({ text }) => text.trim());

/** What an item still needs, as a catalogue's key. @param {Item} item */
export function lack(item) {
  if (!item.text.trim()) return "pack.needs.text";
  if (item.kind !== "choice") return item.answer.trim() ? null : "pack.needs.answer";
  if (filled(item).length < 2) return "pack.needs.options";
  return filled(item).some(({ right }) => right) ? null : "pack.needs.right";
}

/** As the server's reader takes it. @param {Item} item */
function asFile(item) {
  const { key: _, kind, text, options: __, answer, ...extras } = item;
  const options = kind === "choice" ? filled(item) : [];
  return {
    ...{ question: text, type: kind, answer: options.length ? "" : answer, ...extras },
    options: options.map((each) => each.text),
    "right option letters": options.flatMap(({ right }, at) => (right ? LETTERS[at] : [])).join(", "),
  };
}

export class PackDraft {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Item[]} */
    this.items = [];
    /** What was here before a file was read, until the host takes it back or drops it. @type {Item[]} */
    this.earlier = [];
    this.isKept = true;
    /** Each picture's and sound's address, for this page. @type {Map<string, string>} */
    this.addresses = new Map();
  }

  async load() {
    Object.assign(this, await take(KEY));
    await clearBut([KEY, ...this.mediaIds]);
    return this;
  }

  get mediaIds() {
    return [
      ...new Set([...this.items, ...this.earlier].flatMap((item) => MEDIA.map((role) => item[role]))),
    ].filter(Boolean);
  }

  async save() {
    this.state.display.redraw();
    this.isKept = await keep(KEY, { items: this.items, earlier: this.earlier });
  }

  /** @param {Wire.Question[]} questions @param {boolean} isSameFile It was only read in another way. */
  async replace(questions, isSameFile) {
    if (!isSameFile) this.earlier = [...this.earlier, ...this.items];
    this.items = questions.map((question) => itemOf(question));
    await this.save();
    for (const id of this.mediaIds) await this.keepMedia(id);
  }

  /** @param {Item} item @param {Blob} file A picture or a sound. */
  async attach(item, file) {
    const id = await this.uploadMedia(file);
    await this.keepMedia(id);
    item[id.startsWith("p") ? "picture" : "sound"] = id;
    await this.save();
  }

  /** Empty until this browser's copy has been read. @param {string} id */
  addressOf(id) {
    if (!this.addresses.has(id)) {
      this.addresses.set(id, "");
      take(id).then((kept) => {
        const { code } = this.state.room;
        this.addresses.set(id, kept ? URL.createObjectURL(kept.blob) : `api/rooms/${code}/media/${id}`);
        this.state.display.redraw();
      });
    }
    return this.addresses.get(id);
  }

  /** Has the server read it, after sending this room any media that came from another. @returns {Promise<Upload>} */
  async upload() {
    /** @type {Map<string, string>} */
    const ids = new Map();
    for (const id of this.mediaIds) ids.set(id, await this.idInRoom(id));
    const rows = this.items.map((item) =>
      asFile({ ...item, picture: ids.get(item.picture) ?? "", sound: ids.get(item.sound) ?? "" }),
    );
    return this.post("packs", new Blob([JSON.stringify(rows)]));
  }

  /** @param {string} id */
  async idInRoom(id) {
    const { code } = this.state.room;
    const kept = await take(id);
    if (!kept || kept.code === code) return kept?.id ?? id;
    const uploaded = await this.uploadMedia(kept.blob);
    await keep(id, { blob: kept.blob, code, id: uploaded });
    return uploaded;
  }

  /** @param {string} id */
  async keepMedia(id) {
    const { code } = this.state.room;
    if (await take(id)) return;
    const blob = await request(`rooms/${code}/media/${id}`).then(
      (response) => response.blob(),
      () => null,
    );
    if (blob && !(await keep(id, { blob, code, id }))) this.isKept = false;
  }

  /** @param {Blob} file @returns {Promise<string>} */
  async uploadMedia(file) {
    return (await this.post("media", file)).id;
  }

  /** @param {string} what @param {Blob} body */
  async post(what, body) {
    const { session, words } = this.state;
    return (
      await request(`rooms/${session.code}/${what}`, { token: session.token, body, language: words.language })
    ).json();
  }
}
