// What every screen shows of a quiz: who answers, the buzz order, and the scores.

import { dome } from "./help.js";
import { badge, ranked, sideName, sideOf, tuneOf } from "./sides.js";

/** @typedef {import("./sides.js").BuzzerTable} BuzzerTable */

const SECOND_MS = 1000;
const PINNED_LEADERS = 4;
const PLACES_ON_A_PHONE = 30;
const CROWD = 13;
const SHORT_NAME = 12;

/** The big screen sounds for the room, or with none the host's phone. A phone sounds for its own side.
 * @param {BuzzerTable} table @param {string} side @param {Sound | Tune} sound */
function sounding(table, side, sound) {
  const { role, room, you } = table;
  const isOurs = role === "screen" || (room.host === you && !room.screens.length) || sideOf(table) === side;
  return () => isOurs && table.play(sound);
}

/** @param {BuzzerTable} table */
export function spotlight(table) {
  const { h, t, view } = table;
  const side = view.answering ?? view.right;
  const step = view.answering ? "answering" : view.right ? "right" : view.live ? "open" : "shut";
  const by = view.order.find(({ id }) => id === side)?.by;
  const facts = [
    view.question > 0 && t("buzzer.question", { n: view.question }),
    t("buzzer.points", { n: view.right && view.award?.reason === "right" ? view.award.points : view.worth }),
  ];
  const mount = side && view.answering ? sounding(table, side, tuneOf(side)) : undefined;
  table.say(side ? `${sideName(table, side)} ${t(`buzzer.${step}`)}` : t(idleHeadline(view)));
  table.say(spoken(table));
  return h(
    "section.buzzer-spotlight",
    { "data-step": step },
    h("p.buzzer-facts", facts.filter(Boolean).join(" · ")),
    h(
      "div.buzzer-news",
      side
        ? [
            h(
              "h2",
              { key: `${side} ${step}`, class: sideName(table, side).length > SHORT_NAME && "long", mount },
              badge(table, side),
            ),
            h("p", by && by !== side && [h("bdi", table.name(by)), " · "], t(`buzzer.${step}`)),
          ]
        : h("h2", t(idleHeadline(view))),
    ),
    countdown(table),
    rulingSound(table),
  );
}

/** What the sounds and the clock tell everyone else, for a screen reader. @param {BuzzerTable} table */
function spoken(table) {
  const { t, view } = table;
  if (view.answering && view.left_ms !== null && view.left_ms <= table.viewAgeMs)
    return t("buzzer.timeUp.spoken");
  const { award, scores } = view;
  if (!award || !(award.id in scores)) return "";
  const ruling = award.reason === "wrong" ? `${t("buzzer.wrong")}. ` : "";
  return `${ruling}${t("buzzer.hasPoints", { name: sideName(table, award.id), n: scores[award.id] })}`;
}

/** @param {Wire.BuzzerView} view */
function idleHeadline({ live, asking, out, sides, buzzed, question }) {
  if (live && out.length && buzzed === sides) return "buzzer.allOut";
  if (live) return out.length ? "buzzer.openAgain" : "buzzer.open";
  if (asking) return "buzzer.interrupted";
  return question ? "buzzer.nobody" : "buzzer.ready";
}

/** @param {BuzzerTable} table */
function countdown(table) {
  const { h, t, view } = table;
  if (view.left_ms === null || !view.answering) return null;
  const leftMs = view.left_ms - table.viewAgeMs;
  if (leftMs <= 0)
    return h("p.buzzer-clock.up", { mount: sounding(table, view.answering, "foul") }, t("buzzer.timeUp"));
  table.redraw(leftMs % SECOND_MS || SECOND_MS);
  return h("p.buzzer-clock", { role: "timer" }, Math.ceil(leftMs / SECOND_MS));
}

/** @param {BuzzerTable} table */
function rulingSound(table) {
  const { award } = table.view;
  if (award?.reason !== "right" && award?.reason !== "wrong") return null;
  const mount = sounding(table, award.id, award.reason === "right" ? "win" : "foul");
  return table.h("span", { key: award.number, hidden: true, mount });
}

/** With `most`, it shows so many places, from about the one who answers. @param {BuzzerTable} table */
export function buzzOrder(table, most = PLACES_ON_A_PHONE) {
  const { h, t, view } = table;
  const mine = sideOf(table);
  const from = Math.max(0, Math.min(view.out.length - 1, view.order.length - most));
  const shown = view.order.slice(from, from + most);
  // A brief view lists only the head of the line, and this guest's own place.
  const own = /** @type {Wire.Place | undefined} */ (table.own?.buzz);
  if (own && !shown.some(({ id }) => id === mine)) shown.push(own);
  const more = view.buzzed - shown.length - from;
  return h(
    "section.buzzer-order",
    { tabindex: 0, "aria-label": t("buzzer.order") },
    h(
      "ol",
      shown.map(({ id, by, behind_us, place }) => {
        const isOut = view.out.includes(id);
        const marks = [isOut && "out", id === mine && "mine", id === (view.answering ?? view.right) && "lit"];
        return h(
          "li",
          { key: id, class: marks.filter(Boolean).join(" ") },
          h("b", place),
          badge(table, id),
          by !== id && h("bdi.name.soft", table.name(by)),
          h("span.buzzer-margin", isOut && `${t("buzzer.wrong")} `, margin(behind_us)),
        );
      }),
    ),
    table.isBigScreen && !view.buzzed && dome(table, view.live ? "#ff6b9d" : "#8373d6"),
    more > 0 && h("p.soft", t("buzzer.more", { n: more })),
  );
}

/** @param {number | null} us */
function margin(us) {
  if (us === null) return "";
  const [value, unit, maximumFractionDigits] =
    us < 1e6 ? [us / 1e3, "ms", us < 1e4 ? 1 : 0] : [us / 1e6, "s", 2];
  return `+${value.toLocaleString(document.documentElement.lang, { maximumFractionDigits })}\u00a0${unit}`;
}

/** The leaders stay in view while a big screen pages through the rest. @param {BuzzerTable} table */
export function scoreboard(table) {
  const { h, t } = table;
  const sides = ranked(table);
  const list = h(
    "ol",
    { class: sides.length > CROWD && "crowded" },
    sides.map(({ side, points, place }, index) =>
      h(
        "li",
        { key: side, "data-heading": index < PINNED_LEADERS && place <= PINNED_LEADERS && points > 0 },
        h("span.soft", place),
        badge(table, side),
        h("b", points),
      ),
    ),
  );
  return h(
    "section.buzzer-scores.fills",
    { tabindex: !table.isBigScreen && 0 },
    h("h2", t("buzzer.scores")),
    table.paged(list),
  );
}
