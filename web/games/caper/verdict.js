// A verdict in words: who won or fouled, why, and what it cost.

/** @typedef {import("./game.js").CaperTable} CaperTable */

/** @param {CaperTable} table @param {Wire.CaperVerdict} verdict */
export function headline({ t, name, you }, { outcome, by, action }) {
  if (by === null) return t("caper.void");
  const key = outcome === "won" ? `caper.won.${action}` : "caper.foul";
  return by === you ? t(`${key}.you`) : t(key, { name: name(by) });
}

/** @param {CaperTable} table @param {Wire.CaperVerdict} verdict */
export function consequence({ t, name, you }, { by, reason, contestants, transfers }) {
  const why = reason && t(`caper.why.${reason}`, { action: t(`caper.${contestants[by ?? ""]}`) });
  /** @type {Map<string, number>} */
  const taken = new Map();
  for (const { target, cards } of by === null ? [] : transfers)
    taken.set(target, (taken.get(target) ?? 0) + cards);
  const costs = [...taken].map(([id, n]) =>
    t(id === you ? "caper.youTake" : "caper.takes", { name: name(id), n }),
  );
  return [why, ...costs].filter(Boolean).join(" ");
}
