// This device's volumes, and on a big screen whether it reads aloud.

import { loadStyles } from "../kit/modules.js";
import { toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { LANGUAGES } from "../ui/words.js";
import { isRacing } from "./reactions.js";

/** @typedef {import("../state.js").State} State */

/** @type {Promise<unknown> | undefined} */
let styles;

/** @param {State} state */
export async function openSound(state) {
  const { t, words, display, speaker } = state;
  styles ??= loadStyles("static/styles/sound.css");
  await Promise.all([styles, words.load("static/show/locales", Object.keys(LANGUAGES))]);
  display.openDialog(t("sound"), () => [
    toggle(t("show.sound"), !speaker.muted, () => speaker.toggleMute()),
    state.show && slider(state, "music"),
    slider(state, "effects"),
    state.show ? reading(state, state.show) : h("p.soft", t("show.noMusic")),
  ]);
}

/** @param {State} state @param {"music" | "effects"} kind */
function slider(state, kind) {
  const { t, words, speaker } = state;
  const volume = speaker.volumes[kind];
  const oninput = (/** @type {Event} */ { target }) =>
    speaker.setVolume(kind, Number(/** @type {HTMLInputElement} */ (target).value) / 100);
  // A sample in a race could set off a false start.
  const onchange = () => kind === "effects" && !isRacing(state) && speaker.play("turn");
  const range = { type: "range", min: 0, max: 100, step: 5, value: Math.round(volume * 100) };
  return h(
    "label.volume",
    h("span", t(`show.${kind}`)),
    h("span.soft", { "aria-hidden": true }, volume.toLocaleString(words.language, { style: "percent" })),
    h("input", { ...range, disabled: speaker.muted, oninput, onchange }),
  );
}

/** @param {State} state @param {NonNullable<State["show"]>} show */
function reading({ t }, show) {
  if (!show.hasVoice) return h("p.soft", t("show.noVoice", { language: LANGUAGES[show.language] }));
  return toggle(t("show.read"), show.readsAloud, (isOn) => {
    show.readsAloud = isOn;
  });
}
