// Racing along: buzzers for a guest who waits for a seat, and how they would have placed.

import { buzzer } from "../ui/buzzer.js";
import { h } from "../ui/dom.js";
import { nameOf } from "../ui/player.js";

/** @typedef {import("../state.js").State} State */

const LEADERS = 3;

/** @param {State} state @param {string | null} seat @returns {RaceAlong | null} */
export function raceAlong(state, seat) {
  const { session, room } = state;
  if (!room.spectators.some(({ id, queued }) => id === session.you && queued)) return null;
  // A press can land after the verdict, when the view no longer says whose race it was.
  session.alongSeat = seat ?? session.alongSeat;
  const instruction = state.words.optional(`${room.game}.along`) ?? state.t("along");
  const news = placing(state);
  state.display.say(news);
  return {
    buzzer: (action, look) => buzzer(state, action, look, session.raceAlong.bind(session)),
    result: h("div.race-along", h("p.soft", instruction), h("p", news), h("p.soft.leaders", leaders(state))),
  };
}

/** @param {State} state */
function placing({ t, words, session: { placed }, room }) {
  if (!placed) return "";
  const { foul, place, margin_us, score_us } = placed;
  if (foul === "too_late") return t("along.late");
  if (foul) return `${t("along.foul")} ${words.optional(`${room.game}.along.${foul}`) ?? ""}`;
  const times = { time: words.milliseconds(score_us), by: words.milliseconds(Math.abs(margin_us ?? 0)) };
  if (place === 1) return t(margin_us === null ? "along.only" : "along.first", times);
  return t("along.behind", { place: place ?? "", ...times });
}

/** @param {State} state */
function leaders({ t, session }) {
  const { sideline, placed, you } = session;
  const points = placed?.points ?? sideline.find(({ id }) => id === you)?.points ?? 0;
  return [
    t("along.yours", { n: points }),
    sideline
      .slice(0, LEADERS)
      .map(({ id, points: theirs }, at) => [
        ` · ${at + 1}. `,
        h("bdi", nameOf(t, session, id)),
        ` (${theirs})`,
      ]),
  ];
}
