// Caper's pictures. A colour is always drawn with its symbol.

const INK = "#1b1240";
const PAPER = "#fff8ea";

/** Each symbol fills a box of 40 around the origin. */
const SUITS = {
  ruby: { paint: "#f5365c", symbol: "M0 18C-26 0-20-17-9-17-4-17 0-13 0-9 0-13 4-17 9-17 20-17 26 0 0 18z" },
  amber: { paint: "#ffc21f", symbol: "M0-21l6 13 15 2-11 10 3 15L0 12l-13 7 3-15-11-10 15-2z" },
  emerald: { paint: "#1fcf7f", symbol: "M0-20L20 15h-40z" },
  sapphire: { paint: "#2f9bff", symbol: "M-15-15h30v30h-30z" },
  amethyst: { paint: "#c06bff", symbol: "M4-19A19 19 0 1 0 19 7 15 15 0 0 1 4-19z" },
};
const HAND =
  "M27 62V30a6 6 0 0 1 12 0v18h2V21a6 6 0 0 1 12 0v27h2V24a6 6 0 0 1 12 0v26h2V35a6 6 0 0 1 12 0v40c0 17-11 28-28 28-14 0-21-6-28-17L11 66c-4-7 5-13 10-7z";
const SHIELD = "M50 15c11 7 22 10 35 10v31c0 23-15 38-35 47C30 94 15 79 15 56V25c13 0 24-3 35-10z";
const SWAP = ["M18 38h40V24l27 22-27 22V54H18z", "M82 72H42V58L15 80l27 22V88h40z"];

/** @param {Kit} kit @param {string} label @param {Child[]} content */
const blank = ({ h }, label, ...content) =>
  h("svg.card", { viewBox: "0 0 100 136", role: "img", "aria-label": label }, content);

/** @param {Kit} kit @param {string} fill */
const stock = ({ h }, fill) =>
  h("rect", { x: 2, y: 2, width: 96, height: 132, rx: 11, fill, stroke: PAPER, "stroke-width": 4 });

/** @param {Kit} kit @param {Wire.CaperCard} face @param {boolean} [captioned] A small card has no room. */
export function card(kit, { kind, colour }, captioned = true) {
  const { h, t } = kit;
  const word = t(`caper.${kind}`);
  /** @param {string} fill */
  const caption = (fill) =>
    captioned &&
    h(
      "text",
      { x: 50, y: 124, fill, textLength: Math.min(82, word.length * 13), lengthAdjust: "spacingAndGlyphs" },
      word,
    );
  if (!colour) {
    const arrows = [h("path", { d: SWAP[0], fill: "#ff4f8b" }), h("path", { d: SWAP[1], fill: "#3fe0c5" })];
    return blank(kit, word, stock(kit, "#0b0720"), arrows, caption(PAPER));
  }
  const { paint, symbol } = SUITS[colour];
  const grabs = kind === "grab";
  return blank(
    kit,
    `${word}, ${t(`caper.${colour}`)}`,
    stock(kit, paint),
    h("path", {
      d: grabs ? HAND : SHIELD,
      fill: grabs ? PAPER : INK,
      stroke: grabs ? INK : PAPER,
      "stroke-width": 3,
      "stroke-linejoin": "round",
    }),
    h("path", {
      d: symbol,
      fill: paint,
      stroke: grabs ? INK : PAPER,
      "stroke-width": 2.5,
      "stroke-linejoin": "round",
      transform: grabs ? "translate(54 75) scale(.92)" : "translate(50 57) scale(1.1)",
    }),
    caption(INK),
  );
}

/** @param {Kit} kit */
export const cardBack = (kit) =>
  blank(
    kit,
    kit.t("caper.hidden"),
    stock(kit, "#43309b"),
    kit.h("rect", {
      x: 12,
      y: 12,
      width: 76,
      height: 112,
      rx: 5,
      fill: "none",
      stroke: "#7a66e0",
      "stroke-width": 2,
    }),
    kit.h("path", { d: "M36 48h28l12 15-26 30-26-30z", fill: "#ffd23f" }),
    kit.h("path", {
      d: "M24 63h52M42 63l8 30 8-30-8-15z",
      fill: "none",
      stroke: "#43309b",
      "stroke-width": 2,
    }),
  );

