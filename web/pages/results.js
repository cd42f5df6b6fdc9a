// The end of a game: the winners, the podium, everyone's races, and the evening's tally.

import { openReplay, replayPath } from "../dialogs/replays.js";
import { seatButton } from "../dialogs/seats.js";
import { scopeOf } from "../kit/frames.js";
import { download } from "../net/api.js";
import { avatar, colourOf, icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import { mark, teamMark, teamOf } from "../ui/player.js";
import { waitingForHost } from "./lobby.js";

/** @typedef {import("../state.js").State} State */

const CONFETTI = 24;
const PODIUM_PLACES = 3;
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

/** @param {State} state @param {Table} table @param {{id: string, score: string}[]} standings
 * @param {Child} [ending] */
function sections(state, table, standings, ending) {
  const { t, words, room, session, send } = state;
  const { winners } = table.view;
  const names = words.list(winners.map(table.name));
  const headline =
    winners.length === 1 && winners[0] === session.you
      ? t("results.you")
      : t(names.length > MOST_LETTERS_IN_HEADLINE ? "results.shared" : "results.winners", {
          n: winners.length,
          names,
        });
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
      h("h2", { tabindex: -1, mount: celebrate }, winners.length ? headline : t("results.over")),
      ending && h("div", { class: scopeOf(room.game) }, ending),
      podium(table, standings),
    ),
    h(
      "div.results-actions",
      session.isHost
        ? [
            button(t("results.again"), () => send({ type: "start" }), { class: "primary" }),
            button(t("results.lobby"), () => send({ type: "end_game" })),
          ]
        : h("p.waiting-note", waitingForHost(t, session)),
      seatButton(state),
      button(t("replay.watch"), () => openReplay(state), { icon: "play" }),
      button(t("replay.download"), save, { icon: "save" }),
    ),
    h(
      "section.panel.results-table",
      scoreboard(table, standings),
      closestRace(words, table),
      room.players.some(({ bot_played }) => bot_played) &&
        h("p.soft", icon("bot"), " ", t("results.botPlayed")),
    ),
  ];
}

const confetti = () =>
  h(
    "div.confetti",
    Array.from({ length: CONFETTI }, (_, n) =>
      h("i", { vars: { x: `${(n * 41) % 100}%`, delay: `${(n * 137) % 1100}ms`, colour: colourOf(`${n}`) } }),
    ),
  );

/** The winners come first, and a tie shares a place. Whoever left while ahead has none.
 * @param {Table} table @param {{id: string, score: string}[]} standings */
function places({ room, view }, standings) {
  const winners = standings.filter(({ id }) => view.winners.includes(id));
  const best = winners[0];
  const others = standings.filter((each, index) => {
    const isAhead = best && (index < standings.indexOf(best) || each.score === best.score);
    const stayed = room.players.some(({ id, held }) => id === each.id && !held);
    return !winners.includes(each) && (stayed || !isAhead);
  });
  const placeOf = (/** @type {string} */ score) =>
    winners.length + others.findIndex((each) => each.score === score) + 1;
  return [
    ...winners.map((each) => ({ ...each, place: 1, won: true })),
    ...others.map((each) => ({ ...each, place: placeOf(each.score), won: false })),
  ].filter(({ place }) => place <= PODIUM_PLACES);
}

/** @param {Table} table @param {{id: string, score: string}[]} standings */
function podium(table, standings) {
  const { t, room, name } = table;
  const placed = places(table, standings);
  return table.paged(
    h(
      "ol.podium",
      { class: placed.length > PODIUM_PLACES ? "listed" : "stepped" },
      placed.map(({ id, score, place, won }) =>
        h(
          "li",
          { vars: { place }, class: won && "first" },
          won && icon("crown"),
          avatar(id, !!room.players.find((each) => each.id === id)?.bot),
          h("bdi.name", name(id)),
          teamMark(t, teamOf(room, id)),
          h("div.step", h("b", place), score),
        ),
      ),
    ),
  );
}

/** @param {Table} table @param {{id: string, score: string}[]} standings */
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
    ...(room.records.length ? races : { score: (id) => standings.find((each) => each.id === id)?.score }),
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
