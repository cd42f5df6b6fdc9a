// The host's dialog for people: seat order, names, handicaps, bots, hosting and removal.

import { Drafts } from "../device/drafts.js";
import { icon } from "../ui/art.js";
import { button, field, form, iconButton, toggle } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { player } from "../ui/player.js";
import { teamChoice } from "./teams.js";
import { benchButton } from "./turns.js";

/** @typedef {import("../state.js").State} State */

const HANDICAP_STEP_MS = 25;
const MAX_HANDICAP_MS = 1000;
const BOT_LEVELS = ["easy", "normal", "hard"];

/** @param {State} state */
export function openSeats(state) {
  const { t, display } = state;
  /** Only an open entry's controls are drawn, since a hall has 500. @type {Set<string>} */
  const opened = new Set();
  /** @param {string} id @param {Child} summary @param {() => Child} controls */
  function entry(id, summary, controls) {
    function onclick() {
      opened.add(id);
      display.redraw();
    }
    return h(
      "details.member",
      { key: id },
      h("summary", { onclick }, summary, icon("down")),
      h("div.stack", opened.has(id) && controls()),
    );
  }
  display.openDialog(t("seats"), () => {
    const { room, info, session, send } = state;
    const seatFree = session.may("add_bot") && room.players.length < info.max_players;
    return [
      room.players.map((seat) =>
        entry(seat.id, player(t, session, seat.id, state.keysOf(seat.id)), () => seatControls(state, seat)),
      ),
      room.spectators.map((watcher) =>
        entry(
          watcher.id,
          [
            player(t, session, watcher.id),
            h("span.mark", t(watcher.id === room.host ? "mark.host" : "bar.watching")),
          ],
          () => [
            seatOffers(state, watcher),
            benchButton(state, watcher.id),
            memberControls(state, watcher, true),
          ],
        ),
      ),
      room.screens
        .filter((id) => id !== session.you || room.screens.length > 1)
        .map((id) =>
          entry(id, [icon("tv"), t("seats.screen"), id === room.tv && h("span.mark", t("seats.deals"))], () =>
            h(
              "div.row",
              button(t("seats.chooseScreen"), () => send({ type: "choose_screen", id }), { icon: "tv" }),
              id !== session.you && dismissal(state, id, true),
            ),
          ),
        ),
      readmitButtons(state),
      info.races &&
        !room.room_clock && [
          button(t("seats.evenOut"), () => send({ type: "even_out" }), { icon: "bolt" }),
          h("p.soft", t("seats.evenOut.note")),
        ],
      seatFree &&
        state.game?.bots &&
        h(
          "div.row",
          BOT_LEVELS.map((level) =>
            button(t(`bot.${level}`), () => send({ type: "add_bot", level }), {
              icon: "bot",
              "data-repeats": true,
            }),
          ),
        ),
    ];
  });
}

/** @param {State} state @param {Wire.Player} seat */
function seatControls(state, seat) {
  const { t, room, info, send } = state;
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
      "data-repeats": true,
      "aria-label": t(by < 0 ? "seats.less" : "seats.more"),
    });
  return [
    state.session.may("arrange") &&
      h(
        "div.row",
        iconButton("up", t("seats.up"), () => move(-1), { disabled: place === 0 }),
        iconButton("down", t("seats.down"), () => move(1), { disabled: place === room.players.length - 1 }),
        button(t("seats.first"), () => send({ type: "arrange", first: id }), {
          "aria-pressed": id === (room.first ?? room.players[0].id),
        }),
        benchButton(state, id),
      ),
    info.races &&
      h(
        "div.stepper",
        h("span", t("seats.handicap")),
        handicap(-HANDICAP_STEP_MS),
        h("output", `${handicap_ms}\u00a0ms`),
        handicap(HANDICAP_STEP_MS),
      ),
    teamChoice(state, id),
    seatOffers(state, seat),
    memberControls(state, seat, !seat.bot && !seat.keyboard),
  ];
}

/** @param {number} ms */
const clamp = (ms) => Math.min(MAX_HANDICAP_MS, Math.max(0, ms));

