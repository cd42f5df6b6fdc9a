// Showdown's box art, and its rules in four pictures.

import { keeper, trophy } from "./art.js";

/** @param {Kit} kit */
export const cover = (kit) => kit.h("div.showdown-cover", keeper(kit, 1), trophy(kit), keeper(kit, 2));

/** @param {Kit} kit */
export function help(kit) {
  const { h, t } = kit;
  const [challenger, twist] = ["challenger", "twist"].map((kind) =>
    h("span.slip", { class: kind }, t(`showdown.sample.${kind}`)),
  );
  return [
    { picture: challenger, text: t("showdown.help.challenger") },
    { picture: [keeper(kit, 1), keeper(kit, 2)], text: t("showdown.help.twist") },
    { picture: h("span.pair", challenger, twist), text: t("showdown.help.case") },
    { picture: trophy(kit), text: t("showdown.help.judge") },
  ];
}
