// What outlasts one game: who is up next, a cup's bracket, the standings, and those who race along.

import { avatar, icon } from "./art.js";
import { h } from "./dom.js";
import { isBigScreen, paged } from "./paged.js";
import { nameOf } from "./player.js";

/** @typedef {{t: Kit["t"], words: import("./words.js").Words, room: Wire.RoomView,
 *   display: import("./display.js").Display, session: import("../net/session.js").Session}} Evening */

const MOST_LETTERS = 48;
const MOST_ROWS_ON_A_PHONE = 60;
const SMALL_HEAT = 6;

/** Whether a guest wants a seat and has none. @param {Wire.RoomView} room */
export const isCrowded = (room) => !!room.no_seat;

/** @param {Wire.RoomView} room @param {Wire.Spectator} guest */
export const isWaiting = (room, { id, queued }) => queued && !(room.host_plays === false && id === room.host);

/** The heat that the next `start` plays, unless that begins a new cup. @param {Wire.RoomView} room */
export const nextHeat = ({ bracket, phase }) =>
  bracket.filter(({ played }) => !played)[phase === "playing" ? 1 : 0];

/** @param {Kit["t"]} t @param {Wire.RoomView} room @param {Wire.Heat} heat */
export function heatName(t, { bracket }, heat) {
  const n = bracket.filter(({ round }) => round === heat.round).indexOf(heat) + 1;
  return heat.final
    ? t("cup.final")
    : t(heat.round > 1 ? "cup.laterHeat" : "cup.heat", { n, round: heat.round });
}

/** Names in a running line, which a big screen shows a page at a time.
 * @param {Kit["t"]} t @param {Child} title @param {string[]} names */
export const nameList = (t, title, names) =>
  paged(
    t,
    h(
      "p.name-list",
      title,
      names.map((name, at) => h("span", h("bdi", name), at < names.length - 1 && ", ")),
    ),
  );

/** A big screen shows every name, and a phone as many as fit in a line. @param {Evening} evening */
export function upNext({ t, room, session, display }) {
  const { up_next, settings } = room;
  if (!up_next.length || !isCrowded(room) || room.finale) return null;
  const following = room.playlist?.entries.find(({ result }) => !result)?.game ?? room.game;
  // Another game has another table, so this line would name the wrong people.
  if (room.phase === "over" && following !== room.game && !room.playlist?.cued) return null;
  const takesTurns = settings.seating === "rotate" || settings.seating === "cup";
  const place = up_next.indexOf(session.you);
  if (place >= 0) {
    const inLine = room.no_seat === "too_few_cards" ? t("next.noCards") : t("next.queue", { n: place + 1 });
    const text = takesTurns && room.no_seat !== "too_few_cards" ? t("next.you") : inLine;
    display.say(text);
    return h("p.up-next.yours", text);
  }
  const names = up_next.map((id) => nameOf(t, session, id));
  const title = t(takesTurns ? "next" : "next.waiting");
  if (isBigScreen())
    return h("div.up-next", nameList(t, h("b", { "data-heading": true }, `${title} `), names));
  const shown = names
    .slice(0, MOST_LETTERS)
    .filter((_, at) => names.slice(0, at + 1).join(", ").length <= MOST_LETTERS);
  const more = names.length - shown.length;
  return h(
    "p.up-next",
    h("b", title),
    " ",
    shown.map((name, at) => [at > 0 && ", ", h("bdi", name)]),
    more > 0 && ` +${more}`,
  );
}

/** @param {Evening} evening @param {string} id */
const guest = ({ t, session, room }, id, showsAbsence = false) =>
  h(
    "span.player",
    avatar(id, !!room.players.find((each) => each.id === id)?.bot),
    h("bdi.name", nameOf(t, session, id)),
    showsAbsence && isAway(room, id) && h("span.mark", t("mark.away")),
  );

/** @param {Wire.RoomView} room @param {string} id */
export const isAway = ({ players, spectators }, id) =>
  [...players, ...spectators].some((each) => each.id === id && !each.connected);

/** @param {Evening} evening */
export function bracket(evening) {
  const { t, room, session } = evening;
  if (!room.bracket.length) return null;
  const next = nextHeat(room);
  /** @param {Wire.Heat} heat */
  const card = (heat) =>
    h(
      "li",
      {
        class: [heat === next && "next", heat.final && "final", heat.players.length > SMALL_HEAT && "large"]
          .filter(Boolean)
          .join(" "),
      },
      h("h3", heatName(t, room, heat), heat === next && h("span.mark", t("cup.next"))),
      h(
        "ul",
        heat.players.map((id) =>
          h(
            "li",
            {
              class: [heat.winners.includes(id) ? "won" : heat.played && "lost", id === session.you && "mine"]
                .filter(Boolean)
                .join(" "),
            },
            guest(evening, id, !heat.played),
            heat.winners.includes(id) &&
              h("span", { role: "img", "aria-label": t("cup.won") }, icon("crown")),
          ),
        ),
      ),
    );
  const final = h("li.final", h("h3", t("cup.final")), h("p.soft", t("cup.final.note")));
  return h(
    "section.bracket.fills",
    { "aria-label": t("seating.cup") },
    paged(t, h("ol", room.bracket.map(card), !room.bracket.some((heat) => heat.final) && final)),
  );
}

/** @param {Evening} evening */
export const champions = ({ t, words, room, session }) =>
  room.champions.length > 0 &&
  t("cup.champions", {
    n: room.champions.length,
    names: words.list(room.champions.map((id) => nameOf(t, session, id))),
  });

/** @param {Evening} evening @param {string} title @param {string[]} columns @param {[string, ...Child[]][]} rows */
const leaders = (evening, title, columns, rows) =>
  rows.length > 0 &&
  h(
    "div.scoreboard",
    { key: title, tabindex: 0, role: "group", "aria-label": title },
    paged(
      evening.t,
      h(
        "table",
        h(
          "tr",
          { "data-heading": true },
          h("th.title", { scope: "col" }, title),
          columns.map((column) => h("th", { scope: "col" }, column)),
        ),
        rows
          .filter(
            ([id], at) =>
              evening.session.role === "screen" || at < MOST_ROWS_ON_A_PHONE || id === evening.session.you,
          )
          .map(([id, ...cells], at) =>
            h(
              "tr",
              { class: id === evening.session.you && "mine", "data-heading": at === 0 },
              h("th", { scope: "row" }, guest(evening, id)),
              cells.map((cell) => h("td", cell)),
            ),
          ),
      ),
    ),
  );

/** @param {Evening} evening */
export function standings(evening) {
  const { t, room } = evening;
  return leaders(
    evening,
    t("standings"),
    [t("results.place"), t("standings.wins"), t("standings.points")],
    room.standings.map(({ id, place, wins, points }) => [id, place, wins, points]),
  );
}

/** @param {Evening} evening */
export function sideline(evening) {
  const { t, session } = evening;
  return leaders(
    evening,
    t("along"),
    [t("results.score"), t("results.best")],
    session.sideline.map(({ id, points, best_us }) => [
      id,
      points,
      best_us ? Math.round(best_us / 1000) : "–",
    ]),
  );
}
