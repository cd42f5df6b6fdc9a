// The lobby: how to get in, who is here, and what is about to be played.

import { icon } from "./art.js";
import { button, choice } from "./controls.js";
import { openDeck } from "./deck.js";
import { h } from "./dom.js";
import { cover, tagline } from "./games.js";
import { listOf, milliseconds, t } from "./i18n.js";
import { invitation } from "./invite.js";
import { openKeyboardSeats } from "./keyboard-seats.js";
import { openHelp } from "./menu.js";
import { mark, nameOf, player } from "./player.js";
import { openSeats } from "./seats.js";
import { openSettings } from "./settings.js";
import { openWarmUp } from "./warm-up.js";

/** @typedef {import("./room.js").Party} Party */

/** @param {Party} party */
export function lobby(party) {
  const { session, room, info } = party;
  const invites = session.isHost || session.role === "screen";
  return h(
    "main.lobby",
    { class: invites && "inviting" },
    invites && h("section.panel.lobby-invite", invitation(party)),
    gameCard(party),
    roster(party),
    h("div.lobby-tools", session.isHost && hostTools(party), guestTools(party)),
    h(
      "div.lobby-start",
      { class: session.isHost && room.players.length >= info.min_players && "ready" },
      startButton(party),
    ),
  );
}

/** @param {Party} party */
function gameCard(party) {
  const { room, info, session, send } = party;
  const poor = room.players.filter(({ id }) => session.grades[id] === "poor").map(({ name }) => name);
  const facts = [
    t("lobby.minutes", { n: room.minutes }),
    info.races && t(room.tv ? "lobby.onTv" : "lobby.onPhones"),
    info.decks && room.deck && t(room.deck.mixed ? "deck.mixed" : "deck.own"),
  ];
  /** @type {[string, Child][]} */
  const displays = [
    ["tv", [icon("tv"), t("display.tv")]],
    ["phones", [icon("phone"), t("display.phones")]],
  ];
  const configure = (/** @type {string} */ display) => send({ type: "configure", settings: { display } });
  return h(
    "section.panel.lobby-game",
    cover(room.game),
    h("div", h("h2", info.title), h("p", tagline(room.game)), h("p.soft", facts.filter(Boolean).join(" · "))),
    session.isHost &&
      info.races &&
      room.screens.length > 0 &&
      choice(t("display"), displays, room.settings.display, configure),
    info.races && poor.length > 0 && h("p.warning", t("lobby.poor", { names: listOf(poor) })),
  );
}

/** @param {Party} party */
function roster({ room, session, info }) {
  const missing = Math.max(0, info.min_players - room.players.length);
  const watching = room.spectators.map(({ name, queued }) => (queued ? t("lobby.queued", { name }) : name));
  return h(
    "section.lobby-roster",
    h("h2", t("lobby.players"), " ", h("span.soft", `${room.players.length}/${info.max_players}`)),
    h(
      "ul.roster",
      { class: room.players.length > 6 && "crowded" },
      room.players.map(({ id, wins, reaction_us, connected, bot }) =>
        h(
          "li",
          { key: id, class: id === session.you && "mine" },
          player(session, id),
          h(
            "span.marks",
            info.races && connected && !bot && !session.grades[id] && mark("good", t("mark.good")),
            id === room.host && mark("crown", t("mark.host")),
            id === room.first && h("span.mark", t("mark.first")),
            wins > 0 && h("span.mark", t("wins", { n: wins })),
            info.races && reaction_us !== null && h("span.mark", icon("bolt"), milliseconds(reaction_us)),
          ),
        ),
      ),
      Array.from({ length: missing }, () => h("li.vacant", t("lobby.vacant"))),
    ),
    watching.length > 0 && h("p.soft", t("lobby.watching", { names: listOf(watching) })),
  );
}

/** @param {Party} party */
function hostTools(party) {
  const { room, info, send } = party;
  const full = room.players.length >= info.max_players;
  return [
    party.game?.bots &&
      button(t("lobby.addBot"), () => send({ type: "add_bot" }), { icon: "bot", disabled: full }),
    button(t("seats"), () => openSeats(party), { icon: "people" }),
    button(t("settings"), () => openSettings(party), { icon: "sliders" }),
    info.decks && button(t("deck"), () => openDeck(party), { icon: "cards" }),
  ];
}

/** @param {Party} party */
function guestTools(party) {
  const { game, session } = party;
  return [
    session.role === "player" &&
      game?.warmUp &&
      button(t("warmUp"), () => openWarmUp(party), { icon: "bolt" }),
    session.role === "screen" &&
      game?.keyboard &&
      button(t("keyboard"), () => openKeyboardSeats(party), { icon: "keys" }),
    game?.help && !session.isHost && button(t("help"), () => openHelp(party), { icon: "help" }),
    seatButton(party),
  ];
}

/** Offers a spectator the next free seat. @param {Party} party */
export function seatButton({ room, session, send }) {
  const watcher = room.spectators.find(({ id }) => id === session.you);
  if (!watcher) return null;
  return button(t(watcher.queued ? "menu.unqueue" : "menu.sit"), () =>
    send({ type: "sit", seated: !watcher.queued }),
  );
}

/** @param {Party} party */
function startButton({ room, session, info, send }) {
  const missing = info.min_players - room.players.length;
  const needed = missing > 0 && t("lobby.needs", { n: missing });
  if (!session.isHost) return h("p.waiting-note", { role: "status" }, needed || waitingForHost(session));
  return button(needed || t("lobby.start"), () => send({ type: "start" }), {
    class: "primary",
    disabled: missing > 0,
  });
}

/** @param {Party["session"]} session */
export function waitingForHost(session) {
  const host = session.room?.host ?? "";
  return session.names.has(host) ? t("lobby.waitFor", { name: nameOf(session, host) }) : t("lobby.wait");
}
