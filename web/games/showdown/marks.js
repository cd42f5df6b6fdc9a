// What a player has marked or typed in this step. The server gets a copy, which counts if the step ends.

/** @typedef {import("./game.js").ShowdownTable} ShowdownTable */

/** @param {ShowdownTable} table */
export const markedPair = ({ draft, view }) => draft(`pair:${view.round}`);

/** @param {ShowdownTable} table */
export const typedCase = ({ draft, view }) => draft(`case:${view.round}`);

/** @param {ShowdownTable} table */
export const typedCard = ({ draft, view }) => draft(`card:${view.round}:${view.step}`);

/** The typed card as it was when a card was last played. It counts again once it is changed.
 * @param {ShowdownTable} table */
export const setAside = ({ draft, view }) => draft(`aside:${view.round}:${view.step}`);

/** @param {ShowdownTable} table */
export const mayArgue = ({ view, you }) =>
  view.step === "case" && view.contestants.includes(you) && !view.cases.some(({ by }) => by === you);

/** @param {ShowdownTable} table */
export const mayJudge = ({ view, you }) => view.judge === you && ["case", "judge"].includes(view.step);

/** @param {ShowdownTable} table */
export function pendingCard(table) {
  const { value } = typedCard(table);
  const { can_write, picked } = table.view;
  const text = value.trim().replace(/\s+/g, " ");
  return can_write && value !== setAside(table).value && text !== picked?.text ? text : "";
}

/** @param {ShowdownTable} table */
export function sendMarks(table) {
  const { round, step, can_write } = table.view;
  const mark = { type: "mark", round, step };
  if (can_write) table.sendDraft({ ...mark, text: pendingCard(table) });
  else if (mayArgue(table) || mayJudge(table))
    table.sendDraft({ ...mark, text: typedCase(table).value, pair: markedPair(table).value || null });
}
