// Trivia's box art, and the shapes that tell its options apart where colour cannot.

const SHAPES = [
  "M12 1l3.2 7.2 7.8.8-5.9 5.3 1.7 7.7-6.8-4-6.8 4 1.7-7.7L1 9l7.8-.8z",
  "M15 2a10 10 0 1 0 7 15A9.5 9.5 0 0 1 15 2z",
  "M12 1c4 5 8 9 8 14a8 8 0 0 1-16 0c0-5 4-9 8-14z",
  "M8.5 2h7v6.5H22v7h-6.5V22h-7v-6.5H2v-7h6.5z",
  "M14 1L4 14h6l-1 9 11-14h-7z",
  "M12 22C5 16 2 12.5 2 8.5A5.3 5.3 0 0 1 12 6a5.3 5.3 0 0 1 10 2.5c0 4-3 7.5-10 13.5z",
];
const COLOURS = ["#ffd23f", "#8fc2ff", "#3fe0c5", "#ff8fb4", "#ffab66", "#cdb4ff"];

/** @param {number} place */
export const colourOf = (place) => COLOURS[place];

/** @param {Kit} kit @param {number} place */
export const shape = ({ h }, place) =>
  h("svg.trivia-shape", { viewBox: "0 0 24 24", "aria-hidden": true }, h("path", { d: SHAPES[place] }));

/** @param {Kit} kit */
export const cover = ({ h }) =>
  h(
    "svg.trivia-cover",
    { viewBox: "0 0 100 80", "aria-hidden": true },
    COLOURS.slice(0, 4).map((fill, place) =>
      h(
        "g",
        {
          transform: `translate(${8 + (place % 2) * 44} ${3 + (place >> 1) * 39}) rotate(${place % 3 ? 3 : -3})`,
        },
        h("rect", { width: 40, height: 35, rx: 8, fill }),
        h("path", { d: SHAPES[place], transform: "translate(8 5.5)", fill: "#1b1240" }),
      ),
    ),
  );

/** @param {Kit} kit */
export const help = (kit) =>
  ["answer", "speed", "kinds"].map((key, place) => ({
    picture: place
      ? kit.h("div.trivia-sign", { vars: { colour: COLOURS[place] } }, ["", "1000", "1·2·3"][place])
      : cover(kit),
    text: kit.t(`trivia.help.${key}`),
  }));
