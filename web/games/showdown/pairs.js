// The pairs on the table: turned over, argued for, voted on, and picked.

import { keeper, trophy } from "./art.js";

/** @typedef {import("./game.js").ShowdownTable} ShowdownTable */

const MAX_CASE_LENGTH = 280;
const SMALLEST_FIT = 0.2;
const SHRINK = 0.93;

/** @param {ShowdownTable} table */
export function pairs(table) {
  const { h, view, role } = table;
  const shown = onShow(view);
  const unturned = view.step === "reveal" ? Math.max(0, view.contestants.length - view.pairs.length) : 0;
  const loose = view.step === "result" ? [] : view.cases.filter(({ text, pair }) => text && !pair);
  const across = shown.length > 6 ? 4 : shown.length === 4 ? 2 : Math.min(3, shown.length);
  const contents = [view.step, view.pairs.length, view.cases.length, innerWidth, innerHeight];
  return h(
    "div.pairs",
    { key: view.round, vars: { across } },
    h(
      "ul",
      { "aria-live": "polite" },
      shown.map((pair) => pairItem(table, pair)),
    ),
    unturned > 0 &&
      h(
        "div.unturned",
        Array.from({ length: unturned }, () => keeper(table, 2)),
      ),
    loose.map((argument) => quote(table, argument)),
    decision(table),
    role === "screen" && h("span", { key: contents.join(), hidden: true, mount: shrinkToFit }),
  );
}

/** @param {Wire.ShowdownView} view */
function onShow(view) {
  if (view.step === "reveal") return view.pairs.slice(-1);
  if (view.step !== "result") return view.pairs;
  return view.pairs.filter(({ id }) => id === view.winner || id === favourite(view));
}

/** Nobody can scroll a TV, so its pairs get the largest type that fits. @param {HTMLElement} marker */
function shrinkToFit({ parentElement: board }) {
  for (let fit = 1; fit > SMALLEST_FIT; fit *= SHRINK) {
    board?.style.setProperty("--fit", `${fit}`);
    if (document.body.offsetHeight <= innerHeight) return;
  }
}

/** @param {Wire.ShowdownView} view */
function favourite({ votes, winner }) {
  const most = Math.max(1, ...Object.values(votes));
  return votes[winner ?? ""] === most ? winner : Object.keys(votes).find((id) => votes[id] === most);
}

/** @param {ShowdownTable} table */
const markedPair = ({ draft, view }) => draft(`pair:${view.round}`);

/** What pressing a pair does for this viewer, if anything. @param {ShowdownTable} table */
function pressing(table) {
  const { view, you, role, send } = table;
  if (!you || (view.step !== "case" && view.step !== "judge")) return null;
  if (role === "spectator")
    return (/** @type {string} */ pair) => send({ type: "vote", round: view.round, pair });
  const mayArgue =
    view.step === "case" && view.contestants.includes(you) && !view.cases.some(({ by }) => by === you);
  if (!mayArgue && view.judge !== you) return null;
  return markedPair(table).set;
}

/** @param {ShowdownTable} table @param {Wire.Pair} pair */
function pairItem(table, { id, challenger, twist }) {
  const { h, t, view, role } = table;
  const press = pressing(table);
  const authors = id === view.winner ? view.authors : null;
  const chosen = id === (role === "spectator" ? view.voted : markedPair(table).value);
  /** @param {string | undefined} author */
  const credit = (author) => author && h("span.credit", table.player(author), trophy(table), "+2");
  return h(
    "li",
    { key: id, class: authors && "winner" },
    h(
      press ? "button.pair" : "div.pair",
      press ? { "aria-pressed": chosen, onclick: () => press(id) } : {},
      h("span.slip.challenger", h("span", { dir: "auto" }, challenger.text), credit(authors?.challenger)),
      " ",
      h("span.slip.twist", h("span", { dir: "auto" }, twist.text), credit(authors?.twist)),
    ),
    view.step === "result"
      ? id === favourite(view) && h("p.quote", t("showdown.favourite", { n: view.votes[id] }))
      : view.cases.filter(({ pair }) => pair === id).map((argument) => quote(table, argument)),
  );
}

/** @param {ShowdownTable} table @param {Wire.Argument} argument */
const quote = ({ h, t, name }, { by, text }) =>
  h(
    "p.quote",
    text ? [h("b", h("bdi", name(by)), ": "), h("bdi", text)] : t("showdown.backs", { name: name(by) }),
  );

/** @param {ShowdownTable} table */
function decision(table) {
  const { h, t, view, you, role, room, send } = table;
  const { round, step } = view;
  const pair = markedPair(table).value || undefined;
  if (role === "spectator") return pressing(table) && h("p.soft", t("showdown.vote"));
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
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const text = new FormData(/** @type {HTMLFormElement} */ (event.target)).get("text") || undefined;
    send({ type: "case", round, pair, text });
  }
  return h(
    "form.decision.row",
    { onsubmit },
    typed &&
      h(
        "label.field",
        h("span", t("showdown.yourCase")),
        h("input", {
          ...table.draft(`case:${round}`).field,
          name: "text",
          maxlength: MAX_CASE_LENGTH,
          autocomplete: "off",
          dir: "auto",
        }),
      ),
    h("button.button.primary", t(typed ? "showdown.send" : "showdown.rest")),
  );
}
