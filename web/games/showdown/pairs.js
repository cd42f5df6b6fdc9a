// The pairs on the table: turned over, argued for, voted on, and picked.

import { keeper, trophy } from "./art.js";
import { markedPair, mayArgue, mayJudge, typedCase } from "./marks.js";

/** @typedef {import("./game.js").ShowdownTable} ShowdownTable */

const MAX_CASE_LENGTH = 280;
const COMPOSING_KEY = 229;
// How many letters a big screen puts in one box before it starts another.
const BOXFUL = 420;
// The most letters in a box that shares its line with one, two and three others.
const LINE_SHARES = [BOXFUL, 240, 120];

/** @typedef {{pair: Wire.Pair | null, cases: Wire.Argument[]}} Box */

/** @param {ShowdownTable} table */
export function pairs(table) {
  const { h, view } = table;
  const shown = boxes(table);
  for (const { pair } of shown) {
    table.say(pair && `${pair.challenger.text} ${pair.twist.text}`);
  }
  for (const { by, text } of view.cases) table.say(text && `${table.name(by)}: ${text}`);
  const unturned = view.step === "reveal" ? Math.max(0, view.contestants.length - view.pairs.length) : 0;
  const longest = Math.max(0, ...shown.map(letters));
  const fewest = shown.length > 6 ? 4 : shown.length === 4 ? 2 : Math.min(3, shown.length);
  /** How many boxes of its length share a line. @param {Box} box */
  const across = (box) => Math.min(fewest, 1 + LINE_SHARES.filter((most) => letters(box) <= most).length);
  return h(
    "div.pairs.fills",
    { key: view.round, class: longest > 240 && "long", vars: { widest: longest > 240 ? "64rem" : "42rem" } },
    table.paged(
      h(
        "ul",
        shown.map((box) =>
          box.pair
            ? pairItem(table, box.pair, box.cases, across(box))
            : h(
                "li",
                { vars: { across: across(box) } },
                box.cases.map((argument) => quote(table, argument)),
              ),
        ),
      ),
      view.wait_ms ?? undefined,
    ),
    unturned > 0 &&
      h(
        "div.unturned",
        Array.from({ length: unturned }, () => keeper(table, 2)),
      ),
    view.step === "judge" && caseList(table),
    decision(table),
  );
}

/** Whether cases stand under their pairs. Where pairs are pressed, each new case would move those below it.
 * @param {ShowdownTable} table */
const hasBoxes = ({ role, you }) => role === "screen" || !you;

/** The cases in the order in which they came, each with the pair that it is for. @param {ShowdownTable} table */
export function caseList(table) {
  const { h, view } = table;
  const cases = view.cases.filter(({ text, pair }) => text || pair);
  if (hasBoxes(table) || !cases.length) return null;
  const press = pressing(table);
  /** @param {Wire.Argument} argument */
  function item(argument) {
    const pair = view.pairs.find(({ id }) => id === argument.pair);
    const props = pair &&
      press && { "aria-pressed": isChosen(table, pair.id), onclick: () => press(pair.id) };
    const cards = pair && [pair.challenger, pair.twist].map(({ text }) => h("span", `${text} `));
    return h(
      "li",
      { key: argument.by },
      h(
        props ? "button.case" : "div.case",
        props || {},
        cards && h("span.case-pair", { dir: "auto", lang: view.language }, cards),
        quote(table, argument),
      ),
    );
  }
  return h("ul.cases", cases.map(item));
}

/** @param {ShowdownTable} table @param {string} pair */
const isChosen = (table, pair) =>
  pair === (table.role === "spectator" ? table.view.voted : markedPair(table).value);

/** @param {Box} box */
const letters = ({ pair, cases }) =>
  [pair?.challenger, pair?.twist, ...cases].reduce(
    (sum, each) => sum + (each ? (each.text?.length ?? 40) : 0),
    0,
  );

/** Each pair with its cases, and then the cases for no pair. A box must fit one page of a big screen.
 * @param {ShowdownTable} table @returns {Box[]} */
function boxes(table) {
  const { view } = table;
  if (view.step === "reveal") return view.pairs.slice(-1).map((pair) => ({ pair, cases: [] }));
  if (view.step === "result") {
    const ids = new Set([view.winner, ...favourites(view)]);
    return [...ids].map((id) => ({ pair: view.pairs.find((pair) => pair.id === id) ?? null, cases: [] }));
  }
  if (!hasBoxes(table)) return view.pairs.map((pair) => ({ pair, cases: [] }));
  /** @type {Box[]} */
  const filled = [];
  for (const pair of view.pairs) {
    filled.push({ pair, cases: [] });
    for (const argument of view.cases.filter((each) => each.pair === pair.id)) {
      const { cases } = filled[filled.length - 1];
      const overflows = cases.length > 3 || letters({ pair, cases: [...cases, argument] }) > BOXFUL;
      if (cases.length && overflows) filled.push({ pair, cases: [argument] });
      else cases.push(argument);
    }
  }
  const loose = view.cases.filter(({ text, pair }) => text && !pair);
  return [...filled, ...loose.map((argument) => ({ pair: null, cases: [argument] }))];
}

