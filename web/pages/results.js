// The end of a game: the winners, the podium, everyone's races, and the evening's tally.

import { openReplay, replayPath } from "../dialogs/replays.js";
import { seatButton } from "../dialogs/seats.js";
import { startLabel, turnsButton } from "../dialogs/turns.js";
import { scopeOf } from "../kit/frames.js";
import { download } from "../net/api.js";
import { avatar, colourOf, icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import * as evening from "../ui/evening.js";
import { mark, teamMark, teamOf } from "../ui/player.js";
import { waitingForHost } from "./lobby.js";
import { saveResults } from "./results-file.js";

/** @typedef {import("../state.js").State} State */

const CONFETTI = 24;
const PANEL_MS = 12_000;
const PODIUM_PLACES = 3;
const MOST_ON_PODIUM = 12;
const MOST_LETTERS_IN_HEADLINE = 40;

/** @param {State} state @param {Table} table */
export function results(state, table) {
  const winners = table.view.winners.map((id) => ({ id, score: "" }));
  return guarded(
    "main.results",
    {},
    () => sections(state, table, state.game?.standings?.(table) ?? winners, state.game?.ending?.(table)),
    () => [sections(state, table, winners), h("p.warning", state.t("fault"))],
  );
}

/** @param {State} state @param {Table} table @param {Score[]} standings
 * @param {Child} [ending] */
function sections(state, table, standings, ending) {
  const { t, room, session, send } = state;
  const placed = places(table, standings);
  /** @param {HTMLElement} heading */
  function celebrate(heading) {
    heading.focus();
    table.play("fanfare");
  }
  const save = () => download(replayPath(room), session.token, `buzzroom-${room.game}-${room.games}.json`);
  return [
    confetti(),
    h(
      "section.results-winners",
      h(
        "h2",
        { tabindex: -1, mount: celebrate },
        room.champions.length > 0 && h("span.trophy", icon("cup")),
        headline(state, table, placed),
      ),
      ending && h("div", { class: scopeOf(room.game) }, ending),
      podium(table, placed),
    ),
    h(
      "div.results-actions",
      session.isHost
        ? [
            button(startLabel(state) || t("results.again"), () => send({ type: "start" }), {
              class: "primary",
            }),
            button(t("results.lobby"), () => send({ type: "end_game" })),
          ]
        : h("p.waiting-note", waitingForHost(state)),
      turnsButton(state),
      seatButton(state),
      button(t("replay.watch"), () => openReplay(state), { icon: "play" }),
      button(t("replay.download"), save, { icon: "save" }),
      button(t("results.csv"), () => saveResults(table, placed), { icon: "save", key: "csv" }),
    ),
    panels(state, table, standings),
  ];
}

/** @typedef {Score & {place: number | null, won: boolean}} Placed */

/** @param {State} state @param {Table} table @param {Placed[]} placed */
function headline({ t, words, room, session }, { view, name }, placed) {
  const isCup = room.champions.length > 0;
  if (!view.winners.length) return t("results.over");
  if (view.winners.length === 1 && view.winners[0] === session.you)
    return t(isCup ? "cup.you" : "results.you");
  const sides = bySide(
    view.winners.map(
      (id) => placed.find((each) => each.id === id) ?? /** @type {Score} */ ({ id, score: "" }),
    ),
  );
  const names = words.list(sides.map(({ id, team }) => (team ? t("team", { team }) : name(id))));
  const key = isCup ? "cup.champions" : "results.winners";
  return t(names.length > MOST_LETTERS_IN_HEADLINE ? "results.shared" : key, { n: sides.length, names });
}

/** A phone shows them all, and a big screen each in turn.
 * @param {State} state @param {Table} table @param {Score[]} standings */
function panels(state, table, standings) {
  const { t, words, room, session, display } = state;
  /** @param {string} key @param {Child} content */
  const panel = (key, content) => content && h("section.panel.results-table", { key }, content);
  const hasOthers = room.standings.some(({ id }) => !room.players.some((each) => each.id === id));
  const all = [
    room.bracket.length > 1 && evening.bracket(state),
    panel("game", [
      scoreboard(table, standings),
      !room.room_clock && closestRace(words, table),
      room.players.some(({ bot_played }) => bot_played) &&
        h("p.soft", icon("bot"), " ", t("results.botPlayed")),
    ]),
    panel("evening", hasOthers && evening.standings(state)),
    panel("sideline", evening.sideline(state)),
  ].filter(Boolean);
  if (session.role !== "screen" || all.length === 1) return all;
  display.redraw(PANEL_MS - (table.viewAgeMs % PANEL_MS));
  return all[Math.floor(table.viewAgeMs / PANEL_MS) % all.length];
}

/** A team stands once, for all its players.
 * @template {Score} T @param {T[]} scores */
const bySide = (scores) =>
  scores.filter(({ team }, index) => !team || scores.findIndex((each) => each.team === team) === index);

const confetti = () =>
  h(
    "div.confetti",
    Array.from({ length: CONFETTI }, (_, n) =>
      h("i", { vars: { x: `${(n * 41) % 100}%`, delay: `${(n * 137) % 1100}ms`, colour: colourOf(`${n}`) } }),
    ),
  );

/** The winners come first, and a tie shares a place. Whoever left while ahead has none.
 * @param {Table} table @param {Score[]} standings */
function places({ room, view }, standings) {
  const winners = standings.filter(({ id }) => view.winners.includes(id));
  const best = winners[0];
  const others = standings.filter((each, index) => {
    const isAhead = best && (index < standings.indexOf(best) || each.score === best.score);
    const stayed = room.players.some(({ id, held }) => id === each.id && !held);
    return !winners.includes(each) && (stayed || !isAhead);
  });
  const [firstSides, otherSides] = [bySide(winners), bySide(others)];
  const placeOf = (/** @type {Score} */ each) =>
    others.includes(each)
      ? firstSides.length + otherSides.findIndex(({ score }) => score === each.score) + 1
      : null;
  return [
    ...winners.map((each) => ({ ...each, place: 1, won: true })),
    ...standings
      .filter((each) => !winners.includes(each))
      .map((each) => ({ ...each, place: placeOf(each), won: false })),
  ];
}

/** @param {Table} table @param {Placed[]} everyone */
function podium(table, everyone) {
  const { t, room, name } = table;
  const top = bySide(everyone).filter(({ place }) => place && place <= PODIUM_PLACES);
  // Half a quiz may tie for a place, and that is no distinction.
  const placed = top.filter(({ place, won }) => won || place !== top[MOST_ON_PODIUM]?.place);
  return table.paged(
    h(
      "ol.podium",
      { class: placed.length > PODIUM_PLACES ? "listed" : "stepped" },
      placed.map(({ id, score, place, won, team }) =>
        h(
          "li",
          { vars: { place: place ?? 0 }, class: won && "first" },
          won && icon("crown"),
          team
            ? table.team(team)
            : [
                avatar(id, !!room.players.find((each) => each.id === id)?.bot),
                h("bdi.name", name(id)),
                teamMark(t, teamOf(room, id)),
              ],
          h("div.step", h("b", place), score),
        ),
      ),
    ),
  );
}

/** @param {Table} table @param {Score[]} standings */
function scoreboard({ t, room, player, paged }, standings) {
  const ids = [...new Set([...standings, ...room.players].map(({ id }) => id))];
  const record = (/** @type {string} */ id) => room.records.find((each) => each.id === id);
  const time = (/** @type {number | null | undefined} */ us) => (us ? Math.round(us / 1000) : "–");
  /** @type {Record<string, (id: string) => Child>} */
  const races = {
    won: (id) => record(id)?.won ?? 0,
    fouls: (id) => record(id)?.fouls ?? 0,
    best: (id) => time(record(id)?.best_us),
    median: (id) => time(record(id)?.median_us),
  };
  /** @type {typeof races} */
  const columns = {
    ...(room.records.length && !room.room_clock
      ? races
      : { score: (id) => standings.find((each) => each.id === id)?.score }),
    tally: (id) => room.players.find((each) => each.id === id)?.wins ?? 0,
  };
  /** @param {string} id */
  function remark(id) {
    const seat = room.players.find((each) => each.id === id);
    if (seat) return seat.bot_played && !seat.held && mark("bot", t("results.botPlayed"));
    return !room.spectators.some((each) => each.id === id) && h("span.mark", t("results.left"));
  }
  return h(
    "div.scoreboard",
    { tabindex: 0, role: "group", "aria-label": t("results.score") },
    paged(
      h(
        "table",
        h(
          "tr",
          { "data-heading": true },
          h("th", { scope: "col" }, h("span.unseen", t("seats.name"))),
          Object.keys(columns).map((column) => h("th", { scope: "col" }, t(`results.${column}`))),
        ),
        ids.map((id) =>
          h(
            "tr",
            h("th", { scope: "row" }, h("div", player(id), remark(id))),
            Object.values(columns).map((cell) => h("td", cell(id))),
          ),
        ),
      ),
    ),
  );
}

/** @param {State["words"]} words @param {Table} table */
const closestRace = (words, { t, room: { closest }, name }) =>
  closest &&
  h(
    "p.soft",
    t("results.closest", {
      winner: name(closest.winner),
      loser: name(closest.runner_up),
      time: words.milliseconds(closest.margin_us),
    }),
  );
