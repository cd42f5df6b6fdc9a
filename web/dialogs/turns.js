// Taking turns when there are more guests than seats: the host's choices, and everyone's standings.

import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bracket, heatName, isCrowded, nextHeat, sideline, standings } from "../ui/evening.js";
import { player } from "../ui/player.js";

/** @typedef {import("../state.js").State} State */

const SEATINGS = ["stay", "rotate", "cup"];

/** The first time that a room is crowded, its host's page has everyone take turns. @param {State} state */
export function rotateIfCrowded({ room, session, device, info }) {
  const key = `seating-chosen:${room.code}`;
  if (device.storage.get(key)) return;
  if (room.settings.seating !== "stay") device.storage.set(key, "yes");
  else if (
    session.isHost &&
    room.phase !== "playing" &&
    room.players.length >= info.max_players &&
    isCrowded(room)
  )
    session.send({ type: "configure", settings: { seating: "rotate" } });
}

/** @param {State} state */
export const seatingChoice = ({ t, room, send }) => [
  choice(
    t("seating"),
    SEATINGS.map((seating) => [seating, t(`seating.${seating}`)]),
    room.settings.seating,
    (seating) => send({ type: "configure", settings: { seating } }),
  ),
  h("p.soft", t(`seating.${room.settings.seating}.note`)),
];

/** Benching means something only while another guest could have the seat, and in a cup a later heat has room. @param {State} state @param {string} id */
export const benchButton = ({ t, room, send }, id) =>
  room.phase !== "playing" &&
  isCrowded(room) &&
  (room.settings.seating !== "cup" ||
    room.bracket.filter(({ round, played }) => round === 1 && !played).length > 1) &&
  !room.players.some((each) => each.id === id && each.bot) &&
  button(t("seats.bench"), () => send({ type: "bench", id }));

/** @param {State} state */
export function turnsButton(state) {
  const { t, display, room, session } = state;
  function draw() {
    const { up_next, players, settings } = state.room;
    const table = settings.seating === "stay" ? players.map(({ id }) => id) : up_next;
    return [
      seatingChoice(state),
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
    session.isHost &&
    (isCrowded(room) || room.settings.seating === "cup") &&
    button(t("seating.turns"), () => display.openDialog(t("seating.turns"), draw), { icon: "turns" })
  );
}

/** @param {State} state */
export function standingsButton(state) {
  const { t, display, room } = state;
  const draw = () => [bracket(state), standings(state), sideline(state)];
  return (
    room.standings.length + room.bracket.length > 0 &&
    button(t("standings"), () => display.openDialog(t("standings"), draw), { icon: "cup" })
  );
}

/** What `start` does, if that is more than to play again. @param {State} state */
export function startLabel({ t, room }) {
  const heat = nextHeat(room);
  if (heat) return t("cup.start", { heat: heatName(t, room, heat) });
  if (room.champions.length) return t("cup.again");
  return room.settings.seating === "rotate" && room.phase === "over" && isCrowded(room) && t("next.game");
}
