// A game's result, as the server made it: the winners, the podium, and everyone's place.

import { gamesButton, goesOn, onwardButton } from "../dialogs/games.js";
import { leaveButton } from "../dialogs/menu.js";
import { seatButton } from "../dialogs/own-place.js";
import { cupChoices, startLabel, turnsButton } from "../dialogs/turns.js";
import { scopeOf } from "../kit/frames.js";
import { stillKit } from "../kit/table.js";
import { download } from "../net/api.js";
import { avatar, colourOf, icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { guarded, h } from "../ui/dom.js";
import * as evening from "../ui/evening.js";
import { isBigScreen, paged } from "../ui/paged.js";
import { teamMark, teamName, teamTitle } from "../ui/player.js";
import { waitingForHost } from "./lobby.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {Wire.ResultRow & {team_names?: Record<string, string>, text: string, won: boolean, members: Wire.ResultRow[]}} Side
 */

const CONFETTI = 24;
const PANEL_MS = 12_000;
const PODIUM_PLACES = 3;
const MOST_ON_PODIUM = 12;
const MOST_LETTERS_IN_HEADLINE = 40;
const MOST_ROWS_ON_A_PHONE = 60;

/** The game that has just ended. @param {State} state @param {Wire.Result} result @param {Table} table */
export function results(state, result, table) {
  const { game, t } = state;
  return guarded(
    "main.results",
    { mount: (page) => revealPodium(state, page) },
    () =>
      latest(state, result, table, sidesOf(state, result, game?.standings?.(table)), game?.ending?.(table)),
    () => [latest(state, result, table, sidesOf(state, result)), h("p.warning", t("fault"))],
  );
}

/** The places rise from third to first, each with its sound. The style sheet keeps the time, so nothing
 * is left to sound once the page has gone. @param {State} state @param {HTMLElement} page */
function revealPodium(state, page) {
  const { speaker, display, isPodiumDue } = state;
  state.isPodiumDue = false;
  if (!isPodiumDue) return;
  const top = /** @type {HTMLElement | null} */ (page.querySelector(".podium li"));
  if (!top || matchMedia("(prefers-reduced-motion: reduce)").matches) return speaker.play("fanfare");
  page.style.setProperty("--last-turn", top.style.getPropertyValue("--turn"));
  page.toggleAttribute("data-revealing");
  const heard = new Set();
  page.addEventListener("animationstart", ({ animationName, target }) => {
    const step = /** @type {HTMLElement} */ (target);
    const turn = step.style.getPropertyValue("--turn");
    if (animationName !== "rise" || heard.has(turn)) return;
    heard.add(turn);
    if (step.matches(".first")) speaker.play("fanfare");
    else if (state.show) speaker.play("turn");
  });
  page.addEventListener("animationend", ({ animationName }) => {
    if (animationName !== "appear") return;
    page.removeAttribute("data-revealing");
    display.redraw();
  });
}

/** An earlier one, opened from the menu. @param {State} state @param {Wire.Result} result */
export function pastResult(state, result) {
  const { t, display } = state;
  function close() {
    state.pastResult = null;
    display.redraw();
  }
  function sections() {
    const sides = sidesOf(state, result);
    const title = h(
      "h2",
      { tabindex: -1, mount: (heading) => heading.focus() },
      headline(state, result, sides),
    );
    return [
      h(
        "section.results-winners",
        h("p.soft", t("menu.replay", { n: result.number })),
        title,
        podium(state, sides),
      ),
      h("div.results-actions", button(t("close"), close, { class: "primary" }), files(state, result)),
      h("section.panel.results-table", scoreboard(state, result, sides)),
    ];
  }
  return guarded("main.results", { key: result.number }, sections, () => button(t("close"), close));
}

/** @param {State} state @param {Wire.Result} result @param {Table} table @param {Side[]} sides @param {Child} [ending] */
function latest(state, result, table, sides, ending) {
  const { t, room, session, send } = state;
  return [
    result.winners.length > 0 && confetti(),
    h(
      "section.results-winners",
      h(
        "h2",
        { tabindex: -1, mount: (heading) => heading.focus() },
        result.heat?.final && h("span.trophy", icon("cup")),
        headline(state, result, sides),
      ),
      ending && h("div", { class: scopeOf(room.game) }, ending),
      podium(state, sides),
    ),
    h(
      "div.results-actions",
      goesOn(state) && onwardButton(state, { class: "primary" }),
      session.may("start")
        ? button(startLabel(state) || t("results.again"), () => send({ type: "start" }), {
            class: !goesOn(state) && "primary",
          })
        : h("p.waiting-note", waitingForHost(state)),
      session.may("end_game") && button(t("results.lobby"), () => send({ type: "end_game" })),
      !goesOn(state) && gamesButton(state),
      cupChoices(state),
      turnsButton(state),
      seatButton(state),
      files(state, result),
      room.public && leaveButton(state),
    ),
    panels(state, result, table, sides),
  ];
}

/** @param {State} state @param {Wire.Result} result */
function files(state, result) {
  const { game, number } = result;
  const { t, room, session } = state;
  const replays = () => import("../dialogs/replays.js");
  /** @param {string} format */
  function report(format) {
    const path = `rooms/${room.code}/reports/${number}.${format}`;
    const save = () => download(path, session.token, `buzzroom-report-${number}.${format}`);
    return button(t(`report.${format}`), save, { icon: "save", key: format });
  }
  const hasReport = session.may("door") && state.server.games.find(({ name }) => name === game)?.packs;
  const openReports = () =>
    state.display.openDialog(t("report"), () => [h("p", t("report.note")), report("html"), report("xlsx")]);
  return [
    hasReport && button(t("report"), openReports, { icon: "cards" }),
    button(t("replay.watch"), async () => (await replays()).openReplay(state, number), { icon: "play" }),
    button(t("replay.download"), async () => (await replays()).saveReplay(state, result), { icon: "save" }),
    button(t("results.csv"), async () => (await import("./results-file.js")).saveResult(state, number), {
      icon: "save",
      key: "csv",
    }),
  ];
}

/** The result's rows, with each score in words. A team that shares a score stands once, for all its players.
 * @param {State} state @param {Wire.Result} result @param {Score[]} [worded] @returns {Side[]} */
function sidesOf({ t, modules }, { game, players, winners, team_names }, worded = []) {
  const texts = new Map(worded.map(({ id, score }) => [id, score]));
  const won = new Set(winners);
  /** @type {Map<string, Side>} */
  const sides = new Map();
  for (const row of players) {
    const key = row.team ? `${row.team} ${row.place}` : row.id;
    const ofScore =
      row.score === null ? "" : (modules.get(game)?.score?.(stillKit(t), row.score) ?? `${row.score}`);
    // In a crowd the list of winners is cut short, and all who share the first place are among them.
    const isWinner = won.has(row.id) || (won.size > 0 && row.place === 1);
    if (!sides.has(key))
      sides.set(key, { ...row, team_names, text: texts.get(row.id) ?? ofScore, won: isWinner, members: [] });
    sides.get(key)?.members.push(row);
  }
  return [...sides.values()];
}

/** @param {State} state @param {Wire.Result} result @param {Side[]} sides */
function headline({ t, words, session }, result, sides) {
  const { heat } = result;
  const winners = sides.filter(({ won }) => won);
  if (!winners.length) return t("results.nobody");
  if (winners.length === 1 && !winners[0].team && winners[0].id === session.you)
    return t(heat?.final ? "cup.you" : "results.you");
  const names = words.list(winners.map(({ name, team }) => (team ? teamTitle(t, team, result) : name)));
  const key = heat?.final ? "cup.champions" : "results.winners";
  return t(names.length > MOST_LETTERS_IN_HEADLINE ? "results.shared" : key, { n: winners.length, names });
}

/** A phone shows them all, and a big screen each in turn.
 * @param {State} state @param {Wire.Result} result @param {Table} table @param {Side[]} sides */
function panels(state, result, table, sides) {
  const { room, display } = state;
  /** @param {string} key @param {Child} content */
  const panel = (key, content) => content && h("section.panel.results-table", { key }, content);
  const all = [
    room.bracket.length > 1 && evening.bracket(state),
    panel("game", scoreboard(state, result, sides)),
    panel("evening", room.games > 1 && evening.standings(state)),
    panel("sideline", evening.sideline(state)),
  ].filter(Boolean);
  if (!isBigScreen() || all.length === 1) return all;
  display.redraw(PANEL_MS - (table.viewAgeMs % PANEL_MS));
  return all[Math.floor(table.viewAgeMs / PANEL_MS) % all.length];
}

const confetti = () =>
  h(
    "div.confetti",
    Array.from({ length: CONFETTI }, (_, n) =>
      h("i", { vars: { x: `${(n * 41) % 100}%`, delay: `${(n * 137) % 1100}ms`, colour: colourOf(`${n}`) } }),
    ),
  );

/** @param {Wire.ResultRow} row */
const face = ({ id, name, bot }) => [avatar(id, !!bot), h("bdi.name", name)];

/** @param {State} state @param {Side[]} sides */
function podium({ t }, sides) {
  const top = sides.some(({ won }) => won)
    ? sides.filter(({ place, barred, won, text }) => place <= PODIUM_PLACES && !barred && (won || text))
    : [];
  // Half a quiz may tie for a place, and that is no distinction. Nor is sharing the last.
  const [last, beforeLast] = [...sides].reverse();
  const common = [top[MOST_ON_PODIUM]?.place, last?.place === beforeLast?.place && last?.place];
  const placed = top.filter(({ place, won }) => won || !common.includes(place));
  const turns = [...new Set(placed.map(({ place }) => place))].reverse();
  return paged(
    t,
    h(
      "ol.podium",
      { class: placed.length > PODIUM_PLACES ? "listed" : "stepped" },
      placed.map((side) =>
        h(
          "li",
          { vars: { place: side.place, turn: turns.indexOf(side.place) }, class: side.won && "first" },
          side.won && icon("crown"),
          side.team ? teamName(t, side.team, side) : face(side),
          h("div.step", h("b", side.place), side.text),
        ),
      ),
    ),
  );
}

/** @param {State} state @param {Wire.Result} result @param {Side[]} sides */
function scoreboard({ t, words, session, server }, { game, players, closest }, sides) {
  const time = (/** @type {number | null | undefined} */ us) => (us ? Math.round(us / 1000) : "–");
  const isOfReflexes = !!server.games.find(({ name }) => name === game)?.reflex;
  /** @type {Record<string, (side: Side) => Child>} */
  const columns = isOfReflexes
    ? {
        won: ({ record }) => record?.won ?? 0,
        fouls: ({ record }) => record?.fouls ?? 0,
        best: ({ record }) => time(record?.best_us),
        median: ({ record }) => time(record?.median_us),
      }
    : { score: ({ text }) => text || "–" };
  /** @param {Wire.ResultRow} row */
  const remark = ({ left, barred }) =>
    (left || barred) && h("span.mark", t(left ? "results.left" : "results.away"));
  /** @param {Side} side */
  const who = (side) =>
    side.team && side.members.length > 1
      ? [
          teamName(t, side.team, side),
          h(
            "p.members",
            side.members.map((row) => h("span", h("bdi", row.name), remark(row))),
          ),
        ]
      : [h("span.player", face(side), teamMark(t, side.team)), remark(side)];
  const isMine = (/** @type {Side} */ { members }) => members.some(({ id }) => id === session.you);
  const shown = sides.filter(
    (side, at) => session.role === "screen" || at < MOST_ROWS_ON_A_PHONE || isMine(side),
  );
  const nameOf = (/** @type {string} */ id) => players.find((row) => row.id === id)?.name ?? t("someone");
  return [
    h(
      "div.scoreboard",
      { tabindex: 0, role: "group", "aria-label": t("results.score") },
      paged(
        t,
        h(
          "table",
          h(
            "tr",
            { "data-heading": true },
            h("th.place", { scope: "col" }, h("span.unseen", t("results.place"))),
            h("th", { scope: "col" }, h("span.unseen", t("seats.name"))),
            Object.keys(columns).map((column) => h("th", { scope: "col" }, t(`results.${column}`))),
          ),
          shown.map((side) =>
            h(
              "tr",
              { class: isMine(side) && "mine", "data-heading": side === sides[0] && side.won },
              h("td.place", side.place),
              h(
                "th",
                { scope: "row" },
                h("div", { class: side.members.length > 1 && "team-row" }, who(side)),
              ),
              Object.values(columns).map((cell) => h("td", cell(side))),
            ),
          ),
        ),
      ),
    ),
    isOfReflexes &&
      closest &&
      h(
        "p.soft",
        t("results.closest", {
          winner: nameOf(closest.winner),
          loser: nameOf(closest.runner_up),
          time: words.milliseconds(closest.margin_us),
        }),
      ),
    players.some(({ barred, left }) => barred && !left) &&
      h("p.soft", icon("bot"), " ", t("results.away.note")),
  ];
}