/** Two different acts: this guest is an earlier one on a new phone, or they fill a seat that nobody is in.
 * @param {State} state @param {Wire.Player | Wire.Spectator} guest */
function seatOffers({ t, room, send }, guest) {
  if (!guest.connected || ("bot" in guest && guest.bot)) return null;
  const others = [...room.players, ...room.spectators].filter(
    (each) => each !== guest && !("bot" in each && each.bot),
  );
  const earlier = [
    ...others.sort((one, other) => Number(one.connected) - Number(other.connected)),
    ...room.standings.flatMap(({ id, name }) => (name ? [{ id, name }] : [])),
  ];
  const free = "queued" in guest ? room.players.filter(({ connected, bot }) => !connected || bot) : [];
  /** @param {string} seat @param {boolean} same */
  const give = (seat, same) => send({ type: "give_seat", seat, to: guest.id, same });
  return [
    free.map(({ id, name }) => button(t("seats.give", { name }), () => give(id, false), { key: id })),
    earlier.length > 0 &&
      form(
        ({ seat }) => give(seat, true),
        h(
          "div.row",
          h(
            "label.field",
            h("span", t("seats.same")),
            h(
              "select",
              { name: "seat", required: true },
              h("option", { value: "" }, "…"),
              earlier.map(({ id, name }) => h("option", { key: id, value: id }, name)),
            ),
          ),
          h("button.button", t("seats.same.join")),
        ),
      ),
  ];
}

/** @param {State} state @param {Wire.Player | Wire.Spectator} member @param {boolean} canHost */
function memberControls(state, { id, name, connected, remote }, canHost) {
  const { t } = state;
  return [
    canHost &&
      toggle(t("mark.remote"), !!remote, (isOn) => state.send({ type: "set_remote", id, remote: isOn })),
    form(
      (values) => state.send({ type: "rename", id, name: values.name }),
      h(
        "div.row",
        field(t("seats.name"), { name: "name", value: name, required: true, maxlength: 24 }),
        h("button.button", t("seats.rename")),
      ),
    ),
    id !== state.session.you && h("div.row", dismissal(state, id, canHost && connected)),
  ];
}

/** @param {State} state @param {string} id @param {boolean} canHost */
function dismissal(state, id, canHost) {
  const { t, room, session } = state;
  function makeHost() {
    // Otherwise a reload could take the room back.
    state.request({ type: "make_host", id }, () => session.forgetHosting());
  }
  return [
    canHost && button(t("seats.makeHost"), makeHost, { icon: "crown" }),
    id !== room.owner && button(t("seats.remove"), () => remove(state, id), { icon: "close" }),
  ];
}

/** Another browser would get a removed guest back in, so the host is offered the lock.
 * @param {State} state @param {string} id */
function remove(state, id) {
  const { t, room, display, send, session, device } = state;
  const offersLock =
    !room.locked && !room.players.some((each) => each.id === id && (each.bot || each.keyboard));
  // The room forgets a removed guest's name, so only this browser can say whom it would let back in.
  const name = session.names.get(id) ?? t("seats.screen");
  function lock() {
    send({ type: "door", locked: true });
    openSeats(state);
  }
  state.request({ type: "remove", id }, () => {
    new Drafts(device.storage, "removed", room.code).set(id, name);
    if (!offersLock) return;
    display.openDialog(t("seats.removed"), () => [
      h("p", t("seats.removed.note")),
      button(t("door.locked"), lock, { icon: "lock", class: "primary" }),
      button(t("seats.removed.open"), () => openSeats(state)),
    ]);
  });
}

/** @param {State} state */
export function readmitButtons({ t, room, send, device }) {
  const { barred = [], removed = 0 } = room;
  const names = new Drafts(device.storage, "removed", room.code);
  return [
    barred.map((id, at) => {
      const name = names.get(id) || t("door.removedGuest", { number: at + 1 });
      return button(t("door.readmitOne", { name }), () => send({ type: "door", readmit: id }), { key: id });
    }),
    removed > Math.min(1, barred.length) &&
      button(t("door.readmit"), () => send({ type: "door", readmit: true })),
  ];
}
