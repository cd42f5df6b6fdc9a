// A verdict in words and in a picture: who won or fouled, why, and what it cost.

import { actionIcon, card, cardBack, handsOff } from "./art.js";

/**
 * @typedef {import("./game.js").CaperTable} CaperTable
 * @typedef {Omit<Wire.LastVerdict, "reason"> & {reason: string | null}} Ruling
 */

/** A phone that was away has heard no verdict, or an older one than the view's.
 * @param {CaperTable} table @returns {Ruling | null} */
export function lastRuling({ verdict, view: { last_verdict } }) {
  return last_verdict && last_verdict.flip !== verdict?.flip ? last_verdict : verdict;
}

/** @param {CaperTable} table @param {Ruling} ruling */
export function headline({ t, name, you }, { outcome, by, action }) {
  if (by === null) return t("caper.void");
  const key = outcome === "won" ? `caper.won.${action}` : "caper.foul";
  return by === you ? t(`${key}.you`) : t(key, { name: name(by) });
}

/** @param {Ruling} ruling */
const isSwapped = ({ table }) => table.filter(({ top }) => top?.kind === "switcheroo").length % 2 === 1;

/** Whether another card is just like that of whoever pressed. @param {Ruling} ruling */
function hasTwin({ table, by }) {
  const own = table.find(({ id }) => id === by)?.top;
  const isSame = (/** @type {Wire.CaperSeat} */ { top }) =>
    top?.kind === own?.kind && top?.colour === own?.colour;
  return !!own?.colour && table.filter(isSame).length > 1;
}

/** Empty for a plain win. @param {CaperTable} table @param {Ruling} ruling */
export function why({ t }, ruling) {
  const { by, reason, contestants } = ruling;
  const cause =
    reason === "no_challenge" && hasTwin(ruling) ? "twins" : (reason ?? (isSwapped(ruling) && "won_swapped"));
  return cause ? t(`caper.why.${cause}`, { action: t(`caper.${contestants[by ?? ""]}`) }) : "";
}

/** @param {CaperTable} table @param {Ruling} ruling */
export function cost({ t, name, you }, { by, transfers }) {
  /** @type {Map<string, number>} */
  const taken = new Map();
  for (const { target, cards } of by === null ? [] : transfers)
    taken.set(target, (taken.get(target) ?? 0) + cards);
  const total = [...taken.values()].reduce((sum, n) => sum + n, 0);
  if (taken.size > 1 && !taken.has(you)) return t("caper.theyTake", { n: total });
  const [id, n] = [...taken].find(([id]) => id === you || taken.size === 1) ?? [];
  return id && n ? t(id === you ? "caper.youTake" : "caper.takes", { name: name(id), n }) : "";
}

/** The cards that mattered, and what they called for. Nothing for a plain win or a void.
 * @param {CaperTable} table @param {Ruling} ruling */
export function picture(table, ruling) {
  const { h } = table;
  const { by, reason, contestants } = ruling;
  if (by === null || !(reason || isSwapped(ruling))) return null;
  const wasMistimed = reason === "false_start" || reason === "too_late";
  const right = !wasMistimed && contestants[by];
  /** @param {Wire.CaperSeat} seat */
  function matters({ id, top }) {
    if (right) return id === by || (top?.kind === "switcheroo" && isSwapped(ruling));
    return reason === "no_challenge" || id in contestants;
  }
  const seats = ruling.table.filter(matters).sort((one, other) => +(other.id === by) - +(one.id === by));
  return h(
    "div.caper-picture",
    { class: !wasMistimed && seats[0]?.id === by && seats[0].top && "own" },
    wasMistimed ? cardBack(table) : seats.map(({ top }) => top && card(table, top, false)),
    h("i.caper-so"),
    right ? h("span.caper-key", { "data-action": right }, actionIcon(table, right)) : handsOff(table),
  );
}

/** For the results: a game that a foul decided needs saying so. @param {CaperTable} table */
export function ending(table) {
  const { h, t } = table;
  const ruling = lastRuling(table);
  return (
    ruling?.outcome === "foul" &&
    table.view.races_left !== 0 &&
    h(
      "div.caper-ending",
      picture(table, ruling),
      h("p", `${headline(table, ruling)} ${why(table, ruling)} ${t("caper.foulEnds")}`),
    )
  );
}
