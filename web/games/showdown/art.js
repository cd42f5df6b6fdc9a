// Showdown's pictures: the trophy, the secret keeper, and the mark of whoever is awaited.

/** @param {Kit} kit */
export const trophy = ({ h }) =>
  h(
    "svg.trophy",
    { viewBox: "0 0 48 48", "aria-hidden": true },
    h("path", {
      d: "M13 10H5c0 9 4 13 10 14M35 10h8c0 9-4 13-10 14",
      fill: "none",
      stroke: "#d9960a",
      "stroke-width": 3.5,
    }),
    h("path", { d: "M21 28h6v10h-6z", fill: "#d9960a" }),
    h("path", { d: "M11 4h26v13a13 14 0 0 1-26 0zM15 37h18l3 8H12z", fill: "#ffd23f" }),
    h("path", { d: "M24 9l2.2 4.6 5 .7-3.6 3.5.9 5-4.5-2.4-4.5 2.4.9-5-3.6-3.5 5-.7z", fill: "#fff8ea" }),
  );

/** @param {Kit} kit @param {number} cards None, the challenger, or the twist as well. */
export const keeper = ({ h }, cards) =>
  h(
    "svg.keeper",
    { viewBox: "0 0 100 124", "aria-hidden": true },
    h("rect", { x: 6, y: 32, width: 88, height: 80, rx: 10, fill: "#2c1d75" }),
    cards > 0 && h("rect.tucked", { x: 16, y: 8, width: 52, height: 76, rx: 7, fill: "#ffb347" }),
    cards > 1 && h("rect.tucked", { x: 34, y: 18, width: 52, height: 76, rx: 7, fill: "#6fe8d2" }),
    h("path", { d: "M4 42l46 16 46-16v68a12 12 0 0 1-12 12H16a12 12 0 0 1-12-12z", fill: "#6a52e0" }),
    h("circle", { cx: 50, cy: 88, r: 19, fill: cards ? "#ffd23f" : "#43309b" }),
    h("path", { d: "M50 76a7 7 0 0 1 4 13l2 10H44l2-10a7 7 0 0 1 4-13z", fill: "#1b1240" }),
  );

/** @param {Kit} kit */
export const hourglass = ({ h, t }) =>
  h(
    "svg.hourglass",
    { viewBox: "0 0 12 14", role: "img", "aria-label": t("showdown.awaited") },
    h("path", { d: "M1 0h10v3L7 7l4 4v3H1v-3l4-4-4-4z" }),
  );
