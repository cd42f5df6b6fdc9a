// Caper's box art, its rules in four pictures, and its practice race.

import { actionIcon, card, cardBack, jewel } from "./art.js";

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

// This share of tries turns up another colour. The first always does, since a beginner presses on any card.
const DECOYS = 0.25;

/** Your card is up, and another player's turns over. @param {Kit} kit @param {number} chance @param {boolean} shown */
export function warmUp(kit, chance, shown) {
  const { h, t } = kit;
  const grabs = Math.floor(chance * 8) % 2 === 1;
  const mine = grabs ? "grab" : "guard";
  const isDecoy = chance < DECOYS;
  const theirs = card(kit, { kind: grabs ? "guard" : "grab", colour: isDecoy ? "ruby" : "emerald" });
  const cards = h(
    "div.caper-drill-cards",
    h("figure", card(kit, { kind: mine, colour: "emerald" }), h("figcaption", t("caper.warmUp.yours"))),
    h("figure", shown ? theirs : cardBack(kit), h("figcaption", t("caper.warmUp.theirs"))),
  );
  return { action: isDecoy ? "" : mine, content: h("div.caper-drill", cards, buzzers(kit)) };
}