/** @param {Kit} kit */
export const emptySpot = (kit) =>
  blank(kit, kit.t("caper.noCard"), kit.h("rect.spot", { x: 2, y: 2, width: 96, height: 132, rx: 11 }));

/** @param {Kit} kit @param {"grab" | "guard"} action */
export const actionIcon = ({ h }, action) =>
  h(
    "svg",
    { viewBox: "2 10 92 98", "aria-hidden": true },
    h("path", {
      d: action === "grab" ? HAND : SHIELD,
      fill: action === "grab" ? PAPER : INK,
      stroke: action === "grab" ? INK : PAPER,
      "stroke-width": 4,
      "stroke-linejoin": "round",
    }),
  );

/** A crossed-out press: the right thing was to wait. @param {Kit} kit */
export const handsOff = ({ h, t }) =>
  h(
    "svg.hands-off",
    { viewBox: "0 0 100 100", role: "img", "aria-label": t("caper.handsOff") },
    h("circle", { cx: 50, cy: 50, r: 45, fill: PAPER, stroke: "#f5365c", "stroke-width": 10 }),
    h("path", { d: "M41 52V25a6 6 0 0 1 12 0v20l15 3c4 1 6 4 5 8l-4 22H44L28 58c-4-6 3-11 8-7z", fill: INK }),
    h("path", { d: "M19 19l62 62", stroke: "#f5365c", "stroke-width": 9 }),
  );

/** The jewel on its pedestal, with the ring that locks it down.
 * @param {Kit} kit @param {string | null} [fate] The action that has just won. */
export function jewel({ h }, fate) {
  /** @param {string} d @param {string} fill */
  const shape = (d, fill) => h("path", { d, fill });
  const ring = { fill: "none", stroke: "#ffd23f", "stroke-width": 7, "stroke-linecap": "round" };
  return h(
    "svg.jewel",
    { viewBox: "0 0 200 200", "aria-hidden": true, class: fate },
    h("circle", { cx: 100, cy: 88, r: 84, fill: "#6be0ff", opacity: 0.07 }),
    h("circle", { cx: 100, cy: 88, r: 62, fill: "#6be0ff", opacity: 0.1 }),
    shape("M66 150h68v36H66z", "#5a45c2"),
    shape("M76 150h8v36h-8zM96 150h8v36h-8zM116 150h8v36h-8z", "#43309b"),
    h("rect", { x: 50, y: 184, width: 100, height: 14, rx: 5, fill: "#7a66e0" }),
    h("rect", { x: 50, y: 140, width: 100, height: 14, rx: 5, fill: "#7a66e0" }),
    h("path.ring", { d: "M40 132a60 12 0 0 1 120 0", ...ring, stroke: "#d9960a" }),
    h("rect", { x: 62, y: 127, width: 76, height: 15, rx: 7, fill: "#ff4f8b" }),
    h(
      "g.gem",
      shape("M72 38h56l24 30-52 60-52-60z", "#35c3f0"),
      shape("M72 38l8 30H48zM100 38l20 30H80z", "#c8f6ff"),
      shape("M72 38h28L80 68zM100 38h28l-8 30zM80 68h40l-20 60z", "#7fe6ff"),
      shape("M120 68h32l-52 60z", "#1d8fd1"),
      shape("M146 20l3 9 9 3-9 3-3 9-3-9-9-3 9-3zM44 86l2 6 6 2-6 2-2 6-2-6-6-2 6-2z", "#fff"),
    ),
    h("path.ring", { d: "M40 132a60 12 0 0 0 120 0", ...ring }),
  );
}
