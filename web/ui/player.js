// A person as every screen shows them: a face, a name, a team, and marks for what the others should know.

import { avatar, icon, teamColour } from "./art.js";
import { h } from "./dom.js";

/** @typedef {Pick<import("../net/session.js").Session, "room" | "names" | "grades">} Roster */

/** @param {Kit["t"]} t @param {Roster} roster @param {string} id */
export const nameOf = (t, { names }, id) => names.get(id) ?? t("someone");

/** @param {Kit["t"]} t @param {Roster} roster @param {string} id @param {{key: string, job: string}[]} [keys] A keyboard seat's. */
export function player(t, roster, id, keys = []) {
  const seat = roster.room?.players.find((each) => each.id === id);
  const member = seat ?? roster.room?.spectators.find((each) => each.id === id);
  const away = !!member && !member.connected && !seat?.bot;
  const grade = roster.grades[id];
  const marks = [
    teamMark(t, seat?.team),
    seat?.held && roster.room?.stand_ins !== false
      ? mark("bot", t("mark.held"))
      : away && h("span.mark", t("mark.away")),
    member?.remote && mark("globe", t("mark.remote")),
    grade && grade !== "good" && mark(grade, t(`mark.${grade}`)),
    !!seat?.handicap_ms && h("span.mark", { title: t("seats.handicap") }, `+${seat.handicap_ms}\u00a0ms`),
    keys.map(({ key, job }) => h("span.mark.key", h("kbd", key), job)),
  ];
  return h(
    "span.player",
    { class: [away && "away", keys.length && "keyed"].filter(Boolean).join(" ") },
    avatar(id, !!seat?.bot),
    h("bdi.name", nameOf(t, roster, id)),
    h("span.marks", marks),
  );
}

/** @param {import("./art.js").IconName} name @param {string} label */
export const mark = (name, label) =>
  h("span.mark", { class: name, role: "img", "aria-label": label, title: label }, icon(name));

/** @param {Kit["t"]} t @param {number | null | undefined} team */
export function teamMark(t, team) {
  if (!team) return null;
  const label = t("team", { team });
  const props = { role: "img", "aria-label": label, title: label, vars: { team: teamColour(team) } };
  return h("span.mark.team", props, icon("flag"), team);
}

/** @typedef {{team_names?: Record<string, string>}} Naming A room, or a result. */

/** @param {Kit["t"]} t @param {number} team @param {Naming} naming */
export const teamTitle = (t, team, { team_names }) => team_names?.[team] ?? t("team", { team });

/** @param {Kit["t"]} t @param {number} team @param {Naming} naming */
export const teamName = (t, team, naming) =>
  h(
    "span.player",
    h("span.flag", { vars: { team: teamColour(team) } }, icon("flag")),
    h("bdi.name", teamTitle(t, team, naming)),
  );

/** @param {Wire.RoomView} room @param {string} id */
export const teamOf = ({ players }, id) => players.find((each) => each.id === id)?.team;
