// What the room's state asks of the show. The rules that keep races fair are here, above any game's wishes.

import { liveTable } from "../kit/table.js";
import { isMood } from "./score.js";

/** @typedef {import("../state.js").State} State */

const HURRY_MS = 8000;

/** Whether anything that sounds or moves could be taken for a card. @param {State} state */
export const isReflexRace = ({ room, info, practice }) =>
  !!practice || (!!info.reflex && (room.phase === "playing" || !!room.lesson));

/** @param {State} state @returns {Cues & {isRace?: boolean}} */
export function cuesOf(state) {
  const { room, session, info, game } = state;
  if (isReflexRace(state)) return { isRace: true };
  if (room.lesson) return game?.warmUp ? { isRace: true } : { music: "calm" };
  if (room.phase === "lobby" || room.finale) return { music: "lobby" };
  // The last verdict and the podium have the room's ear first.
  if (room.phase === "over")
    return document.querySelector(".results:not([data-revealing]), .replay") ? { music: "lobby" } : {};
  const { view } = session;
  const isRace = info.races && !!view?.live;
  if (room.paused || !view || session.link !== "online") return { isRace };
  const cues = askGame(state, view);
  const isLate = cues.music === "thinking" && (cues.leftMs ?? Infinity) <= HURRY_MS;
  const wanted = isLate ? "hurry" : cues.music && isMood(cues.music) && cues.music;
  // Before the buzzers open, a beat could set off a finger.
  return { ...cues, isRace, music: !isRace && wanted && (info.races ? "calm" : wanted) };
}

/** @type {WeakSet<GameModule>} */
const faulty = new WeakSet();

/** A game whose `show` throws is played without one. @param {State} state @param {Wire.GameView} view */
function askGame(state, view) {
  const { game } = state;
  if (!game?.show || faulty.has(game) || view.game !== state.room.game) return {};
  try {
    return game.show(liveTable(state, view)) ?? {};
  } catch (error) {
    console.error(error);
    faulty.add(game);
    return {};
  }
}
