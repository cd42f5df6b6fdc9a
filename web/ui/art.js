// The shell's own pictures: icons, the logo, and a face for each player.

import { h } from "./dom.js";

const ICONS = {
  close: "M6 6l12 12M18 6L6 18",
  menu: "M4 7h16M4 12h16M4 17h16",
  sound: "M4 10v4h3l5 4V6l-5 4zM16 9a4 4 0 0 1 0 6M19 6a8 8 0 0 1 0 12",
  muted: "M4 10v4h3l5 4V6l-5 4zM16 10l5 5M21 10l-5 5",
  help: "M9 9a3 3 0 1 1 5 2.2c-1.2 1-2 1.5-2 3M12 18.5v.1",
  eye: "M2 12q10-13 20 0-10 13-20 0M12 10a2 2 0 1 0 .1 0",
  die: "M4 4h16v16H4zM8.5 8.5h.1M12 12h.1M15.5 15.5h.1",
  tv: "M3 5h18v12H3zM8 21h8",
  phone: "M7 3h10v18H7zM11 18h2",
  bot: "M5 9h14v10H5zM12 9V5M9 13v1M15 13v1M2 13v2M22 13v2",
  crown: "M4 18L3 7l5 4 4-6 4 6 5-4-1 11z",
  sliders: "M4 7h16M4 17h16M9 4v6M15 14v6",
  people: "M9 11a3 3 0 1 0 0-6 3 3 0 0 0 0 6M3 20a6 6 0 0 1 12 0M16 5a3 3 0 0 1 0 6M18 15a6 6 0 0 1 3 5",
  cards: "M9 3h11v15H9zM5 7v14h11",
  keys: "M2 6h20v12H2zM6 10h.1M10 10h.1M14 10h.1M18 10h.1M8 14h8",
  bolt: "M13 2L5 14h6l-1 8 9-12h-6z",
  play: "M7 4v16l13-8z",
  pause: "M8 5v14M16 5v14",
  up: "M6 15l6-6 6 6",
  down: "M6 9l6 6 6-6",
  back: "M15 6l-6 6 6 6",
  next: "M9 6l6 6-6 6",
  save: "M12 4v11M7 11l5 5 5-5M5 20h14",
  lock: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  leave: "M10 4H4v16h6M10 12h11M17 8l4 4-4 4",
  share: "M12 15V3M8 7l4-4 4 4M6 11H4v10h16V11h-2",
  copy: "M9 9h12v12H9zM5 15H3V3h12v2",
  list: "M4 6h.1M4 12h.1M4 18h.1M9 6h11M9 12h11M9 18h11",
  clock: "M12 3a9 9 0 1 0 .1 0M12 7v5l3 3",
  globe: "M12 3a9 9 0 100 18 9 9 0 000-18M3 12h18M12 3c5 5 5 13 0 18M12 3c-5 5-5 13 0 18",
  smile: "M12 3a9 9 0 1 0 .1 0M9 9.5v.5M15 9.5v.5M8 14q4 4 8 0",
  flag: "M6 21V4h12l-3 4.5 3 4.5H6",
  cup: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H3c0 4 2 5 4 5M17 6h4c0 4-2 5-4 5M12 15v5M8 20h8",
  turns: "M4 11a8 8 0 0 1 15-3M19 3v5h-5M20 13a8 8 0 0 1-15 3M5 21v-5h5",
  good: "M5 19v-4M12 19v-9M19 19V5",
  fair: "M5 19v-4M12 19v-9M19 19v-.1",
  poor: "M5 19v-4M12 19v-.1M19 19v-.1M19 5v8",
};
/** @typedef {keyof typeof ICONS} IconName */

const COLOURS = [
  ...["#ff6b9d", "#3fe0c5", "#ffd23f", "#7db4ff", "#ff9448", "#a4e65a", "#c99bff"],
  ...["#ff7a6b", "#6be0ff", "#f5e6c8", "#f78bf0", "#5fd48a", "#b8bfd9"],
];
const HEADS = [
  "M4 3l10 7h12l10-7v20a16 15 0 0 1-32 0z",
  "M20 5a17 17 0 1 0 .1 0z",
  "M4 38V19a16 16 0 0 1 32 0v19l-5-4-6 4-5-4-5 4-6-4z",
  "M5 14a7 7 0 1 1 11-6h8a7 7 0 1 1 11 6 17 16 0 1 1-30 0z",
  "M20 1c8 8 17 13 17 23 0 9-8 14-17 14S3 33 3 24C3 14 12 9 20 1z",
];
const ROBOT = "M18 2h4v6h9a5 5 0 0 1 5 5v19a5 5 0 0 1-5 5H9a5 5 0 0 1-5-5V13a5 5 0 0 1 5-5h9z";
const MOUTHS = ["M14 28q6 6 12 0", "M16 30q5 2 9-2", "M14 28q3 4 6 0q3 4 6 0"];
const INK = "#1b1240";

/** @param {IconName} name */
export const icon = (name) =>
  h("svg.icon", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: ICONS[name] }));

export const logo = () =>
  h("span.logo", h("img", { src: "static/icon.svg", alt: "" }), h("span", "Buzz", h("b", "room")));

/** Ids count up, so neighbours at the table never share a colour or a head. @param {string} id */
const numberOf = (id) => Number(id.replace(/\D/g, "").slice(-6));

/** @param {string} id */
export const colourOf = (id) => COLOURS[numberOf(id) % COLOURS.length];

/** @param {number} team */
export const teamColour = (team) => COLOURS[(team - 1) % COLOURS.length];

/** The same face on every screen, from the id alone, as paths in a square of 40. @param {string} id */
export const faceOf = (id, isBot = false) => ({
  head: isBot ? ROBOT : HEADS[numberOf(id) % HEADS.length],
  mouth: isBot ? "M14 30h12" : MOUTHS[numberOf(id) % MOUTHS.length],
});

/** @param {string} id */
export function avatar(id, isBot = false) {
  const { head, mouth } = faceOf(id, isBot);
  return h(
    "svg.avatar",
    { viewBox: "0 0 40 40", "aria-hidden": true },
    h("path", { d: head, fill: colourOf(id) }),
    [14, 26].map((cx) => [
      h("circle", { cx, cy: 20, r: 4.5, fill: "#fff" }),
      h("circle", { cx: cx + 1, cy: 20, r: 2.4, fill: INK }),
    ]),
    h("path", { d: mouth, fill: "none", stroke: INK, "stroke-width": 2.2, "stroke-linecap": "round" }),
  );
}
