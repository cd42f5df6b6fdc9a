// Caper on a phone and on the big screen. Nothing here looks for a challenge, so nothing can betray one.

import { card, cardBack, emptySpot, jewel } from "./art.js";
import { flyCards } from "./flight.js";
import { buzzers } from "./help.js";
import { cost, headline, lastRuling, picture, why } from "./verdict.js";

/** @typedef {Table<Wire.CaperView, Wire.CaperVerdict>} CaperTable */

export { cover, help, warmUp } from "./help.js";
export { ending } from "./verdict.js";
export const bots = true;
export const stylesheet = "game.css";
export const languages = ["en", "es", "de"];
export const keyboard = [
  { label: "caper.grab", tap: "grab" },
  { label: "caper.flip", move: "flip" },
  { label: "caper.guard", tap: "guard" },
];

// A verdict's table stays up this long, and the buzzers are uncovered this long before a card can show.
const FREEZE_MS = 1100;
const READY_MS = 350;
const SHORT_NAME = 10;

/** @param {CaperTable} table */
export function render(table) {
  const { h, view, role, room, showsLive } = table;
  const ruling = lastRuling(table);
  const verdict = ruling === table.verdict ? table.verdict : null;
  const freezeMs = verdict ? FREEZE_MS - table.verdictAgeMs : 0;
  const restMs = ruling ? Math.max(view.rest_ms - READY_MS - table.viewAgeMs, freezeMs) : 0;
  for (const ms of [freezeMs, restMs]) if (ms > 0) table.redraw(ms);
  // A foul clears the table, so the next card cannot be a race, and its lesson may cover the buzzers until then.
  const covers = restMs > 0 || ruling?.outcome === "foul";
  const along = table.raceAlong(view.flipped);
  const news = status(table);
  table.say(news);
  const plays = role === "player" || !!along;
  return h(
    "div.caper",
    {
      class: `${plays ? "playing" : "watching"} ${showsLive ? "live" : "blind"} ${freezeMs > 0 ? "frozen" : ""}`,
      "data-viewer": role,
      "data-flip": view.flip,
      "data-seats": view.seats.length,
    },
    h(
      "ul.caper-seats",
      { vars: { seats: view.seats.length, columns: view.seats.length === 4 ? 2 : 3 } },
      view.seats.map((seat) => seatPlace(table, seat, freezeMs > 0)),
    ),
    verdict && freezeMs <= 0 && h("div.flights", { mount: (layer) => flyCards(layer, verdict.transfers) }),
    h("p.caper-status", !(covers && role === "player" && !view.redealt) && naming(table, news)),
    plays
      ? h(
          "div.caper-controls",
          along ? along.result : !room.settings.auto_flip && flipButton(table),
          h("div.caper-hands", buzzers({ ...table, ...along }), covers && verdictCard(table, true)),
        )
      : h("div.caper-stage", !(ruling && picture(table, ruling)) && prize(table), verdictCard(table, false)),
  );
}

/** @param {CaperTable} table */
export function reveal(table) {
  const { view } = table;
  const top = view.seats.find(({ id }) => id === view.flipped)?.top;
  // While a verdict's table is still up, the other piles are out of date too.
  const within = `.caper:not(.frozen) [data-seat="${view.flipped}"] .caper-top`;
  return top ? { within, content: card(table, top) } : null;
}

/** @param {CaperTable} table @param {Wire.CaperSeat} seat @param {boolean} frozen */
function seatPlace(table, seat, frozen) {
  const { h, t, view, showsLive, you } = table;
  const verdict = lastRuling(table);
  const before = verdict?.table.find(({ id }) => id === seat.id);
  const looksBack = !!before && (frozen || !showsLive);
  const { top } = looksBack ? before : seat;
  const { deck, pile } = frozen && before ? before : seat;
  const isRacedAlong =
    showsLive && table.role !== "player" && table.room.spectators.some(({ queued }) => queued);
  const marks = [
    seat.id === you && "mine",
    seat.id === view.turn && !frozen && "turn",
    view.hint.includes(seat.id) && "hinted",
    looksBack && (seat.id === verdict?.by ? verdict.outcome : verdict?.contestants[seat.id] && "hinted"),
  ];
  return h(
    "li.caper-seat",
    {
      key: seat.id,
      "data-seat": seat.id,
      "aria-current": marks.includes("turn"),
      class: marks.filter(Boolean).join(" "),
    },
    table.player(seat.id),
    h(
      "div.caper-pile",
      h(
        "div.caper-top",
        top ? (showsLive || looksBack ? card(table, top) : cardBack(table)) : emptySpot(table),
      ),
      isRacedAlong && seat.id === view.flipped && view.live && h("span.caper-newest", t("caper.newest")),
    ),
    h(
      "div.caper-counts",
      { class: deck === 0 && pile > 0 && "last" },
      deck === 0 && pile > 0
        ? h("span.caper-last", h("span", t("caper.pile", { n: pile })), h("b", t("caper.oneRace")))
        : [
            h("span.caper-deck", { class: deck === 0 && "empty" }, h("span.unseen", t("caper.deck")), deck),
            h("span.caper-up", t("caper.pile", { n: pile })),
          ],
    ),
  );
}

