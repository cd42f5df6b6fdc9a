// Caper's box art, and its rules in four pictures.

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
