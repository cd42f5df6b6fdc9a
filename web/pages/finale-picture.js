// Draws the evening's close as a picture to keep.

import { saveFile } from "../net/api.js";
import { colourOf, faceOf } from "../ui/art.js";

/** @typedef {{site: string, date: string, title: string, champions: string, faces: string[], summary: string,
 *   awards: {title: string, names: string, value: string}[], yours?: string}} Words */

const WIDTH = 1080;
const MARGIN = 60;
const GAP = 24;
const AWARDS_TOP = 700;
const AWARD_HEIGHT = 180;
const FOOT = 170;
const FACE = 200;
const CROWN = "M4 18L3 7l5 4 4-6 4 6 5-4-1 11z";

/** @param {Words} words */
export function savePicture(words) {
  const canvas = document.createElement("canvas");
  canvas.width = WIDTH;
  canvas.height = AWARDS_TOP + Math.ceil(words.awards.length / 2) * (AWARD_HEIGHT + GAP) + FOOT;
  draw(/** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")), words);
  canvas.toBlob((picture) => picture && saveFile(picture, "buzzroom-evening.png"));
}

/** @param {CanvasRenderingContext2D} pen @param {Words} words */
function draw(pen, { site, date, title, champions, faces, summary, awards, yours }) {
  const style = getComputedStyle(document.documentElement);
  const colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
  const { height } = pen.canvas;
  /** It shrinks until it fits. @param {string} text @param {number} y @param {number} size @param {string} ink */
  function write(text, y, size, ink, x = WIDTH / 2, most = WIDTH - 2 * MARGIN) {
    pen.font = `800 ${size}px ${style.fontFamily}`;
    const scale = Math.max(Math.min(most / pen.measureText(text).width, 1), 0.5);
    pen.font = `800 ${size * scale}px ${style.fontFamily}`;
    pen.fillStyle = colour(ink);
    pen.fillText(text, x, y, most);
  }
  const glow = pen.createRadialGradient(WIDTH / 2, 300, 0, WIDTH / 2, 300, WIDTH * 0.7);
  glow.addColorStop(0, colour("raised"));
  glow.addColorStop(1, colour("night"));
  pen.fillStyle = glow;
  pen.fillRect(0, 0, WIDTH, height);
  pen.textAlign = "center";

  pen.setTransform(6, 0, 0, 6, WIDTH / 2 - 72, 40);
  pen.fillStyle = colour("gold");
  pen.fill(new Path2D(CROWN));
  faces.forEach((id, n) => {
    pen.setTransform(FACE / 40, 0, 0, FACE / 40, WIDTH / 2 + (n - faces.length / 2) * FACE, 170);
    drawFace(pen, id, colour("ink"));
  });
  pen.resetTransform();
  write(title, 450, 50, "paper");
  write(champions, 570, 110, "gold");
  write(summary, 645, 38, "soft");

  const width = (WIDTH - 2 * MARGIN - GAP) / 2;
  awards.forEach((award, n) => {
    const isAlone = n % 2 === 0 && n === awards.length - 1;
    const left = isAlone ? (WIDTH - width) / 2 : MARGIN + (n % 2) * (width + GAP);
    const top = AWARDS_TOP + Math.floor(n / 2) * (AWARD_HEIGHT + GAP);
    pen.fillStyle = colour("panel");
    pen.fillRect(left, top, width, AWARD_HEIGHT);
    const [x, most] = [left + width / 2, width - 2 * GAP];
    write(award.title, top + 50, 32, "mint", x, most);
    write(award.names, top + 108, 46, "paper", x, most);
    write(award.value, top + 155, 30, "soft", x, most);
  });
  write(yours ?? "", height - 105, 44, "pink");
  write(`${site} · ${date}`, height - 42, 30, "soft");
}

/** @param {CanvasRenderingContext2D} pen @param {string} id @param {string} ink */
function drawFace(pen, id, ink) {
  const { head, mouth } = faceOf(id);
  /** @param {number} x @param {number} radius @param {string} fill */
  function disc(x, radius, fill) {
    pen.fillStyle = fill;
    pen.beginPath();
    pen.arc(x, 20, radius, 0, 2 * Math.PI);
    pen.fill();
  }
  pen.fillStyle = colourOf(id);
  pen.fill(new Path2D(head));
  for (const x of [14, 26]) {
    disc(x, 4.5, "#fff");
    disc(x + 1, 2.4, ink);
  }
  Object.assign(pen, { strokeStyle: ink, lineWidth: 2.2, lineCap: "round" });
  pen.stroke(new Path2D(mouth));
}
