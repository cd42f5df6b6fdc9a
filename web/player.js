// A person as every screen shows them: a face, a name, and marks for what the table should know.

import { avatar, icon } from "./art.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { keysOf } from "./keyboard-seats.js";

/** @typedef {Pick<import("./session.js").Session, "room" | "names" | "grades">} Company */

/** @param {Company} company @param {string} id */
export const nameOf = ({ names }, id) => names.get(id) ?? t("someone");

/** @param {Company} company @param {string} id */
export function player(company, id) {
  const seat = company.room?.players.find((each) => each.id === id);
  const member = seat ?? company.room?.spectators.find((each) => each.id === id);
  const away = !!member && !member.connected && !seat?.bot;
  const grade = company.grades[id];
  const marks = [
    seat?.held ? mark("bot", t("mark.held")) : away && h("span.mark", t("mark.away")),
    grade && grade !== "good" && mark(grade, t(`mark.${grade}`)),
    !!seat?.handicap_ms && h("span.mark", { title: t("seats.handicap") }, `+${seat.handicap_ms}\u00a0ms`),
    keysOf(id).map((key) => h("kbd", key)),
  ];
  return h(
    "span.player",
    { class: away && "away" },
    avatar(id, !!seat?.bot),
    h("bdi.name", nameOf(company, id)),
    h("span.marks", marks),
  );
}

/** @param {import("./art.js").IconName} name @param {string} label */
export const mark = (name, label) =>
  h("span.mark", { class: name, role: "img", "aria-label": label, title: label }, icon(name));
