// The three buttons of a seat at the big screen. Its slot names them: three keys such as `qwe`, a whole
// gamepad such as `pad0`, or three buttons in a row such as `pad0-5`, for a set of quiz buzzers on one plug.

/** @typedef {import("../device/gamepads.js").PadPress} PadPress */

// Neighbours on English, Spanish and German keyboards alike, and far from the next seat's.
export const KEY_SETS = ["qwe", "iop", "xcv", "bnm", "123", "890"];
const JOBS = [0, 1, 2];
// The left, the lower and the right face button, each with the shoulder buttons on its side.
const STANDARD_BUTTONS = [[2, 4, 6], [0], [1, 5, 7]];
const STANDARD_LABELS = ["X", "A", "B"];

/** @param {string} slot */
function padOf(slot) {
  const [, pad, first] = /^pad(\d+)(?:-(\d+))?$/.exec(slot) ?? [];
  return pad ? { pad: Number(pad), first: first ? Number(first) : null } : null;
}

/** @param {PadPress} press */
export const slotFor = ({ pad, button, isStandard }) => (isStandard ? `pad${pad}` : `pad${pad}-${button}`);

/** Which of the slot's jobs a press does, or -1. With only one job, any button of a gamepad does it,
 * and each button of a set of quiz buzzers is a seat of its own.
 * @param {string} slot @param {PadPress} press @param {number} jobs */
export function padJob(slot, { pad, button }, jobs) {
  const own = padOf(slot);
  if (own?.pad !== pad) return -1;
  if (own.first === null) return jobs === 1 ? 0 : STANDARD_BUTTONS.findIndex((each) => each.includes(button));
  const job = JOBS.indexOf(button - own.first);
  return job < jobs ? job : -1;
}

/** @param {Kit["t"]} t @param {string} slot @param {GameModule["keyboard"]} controls */
export function legend(t, slot, controls = []) {
  const pad = padOf(slot);
  const first = pad?.first ?? null;
  const standard = controls.length === 1 ? ["A"] : STANDARD_LABELS;
  const keys = pad ? (first === null ? standard : JOBS.map((job) => `${first + job + 1}`)) : [...slot];
  return controls.map(({ label }, job) => ({ key: keys[job], job: t(label) }));
}

/** @param {Kit["t"]} t @param {string} slot */
export function padName(t, slot) {
  const own = padOf(slot);
  return own && t("keyboard.pad", { pad: own.pad + 1 });
}
