// Buzzer's box art, and its rules in three pictures.

/** @param {Kit} kit @param {string} colour */
export const dome = ({ h }, colour) =>
  h(
    "svg.buzzer-dome",
    { viewBox: "0 0 100 80", "aria-hidden": true },
    h("path", { d: "M18 58a32 32 0 0 1 64 0z", fill: colour }),
    h("path", { d: "M30 48a22 22 0 0 1 14-14", class: "shine" }),
    h("rect", { x: 8, y: 58, width: 84, height: 16, rx: 6, fill: "#fff8ea" }),
    h("path", { d: "M50 6v10M20 16l7 8M80 16l-7 8", class: "rays" }),
  );

/** @param {Kit} kit */
export const cover = (kit) => dome(kit, "#ff6b9d");

/** @param {Kit} kit */
export const help = (kit) => [
  { picture: dome(kit, "#8373d6"), text: kit.t("buzzer.help.wait") },
  { picture: dome(kit, "#ff6b9d"), text: kit.t("buzzer.help.buzz") },
  { picture: dome(kit, "#3fe0c5"), text: kit.t("buzzer.help.answer") },
];
