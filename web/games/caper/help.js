// Caper's box art, its rules in four pictures, and its practice race.

import { actionIcon, card, cardBack, jewel } from "./art.js";
import { drillTable } from "./drill.js";

/** @param {Kit} kit */
export const cover = (kit) =>
  kit.h(
    "div.caper-cover",
    { "aria-hidden": true },
    card(kit, { kind: "grab", colour: "ruby" }),
    jewel(kit),
    card(kit, { kind: "guard", colour: "ruby" }),
  );

/** @param {Kit} kit */
export function help(kit) {
  const { h, t } = kit;
  const [grab, guard] = /** @type {const} */ (["grab", "guard"]).map((kind) =>
    card(kit, { kind, colour: "emerald" }),
  );
  const press = (/** @type {"grab" | "guard"} */ action) =>
    h("span.caper-key", { "data-action": action }, actionIcon(kit, action));
  return [
    { picture: [cardBack(kit), card(kit, { kind: "grab", colour: "amber" })], text: t("caper.help.flip") },
    { picture: [grab, guard], text: t("caper.help.match") },
    { picture: [press("grab"), press("guard")], text: t("caper.help.race") },
    { picture: card(kit, { kind: "switcheroo", colour: null }), text: t("caper.help.swap") },
  ];
}

/** @param {Kit} kit */
export const buzzers = (kit) =>
  kit.h(
    "div.buzzers",
    kit.buzzer("grab", { label: kit.t("caper.grab"), key: "a", icon: actionIcon(kit, "grab") }),
    kit.buzzer("guard", { label: kit.t("caper.guard"), key: "l", icon: actionIcon(kit, "guard") }),
  );

/** Your card is up, and another player's turns over.
 * @param {Kit} kit @param {number} chance @param {boolean} shown @param {number} step @returns {Drill} */
export function warmUp(kit, chance, shown, step) {
  const { h, t } = kit;
  const { lesson, cards, action, more } = drillTable(chance, step);
  const [mine, theirs, switcheroo] = cards;
  const table = h(
    "div.caper-drill-cards",
    { "data-shown": shown },
    h("figure", card(kit, mine), h("figcaption", t("caper.warmUp.yours"))),
    switcheroo && h("figure", card(kit, switcheroo)),
    h("figure", shown ? card(kit, theirs) : cardBack(kit), h("figcaption", t("caper.warmUp.theirs"))),
  );
  return {
    action,
    more,
    isTricky: !!switcheroo,
    text: t(switcheroo ? "caper.warmUp.swap" : "caper.warmUp"),
    why: t(`caper.warmUp.${lesson}`, { action: t(`caper.${action}`) }),
    content: h("div.caper-drill", table, buzzers(kit)),
  };
}
