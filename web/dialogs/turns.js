// Taking turns when there are more guests than seats: the host's choices, and everyone's standings.

import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bracket, heatName, isAway, isCrowded, nextHeat, sideline, standings } from "../ui/evening.js";
import { nameOf, player } from "../ui/player.js";
import { confirmFirst } from "./confirm.js";

/** @typedef {import("../state.js").State} State */

const MOST_OFFERS = 2;
const SEATINGS = ["stay", "rotate", "cup"];

/** @param {State} state @param {() => void} reopen Opens the dialog that this choice is in. */
export function seatingChoice(state, reopen) {
  const { t, room, send } = state;
  // With `auto` the server starts rotating once there is a need.
  const current = room.settings.seating === "auto" ? "rotate" : room.settings.seating;
  /** @param {string} seating */
  function choose(seating) {
    const configure = () => send({ type: "configure", settings: { seating } });
    const isMidCup =
      room.bracket.some(({ played }) => played) && room.bracket.every((heat) => !(heat.final && heat.played));
    if (!isMidCup || seating === "cup") return configure();
    function endCup() {
      configure();
      reopen();
    }
    confirmFirst(state, "cup.end", endCup, reopen);
  }
  return [
    choice(
      t("seating"),
      SEATINGS.map((seating) => [seating, t(`seating.${seating}`)]),
      current,
      choose,
    ),
    h("p.soft", t(`seating.${current}.note`)),
  ];
}

/** Benching means something only while another guest could have the seat. In a cup it is for someone who is away.
 * @param {State} state @param {string} id */
export function benchButton({ t, room, session, send }, id) {
  const isNext = room.up_next.includes(id) || room.players.some((each) => each.id === id && !each.bot);
  const isLost = isAway(room, id);
  const canWait = isLost || (room.settings.seating !== "cup" && isNext);
  const label = isLost ? t("seats.replace", { name: nameOf(t, session, id) }) : t("seats.bench");
  return (
    session.may("bench") &&
    isCrowded(room) &&
    isNext &&
    canWait &&
    button(label, () => send({ type: "bench", id }), { key: `bench ${id}` })
  );
}

/** What only the host can decide before the next game: who is replaced, and whether a latecomer joins a cup.
 * @param {State} state */
export function cupChoices(state) {
  const { t, words, room, session, send } = state;
  const names = words.list((room.late ?? []).map((id) => nameOf(t, session, id)));
  const away = room.settings.seating === "stay" ? [] : room.up_next.filter((id) => isAway(room, id));
  return [
    away.slice(0, MOST_OFFERS).map((id) => benchButton(state, id)),
    session.may("let_in") &&
      button(t("cup.letIn", { names }), () => send({ type: "let_in" }), { icon: "people" }),
  ];
}

/** @param {State} state */
export function turnsButton(state) {
  const { t, display, room, session } = state;
  const open = () => display.openDialog(t("seating.turns"), draw);
  /** @returns {Child} */
  function draw() {
    const { up_next, players, settings } = state.room;
    const table = settings.seating === "stay" ? players.map(({ id }) => id) : up_next;
    return [
      seatingChoice(state, open),
      isCrowded(state.room) && [
        h("h3", t("next")),
        table.map((id) =>
          h(
            "div.row.keyboard-seat",
            { key: id },
            h("div.row-label", player(t, session, id)),
            benchButton(state, id),
          ),
        ),
      ],
    ];
  }
  return (
    session.may("configure") &&
    (isCrowded(room) || room.settings.seating === "cup") &&
    button(t("seating.turns"), open, { icon: "turns" })
  );
}

/** @param {State} state */
export function standingsButton(state) {
  const { t, display, room } = state;
  const draw = () => [
    bracket(state),
    standings(state),
    room.standings.length > 0 && h("p.soft", t("standings.note")),
    sideline(state),
  ];
  return (
    room.standings.length + room.bracket.length > 0 &&
    button(t("standings"), () => display.openDialog(t("standings"), draw), { icon: "cup" })
  );
}

/** What `start` does, if that is more than to play again. @param {State} state */
export function startLabel({ t, room }) {
  const heat = nextHeat(room);
  if (heat) return t("cup.start", { heat: heatName(t, room, heat) });
  if (room.champions.length && room.settings.seating === "cup") return t("cup.again");
  return room.settings.seating === "rotate" && room.phase === "over" && isCrowded(room) && t("next.game");
}