/** @param {Wire.ShowdownView} view */
function favourites({ votes }) {
  const most = Math.max(1, ...Object.values(votes));
  return Object.keys(votes).filter((id) => votes[id] === most);
}

/** With no pick from the judge: whether another pair was backed as often as the winner.
 * @param {Wire.ShowdownView} view */
export function wonByLot({ pairs, cases, winner }) {
  const backers = (/** @type {string | null} */ id) => cases.filter(({ pair }) => pair === id).length;
  return pairs.some(({ id }) => id !== winner && backers(id) === backers(winner));
}

/** What pressing a pair does for this viewer, if anything. @param {ShowdownTable} table */
function pressing(table) {
  const { view, you, role, send } = table;
  if (!you || (view.step !== "case" && view.step !== "judge")) return null;
  if (role === "spectator")
    return (/** @type {string} */ pair) => send({ type: "vote", round: view.round, pair });
  const { value, set } = markedPair(table);
  return mayArgue(table) || mayJudge(table)
    ? (/** @type {string} */ pair) => set(pair === value ? "" : pair)
    : null;
}

/** @param {ShowdownTable} table @param {Wire.Pair} pair @param {Wire.Argument[]} cases @param {number} across */
function pairItem(table, { id, challenger, twist }, cases, across) {
  const { h, t, view } = table;
  const press = pressing(table);
  const loved = favourites(view);
  const authors = id === view.winner ? view.authors : null;
  const isArgued = id === view.argued && hasBoxes(table);
  /** @param {string | undefined} author */
  const credit = (author) => author && h("span.credit", table.player(author), trophy(table), "+2");
  return h(
    "li",
    {
      key: id,
      class: authors ? "winner" : isArgued && "argued",
      "data-follow": !!authors || isArgued,
      vars: { across },
    },
    h(
      press ? "button.pair" : "div.pair",
      press ? { "aria-pressed": isChosen(table, id), onclick: () => press(id) } : {},
      h(
        "span.slip.challenger",
        h("span", { dir: "auto", lang: view.language }, challenger.text),
        credit(authors?.challenger),
      ),
      " ",
      h(
        "span.slip.twist",
        h("span", { dir: "auto", lang: view.language }, twist.text),
        credit(authors?.twist),
      ),
    ),
    loved.includes(id) &&
      h("p.quote", t(loved.length > 1 ? "showdown.favourites" : "showdown.favourite", { n: view.votes[id] })),
    cases.map((argument) => quote(table, argument)),
    isArgued && h("p.quote.speaking", t("showdown.argues", { name: table.name(view.waiting[0]) })),
  );
}

/** @param {ShowdownTable} table @param {Wire.Argument} argument */
function quote({ h, t, name }, { by, text, by_bot }) {
  const speaker = by_bot ? t("showdown.botFor", { name: name(by) }) : name(by);
  return h(
    "span.quote",
    text ? [h("b", h("bdi", speaker), ": "), h("bdi", text)] : t("showdown.backs", { name: speaker }),
  );
}

/** @param {ShowdownTable} table */
function decision(table) {
  const { h, t, view, you, room, send } = table;
  const { round, step } = view;
  const pair = markedPair(table).value || undefined;
  if (!view.waiting.includes(you)) return null;
  if (step === "judge") {
    const pick = () => send({ type: "pick", round, pair });
    return h(
      "div.decision",
      h("button.button.primary", { disabled: !pair, onclick: pick }, t("showdown.crown")),
    );
  }
  if (step !== "case") return null;
  const typed = room.settings.cases === "typed";
  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    const text = typedCase(table).value || undefined;
    send({ type: "case", round, pair, text });
  }
  /** @param {KeyboardEvent} event */
  function sendOnEnter(event) {
    // Safari ends a composition before the Enter that confirms it, and then gives that key this code.
    if (event.key !== "Enter" || event.isComposing || event.keyCode === COMPOSING_KEY) return;
    event.preventDefault();
    if (typedCase(table).value.trim()) onsubmit(event);
  }
  const { value, field } = typedCase(table);
  return h(
    "form.decision.row",
    { onsubmit, class: value.length > 60 && "long" },
    typed &&
      h(
        "label.field",
        h("span", t("showdown.yourCase"), value && ` · ${value.length}/${MAX_CASE_LENGTH}`),
        // An unseen copy of the text makes the box as tall as it needs to be.
        h(
          "div.growing",
          { "data-text": value },
          h("textarea", {
            ...field,
            rows: 1,
            enterkeyhint: "send",
            onkeydown: sendOnEnter,
            name: "text",
            maxlength: MAX_CASE_LENGTH,
            autocomplete: "off",
            dir: "auto",
          }),
        ),
      ),
    h("button.button.primary", t(typed ? "showdown.send" : "showdown.rest")),
  );
}
