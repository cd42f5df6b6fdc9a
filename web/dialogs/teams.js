// Picking a team, and the host's dialog for dealing them.

import { button, choice, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { teamMark, teamOf, teamTitle } from "../ui/player.js";

/** @typedef {import("../state.js").State} State */

const FIRST_TEAMS = 4;
const MAX_NAME_LENGTH = 24;

/** @param {number} first @param {number} last */
const range = (first, last) => Array.from({ length: last - first + 1 }, (_, index) => first + index);

/** @param {State} state @param {string} id */
export function teamChoice({ t, room, info, session, send }, id) {
  const own = id === session.you;
  if (!(session.may("assign_team") || (own && session.may("team")))) return null;
  // There is always a new team to found, but no party needs more teams than it has players.
  const last = Math.max(0, ...(room.crowd?.teams ?? room.players.map(({ team }) => team ?? 0)));
  const most = Math.max(
    2,
    last,
    Math.min(room.crowd?.players ?? room.players.length, Math.max(FIRST_TEAMS, last + 1)),
  );
  /** @type {[number | null, Child][]} */
  const teams = range(1, Math.min(info.teams, most)).map((team) => [
    team,
    [teamMark(t, team), h("bdi.name", room.team_names?.[team])],
  ]);
  return choice(
    t(own ? "team.yours" : "team.theirs"),
    [[null, t("team.none")], ...teams],
    teamOf(room, id) ?? null,
    (team) => send({ type: "team", team, id: own ? undefined : id }),
  );
}

/** @param {State} state @param {number} team */
const nameForm = ({ t, room, send, display }, team) =>
  form(
    ({ name }) => {
      send({ type: "name_team", team, name: name.trim() || null });
      display.closeDialog();
    },
    h(
      "div.row",
      field(t("team", { team }), {
        name: "name",
        value: room.team_names?.[team],
        maxlength: MAX_NAME_LENGTH,
      }),
      h("button.button", t("team.name.save")),
    ),
  );

/** @param {State} state */
export function teamNameButton(state) {
  const { t, room, session, display } = state;
  const team = session.me?.team;
  const open = () => team && display.openDialog(t("team.name"), () => nameForm(state, team));
  const label = team && room.team_names?.[team] ? teamTitle(t, team, room) : t("team.name");
  return !!team && session.may("name_team") && button(label, open, { icon: "flag", key: "name" });
}

/** A latecomer picks once. @param {State} state */
export const openTeamChoice = (state) =>
  state.display.openDialog(
    state.t("team.yours"),
    () => teamChoice(state, state.session.you) || h("p", teamMark(state.t, state.session.me?.team)),
  );

/** @param {State} state */
export function openTeams(state) {
  const { t, display, send } = state;
  /** @param {number} teams */
  function deal(teams) {
    send({ type: "deal_teams", teams });
    display.closeDialog();
  }
  display.openDialog(t("teams"), () => [
    h("p", t("teams.note")),
    h(
      "div.row",
      range(2, Math.min(state.info.teams, Math.max(2, state.room.players.length)))
        .filter((n) => n <= 10 || n % 5 === 0)
        .map((n) => button(t("teams.deal", { n }), () => deal(n), { class: "primary" })),
    ),
    button(t("teams.clear"), () => deal(0)),
    Object.keys(state.room.team_names ?? {}).map((team) => nameForm(state, Number(team))),
  ]);
}
