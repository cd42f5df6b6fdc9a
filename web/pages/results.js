// The end of a game: the winners, the podium, everyone's races, and the evening's tally.

import { seatButton } from "../dialogs/seats.js";
import { download } from "../net/api.js";
import { avatar, colourOf, icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import { teamMark, teamOf } from "../ui/player.js";
import { waitingForHost } from "./lobby.js";
import { openReplay, replayPath } from "./replay.js";

/** @typedef {import("../state.js").State} State */

const CONFETTI = 24;
const PODIUM_PLACES = 3;

/** @param {State} state @param {Table} table */
export function results(state, table) {
  const winners = table.view.winners.map((id) => ({ id, score: "" }));
  return guarded(
    "main.results",
    {},
    () => sections(state, table, state.game?.standings?.(table) ?? winners),
    () => [sections(state, table, winners), h("p.warning", state.t("fault"))],
  );
}

/** @param {State} state @param {Table} table @param {{id: string, score: string}[]} standings */
function sections(state, table, standings) {
  const { t, words, room, session, send } = state;
  const { winners } = table.view;
  const headline =
    winners.length === 1 && winners[0] === session.you
      ? t("results.you")
      : t("results.winners", { n: winners.length, names: words.list(winners.map(table.name)) });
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
    h("section.panel.results-table", scoreboard(table, standings), closestRace(words, table)),
  ];
}

const confetti = () =>
  h(
    "div.confetti",
    Array.from({ length: CONFETTI }, (_, n) =>
      h("i", { vars: { x: `${(n * 41) % 100}%`, delay: `${(n * 137) % 1100}ms`, colour: colourOf(`${n}`) } }),
    ),
  );

/** @param {Table} table @param {{id: string, score: string}[]} standings */
function podium({ t, room, name, view }, standings) {
  return h(
    "ol.podium",
    standings.slice(0, PODIUM_PLACES).map(({ id, score }) => {
      const place = view.winners.includes(id) ? 1 : standings.findIndex((each) => each.score === score) + 1;
      return h(
        "li",
        { vars: { place }, class: place === 1 && "first" },
        place === 1 && icon("crown"),
        avatar(id, !!room.players.find((each) => each.id === id)?.bot),
        h("bdi.name", name(id)),
        teamMark(t, teamOf(room, id)),
        h("div.step", h("b", place), score),
      );
    }),
  );
}

/** @param {Table} table @param {{id: string, score: string}[]} standings */
function scoreboard({ t, room, player }, standings) {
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
  return h(
    "div.scoreboard",
    { tabindex: 0, role: "group", "aria-label": t("results.score") },
    h(
      "table",
      h(
        "tr",
        h("th", { scope: "col" }, h("span.unseen", t("seats.name"))),
        Object.keys(columns).map((column) => h("th", { scope: "col" }, t(`results.${column}`))),
      ),
      ids.map((id) =>
        h(
          "tr",
          h("th", { scope: "row" }, player(id)),
          Object.values(columns).map((cell) => h("td", cell(id))),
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
