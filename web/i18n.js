// The interface's words, from catalogues in the browser's language.

import { stored } from "./storage.js";

/** @type {Record<string, string>} */
export const LANGUAGES = { en: "English", es: "Español", de: "Deutsch" };
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;

export const language =
  [stored("language") ?? "", ...navigator.languages]
    .map((tag) => tag.toLowerCase().split("-")[0])
    .find((tag) => tag in LANGUAGES) ?? "en";

const plurals = new Intl.PluralRules(language);
/** @type {Map<string, string>} */
const texts = new Map();

/** @param {string} folder @param {string[]} available */
export async function loadCatalogue(folder, available) {
  const response = await fetch(`${folder}/${available.includes(language) ? language : available[0]}.json`);
  for (const [key, text] of Object.entries(await response.json())) texts.set(key, text);
}

/** @param {string} key */
export const hasText = (key) => texts.has(key);

/** A value named `n` picks the key's `.one` form where there is one.
 * @type {Kit["t"]} */
export function t(key, values = {}) {
  const counted = typeof values.n === "number" ? texts.get(`${key}.${plurals.select(values.n)}`) : undefined;
  return (counted ?? texts.get(key) ?? key).replace(/\{(\w+)\}/g, (_, slot) =>
    isolate(`${values[slot] ?? ""}`),
  );
}

/** @param {string[]} items */
export const listOf = (items) => new Intl.ListFormat(language).format(items.map(isolate));

/** @param {number} us */
export function milliseconds(us) {
  const digits = Math.abs(us) < 10_000 ? 1 : 0;
  return `${(us / 1000).toLocaleString(language, { maximumFractionDigits: digits, useGrouping: false })}\u00a0ms`;
}

/** @param {{code: string, message: string, details?: Record<string, number>}} error */
export function explain({ code, message, details = {} }) {
  const key = `error.${code}`;
  const slots = [...(texts.get(key) ?? "").matchAll(/\{(\w+)\}/g)].map((match) => match[1]);
  const values = { message, ...details };
  return texts.has(key) && slots.every((slot) => slot in values) ? t(key, values) : message;
}

/** Keeps a right-to-left name from reordering the sentence around it. @param {string} text */
const isolate = (text) => (RIGHT_TO_LEFT.test(text) ? `\u2068${text}\u2069` : text);
