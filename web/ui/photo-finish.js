// A verdict's evidence: a bar for each tap, the margin, and whatever the referee corrected.

import { colourOf } from "./art.js";
import { h } from "./dom.js";
import { paged } from "./paged.js";
import { mark, teamMark, teamOf } from "./player.js";

/** @param {import("./words.js").Words} words @param {Wire.RoomView} room
 * @param {Wire.Verdict | null} verdict @param {(id: string) => string} name */
export function photoFinish(words, room, verdict, name) {
  const { t } = words;
  if (!verdict?.taps.length) return null;
  const { margin_us, overturned, too_close } = verdict;
  const [best, ...others] = verdict.taps;
  const taps = [best, ...others.filter((tap) => !tap.foul), ...others.filter((tap) => tap.foul)];
  const longestUs = Math.max(1, ...taps.map((tap) => tap.score_us));
  const notes = [
    margin_us !== null &&
      verdict.outcome === "won" &&
      (margin_us ? t("finish.margin", { time: words.milliseconds(margin_us) }) : t("finish.tie")),
    overturned &&
      margin_us !== 0 &&
      t(taps.some((tap) => tap.handicap_us) ? "finish.reordered" : "finish.overturned"),
    taps.some((tap) => tap.clamped) && t("finish.clamped"),
  ].filter(Boolean);

  /** @param {string} foul */
  const whyOut = (foul) =>
    words.optional(`${room.game}.out.${foul}`) ?? words.optional(`finish.out.${foul}`) ?? t("finish.out");

  /** @param {Wire.ScoredTap} tap @param {number} place */
  const lane = ({ id, score_us, clamped, handicap_us, foul, stand_in }, place) =>
    h(
      "li",
      {
        key: id,
        class: place > 0 && foul && "out",
        vars: { share: Math.max(0.02, score_us / longestUs), colour: colourOf(id) },
      },
      h(
        "span.runner",
        h("bdi.name", name(id)),
        stand_in && mark("bot", t("mark.held")),
        teamMark(t, teamOf(room, id)),
      ),
      place > 0 && foul ? h("span.why", whyOut(foul)) : h("span.lane", h("i")),
      h(
        "span.time",
        clamped && "*",
        words.milliseconds(score_us),
        handicap_us > 0 && h("small", t("finish.handicap", { ms: Math.round(handicap_us / 1000) })),
        place === 0 && too_close && h("small.close", t("finish.tooClose")),
      ),
    );

  return h(
    "div.photo-finish",
    { key: verdict.flip },
    paged(t, h("ol", { "aria-label": t("finish.title") }, taps.map(lane))),
    notes.length > 0 && h("p", notes.join(" ")),
  );
}
