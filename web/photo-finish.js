// A verdict's evidence: a bar for each tap, the margin, and whatever the referee corrected.

import { colourOf } from "./art.js";
import { h } from "./dom.js";
import { milliseconds, t } from "./i18n.js";

/** @param {Wire.Verdict} verdict @param {Wire.Photo} photo A slower hand has landed since. */
export const withPhoto = (verdict, { taps, margin_us }) => ({ ...verdict, taps, margin_us });

/** @param {Wire.Verdict | null} verdict @param {(id: string) => string} name */
export function photoFinish(verdict, name) {
  if (!verdict?.taps.length) return null;
  const { taps, margin_us, overturned } = verdict;
  const longestUs = Math.max(1, ...taps.map((tap) => tap.score_us));
  const notes = [
    margin_us !== null &&
      (margin_us ? t("finish.margin", { time: milliseconds(margin_us) }) : t("finish.tie")),
    overturned && t(taps.some((tap) => tap.handicap_us) ? "finish.reordered" : "finish.overturned"),
    taps.some((tap) => tap.clamped) && t("finish.clamped"),
  ].filter(Boolean);

  /** @param {Wire.ScoredTap} tap */
  const lane = ({ id, score_us, clamped, handicap_us }) =>
    h(
      "li",
      { key: id, vars: { share: Math.max(0.02, score_us / longestUs), colour: colourOf(id) } },
      h("bdi", name(id)),
      h("span.lane", h("i")),
      h(
        "span.time",
        clamped && "*",
        milliseconds(score_us),
        handicap_us > 0 && h("small", t("finish.handicap", { ms: Math.round(handicap_us / 1000) })),
      ),
    );

  return h(
    "div.photo-finish",
    { key: verdict.flip },
    h("ol", { "aria-label": t("finish.title") }, taps.map(lane)),
    notes.length > 0 && h("p", notes.join(" ")),
  );
}