/** @param {CaperTable} table */
function status(table) {
  const { t, view, you, room, role, showsLive } = table;
  const ruling = lastRuling(table);
  if (view.hint.length) return t("caper.hint");
  if (view.redealt) return t("caper.redealt");
  const turn = room.settings.auto_flip
    ? t("caper.watch")
    : t(view.turn === you ? "caper.yourTurn" : "caper.turn", { name: table.name(view.turn) });
  if (role === "player" && ruling) return `${headline(table, ruling)} ${why(table, ruling)}`;
  if (view.winners.length) return "";
  if (view.seats.some(({ id, deck }) => id === you && deck === 0)) return t("caper.noDeck");
  const left = view.races_left && t("caper.racesLeft", { n: view.races_left });
  // A player's flip button already says whose turn it is.
  if (role === "player" && view.turn !== you) return showsLive ? left || t("caper.watch") : t("caper.onTv");
  return showsLive
    ? `${turn}${left ? ` ${left}` : ""}`
    : `${t(room.tv ? "caper.onTv" : "caper.onPhones")} ${turn}`;
}

/** A text in which the name of whoever flips next can be shortened. @param {CaperTable} table @param {string} text */
function naming({ h, name, view }, text) {
  const next = name(view.turn);
  const at = next.length > SHORT_NAME ? text.lastIndexOf(next) : -1;
  return at < 0 ? text : h("span", text.slice(0, at), h("bdi.name", next), text.slice(at + next.length));
}

/** @param {CaperTable} table */
function prize(table) {
  const ruling = lastRuling(table);
  return jewel(table, ruling?.outcome === "won" ? ruling.action : null);
}

/** @param {CaperTable} table @param {boolean} overBuzzers */
function verdictCard(table, overBuzzers) {
  const { h } = table;
  const ruling = lastRuling(table);
  if (!ruling) return null;
  const lesson = picture(table, ruling);
  // Whoever races along has their own time to read, just above.
  const isBrief = overBuzzers && (ruling.outcome === "foul" || table.role !== "player");
  const isTimed = ruling === table.verdict && !isBrief;
  return h(
    "div.caper-verdict",
    { class: `${ruling.outcome} ${lesson ? "taught" : ""}` },
    overBuzzers && !lesson && prize(table),
    h(
      "div.caper-ruling",
      h("h2", headline(table, ruling)),
      lesson,
      h("p", h("b", why(table, ruling)), " ", cost(table, ruling)),
    ),
    isTimed && table.photoFinish(),
  );
}

/** It stays pressable while pending, and looks the same whether or not the server will answer.
 * @param {CaperTable} table */
function flipButton(table) {
  const { h, t, view, you, room } = table;
  const mine = view.turn === you;
  const moment = `${view.flip}:${view.live}`;
  const requested = table.draft("flip");
  function flip() {
    if (!mine && room.paused !== "idle") return;
    table.send({ type: "flip", flip: view.flip });
    requested.set(moment);
  }
  const pending = mine && requested.value === moment;
  return h(
    "button.button.caper-flip",
    {
      class: mine && (pending ? "pending" : "primary"),
      "aria-disabled": !mine,
      "data-key": " ",
      onclick: flip,
      onshortcut: flip,
    },
    mine
      ? t(pending ? "caper.flipping" : "caper.flip")
      : naming(table, t("caper.next", { name: table.name(view.turn) })),
    mine && h("kbd", { "aria-hidden": true }, t("key.space")),
  );
}

/** A score is the cards that a player has left, counted below zero. @param {Kit} kit @param {number} points */
export const score = ({ t }, points) => t("caper.cards", { n: Math.abs(points) });
