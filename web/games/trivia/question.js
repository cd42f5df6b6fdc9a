// A question while it is open: its text, its clock, and the means to answer it.

import { colourOf, shape } from "./art.js";
import { readNumber, writeNumber } from "./numbers.js";

/** @typedef {Table<Wire.TriviaView>} TriviaTable */

const SECOND_MS = 1000;
const WARNING_S = 5;
const KEYS = "123456";

/** The longer a text, the smaller its type, in three steps. @param {number} letters @param {number} short */
export const sizeOf = (letters, short) =>
  letters <= short ? "short" : letters <= 2 * short ? "medium" : "long";

/** The built-in questions are in the room's language, whatever this page's is. @param {TriviaTable} table */
export const written = ({ view, room }) => ({
  dir: "auto",
  lang: view.built_in && `${room.settings.language ?? "en"}`,
});

/** @param {TriviaTable} table */
export const roundName = ({ t, view }) => (view.built_in ? t(`trivia.categories.${view.round}`) : view.round);

/** @param {TriviaTable} table */
const leftMs = ({ view, viewAgeMs }) => Math.max(0, (view.left_ms ?? 0) - viewAgeMs);

/** @param {TriviaTable} table @param {Child} controls */
export function heading(table, controls) {
  const { h, t, view, answers } = table;
  const seconds = Math.ceil(leftMs(table) / SECOND_MS);
  if (seconds > 0) table.redraw(leftMs(table) % SECOND_MS || SECOND_MS);
  const isLow = view.live && seconds <= WARNING_S;
  table.say(isLow && !answers.yours && t("trivia.hurry"));
  const counts = view.live && answers.count > 0 && (table.role !== "player" || !table.room.crowd);
  return [
    h(
      "header.trivia-head",
      h("b", t("trivia.number", { n: view.number, of: view.total })),
      h("bdi.soft", view.step !== "ready" && roundName(table)),
      counts && h("span.mark", t("trivia.answered", { n: answers.count, of: answers.of })),
      controls,
      view.live && h("span.trivia-seconds", { role: "timer", class: isLow && "low" }, seconds),
    ),
    h(
      "div.trivia-fuse",
      view.live &&
        view.question &&
        h("i", { key: view.flip, vars: { left: Math.max(seconds - 1, 0) / view.question.seconds } }),
    ),
  ];
}

/** @param {TriviaTable} table @param {Wire.Asked} question */
export function prompt(table, { text, picture, sound, worth }) {
  const { h, t, view } = table;
  return h(
    "section.trivia-prompt",
    { class: picture && `pictured ${sizeOf(text.length, 90)}` },
    h(
      "div.trivia-words",
      h("h2", { class: sizeOf(text.length, 90), ...written(table) }, text),
      view.live && worth !== 1000 && h("p.mark", t("trivia.worth", { n: worth })),
      view.live && sound && table.sound(sound),
    ),
    picture && table.picture(picture),
  );
}

/** @param {TriviaTable} table */
export const isAsked = ({ role, own, view, you }) =>
  role === "player" && !(own ? own.late : view.late.includes(you));

/** @param {TriviaTable} table @param {Wire.Asked} question */
export function options(table, question) {
  const { h, answers } = table;
  const canAnswer = isAsked(table);
  const size = sizeOf(Math.max(...question.options.map(({ length }) => length)), 24);
  /** @param {string} text @param {number} choice */
  function option(text, choice) {
    const content = [shape(table, choice), h("span", written(table), text)];
    const look = { key: `${table.view.flip} ${choice}`, vars: { colour: colourOf(choice) } };
    if (!canAnswer) return h("p.trivia-option", look, content);
    const pick = (/** @type {Event} */ event) =>
      leftMs(table) > 0 && table.answer({ type: "answer", choice }, event);
    const props = {
      type: "button",
      "data-key": KEYS[choice],
      "aria-pressed": answers.yours?.choice === choice,
      "aria-disabled": !!answers.yours,
      onclick: pick,
      onshortcut: pick,
    };
    return h("button.trivia-option", { ...look, ...props }, content);
  }
  return h(
    "div.trivia-options",
    { class: `${size} of-${question.options.length}` },
    question.options.map(option),
  );
}

/** @param {TriviaTable} table @param {Wire.Asked} question */
export function typing(table, { kind }) {
  const { h, t, view, answers } = table;
  if (!isAsked(table)) return h("p.trivia-hint", t(`trivia.onPhones.${kind}`));
  const { lang } = document.documentElement;
  const draft = table.draft(`typed ${view.flip}`);
  const number = kind === "number" ? readNumber(draft.value, lang) : null;
  const isReady = kind === "number" ? number !== null : !!draft.value.trim();
  if (answers.yours) return h("p.trivia-hint.given", { dir: "auto" }, givenText(table));
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const language = kind === "number" ? lang : undefined;
    if (isReady && leftMs(table) > 0) table.answer({ type: "answer", text: draft.value, language }, event);
  }
  /** An iPhone's number pad has no minus. @param {Event} event */
  function negate({ currentTarget }) {
    const input = /** @type {HTMLInputElement} */ (
      /** @type {HTMLButtonElement} */ (currentTarget).form?.elements[0]
    );
    input.value = draft.value.startsWith("-") ? draft.value.slice(1) : `-${draft.value}`;
    draft.set(input.value);
  }
  /** @param {HTMLElement} input */
  function mount(input) {
    draft.field.mount?.(input);
    input.focus({ preventScroll: true });
  }
  const plain = {
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "send",
    dir: "auto",
  };
  const echo =
    number === null
      ? draft.value.trim() && t("trivia.noNumber")
      : t("trivia.thatIs", { number: writeNumber(number, lang) });
  return h(
    "form.trivia-typing",
    { onsubmit },
    h(
      "label.field",
      h("span", t(`trivia.type.${kind}`)),
      h("input", {
        ...draft.field,
        ...plain,
        mount,
        maxlength: 120,
        inputmode: kind === "number" && "decimal",
      }),
    ),
    kind === "number" &&
      h("button.button", { type: "button", "aria-label": t("trivia.minus"), onclick: negate }, "±"),
    h("button.button.primary", { disabled: !isReady }, t("trivia.send")),
    kind === "number" && h("output", echo),
  );
}

/** This guest's answer in words, if the page knows it. @param {TriviaTable} table */
export function givenText({ view, answers: { yours } }) {
  if (typeof yours?.choice === "number") return view.question?.options[yours.choice] ?? "";
  const number = view.question?.kind === "number" ? readNumber(`${yours?.text}`, `${yours?.language}`) : null;
  return number === null ? `${yours?.text ?? ""}` : writeNumber(number, document.documentElement.lang);
}

/** Its place is always kept, so that no option moves. @param {TriviaTable} table */
export function receipt(table) {
  const { h, t, answers, role } = table;
  const state = answers.isStored ? "stored" : answers.yours ? "sending" : leftMs(table) > 0 ? "" : "timeUp";
  const text = role === "player" && (isAsked(table) ? state && t(`trivia.${state}`) : t("trivia.late"));
  table.say(text);
  return role === "player" && h("p.trivia-receipt", { class: state }, text);
}
