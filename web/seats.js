// The host's dialog for people: seat order, names, handicaps, bots, hosting and removal.

import { icon } from "./art.js";
import { button, field, form, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { openDialog } from "./page.js";
import { player } from "./player.js";

/** @typedef {import("./room.js").Party} Party */

const HANDICAP_STEP_MS = 25;
const MAX_HANDICAP_MS = 1000;
const BOT_LEVELS = ["easy", "normal", "hard"];

/** @param {Party} party */
export function openSeats(party) {
  openDialog(t("seats"), () => {
    const { room, info, session, send } = party;
    const seatFree = room.phase !== "playing" && room.players.length < info.max_players;
    return [
      room.players.map((seat) => entry(seat.id, player(session, seat.id), seatControls(party, seat))),
      room.spectators.map((watcher) =>
        entry(
          watcher.id,
          [player(session, watcher.id), h("span.mark", t("bar.watching"))],
          [seatOffers(party, watcher), memberControls(party, watcher, true)],
        ),
      ),
      room.screens
        .filter((id) => id !== session.you)
        .map((id) => entry(id, [icon("tv"), t("seats.screen")], h("div.row", dismissal(party, id, true)))),
      info.races && [
        button(t("seats.evenOut"), () => send({ type: "even_out" }), { icon: "bolt" }),
        h("p.soft", t("seats.evenOut.note")),
      ],
      seatFree &&
        party.game?.bots &&
        h(
          "div.row",
          BOT_LEVELS.map((level) =>
            button(t(`bot.${level}`), () => send({ type: "add_bot", level }), { icon: "bot" }),
          ),
        ),
    ];
  });
}

/** @param {string} id @param {Child} summary @param {Child} controls */
const entry = (id, summary, controls) =>
  h("details.member", { key: id }, h("summary", summary, icon("down")), h("div.stack", controls));

/** @param {Party} party @param {Wire.Player} seat */
function seatControls(party, seat) {
  const { room, info, send } = party;
  const { id, handicap_ms } = seat;
  const place = room.players.indexOf(seat);
  /** @param {number} by */
  function move(by) {
    const order = room.players.map((each) => each.id).filter((each) => each !== id);
    order.splice(place + by, 0, id);
    send({ type: "arrange", order, first: room.first });
  }
  /** @param {number} by */
  const handicap = (by) =>
    button(by < 0 ? "−" : "+", () => send({ type: "handicap", id, ms: clamp(handicap_ms + by) }), {
      "aria-label": t(by < 0 ? "seats.less" : "seats.more"),
    });
  return [
    room.phase !== "playing" &&
      h(
        "div.row",
        iconButton("up", t("seats.up"), () => move(-1), { disabled: place === 0 }),
        iconButton("down", t("seats.down"), () => move(1), { disabled: place === room.players.length - 1 }),
        button(t("seats.first"), () => send({ type: "arrange", first: id }), {
          "aria-pressed": id === (room.first ?? room.players[0].id),
        }),
      ),
    info.races &&
      h(
        "div.stepper",
        h("span", t("seats.handicap")),
        handicap(-HANDICAP_STEP_MS),
        h("output", `${handicap_ms}\u00a0ms`),
        handicap(HANDICAP_STEP_MS),
      ),
    memberControls(party, seat, !seat.bot && !seat.keyboard),
  ];
}

/** @param {number} ms */
const clamp = (ms) => Math.min(MAX_HANDICAP_MS, Math.max(0, ms));

/** @param {Party} party @param {Wire.Spectator} watcher */
const seatOffers = ({ room, send }, watcher) =>
  room.players
    .filter(({ connected, bot, held }) => !connected || bot || held)
    .map(({ id, name }) =>
      button(t("seats.give", { name }), () => send({ type: "give_seat", seat: id, to: watcher.id })),
    );

/** @param {Party} party @param {Wire.Player | Wire.Spectator} member @param {boolean} canHost */
const memberControls = (party, { id, name, connected }, canHost) => [
  form(
    (values) => party.send({ type: "rename", id, name: values.name }),
    h(
      "div.row",
      field(t("seats.name"), { name: "name", value: name, required: true, maxlength: 24 }),
      h("button.button", t("seats.rename")),
    ),
  ),
  id !== party.session.you && h("div.row", dismissal(party, id, canHost && connected)),
];

/** @param {Party} party @param {string} id @param {boolean} canHost */
const dismissal = ({ send }, id, canHost) => [
  canHost && button(t("seats.makeHost"), () => send({ type: "make_host", id }), { icon: "crown" }),
  button(t("seats.remove"), () => send({ type: "remove", id }), { icon: "close" }),
];
