// The lobby: how to get in, who is here, and what is about to be played.

import {
  estimate,
  gamesButton,
  onwardButton,
  playlistButton,
  playlistFact,
  shortButton,
} from "../dialogs/games.js";
import { openHelp } from "../dialogs/help.js";
import { openSeats, openSettings } from "../dialogs/host-only.js";
import { invitation } from "../dialogs/invite.js";
import { openKeyboardSeats } from "../dialogs/keyboard-seats.js";
import { controlsButton, seatButton } from "../dialogs/own-place.js";
import { openTeams, teamChoice, teamNameButton } from "../dialogs/teams.js";
import { cupChoices, standingsButton, startLabel, turnsButton } from "../dialogs/turns.js";
import { openWarmUp } from "../dialogs/warm-up.js";
import { cover } from "../kit/frames.js";
import { icon } from "../ui/art.js";
import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { bracket, champions, isCrowded, isWaiting, nameList } from "../ui/evening.js";
import { isBigScreen, paged } from "../ui/paged.js";
import { mark, nameOf, player } from "../ui/player.js";

/** @typedef {import("../state.js").State} State */

const MOST_ON_A_PHONE = 40;
const SHORT_NAME = 12;

/** In a crowd, a phone knows it only roughly. @param {Wire.RoomView} room */
const seatedCount = ({ crowd, players }) => Math.max(crowd?.players ?? 0, players.length);

/** @param {State} state */
export function lobby(state) {
  const { session, room } = state;
  const invites = session.isHost || session.role === "screen";
  return h(
    "main.lobby",
    {
      class: `${invites ? "inviting" : ""} ${room.bracket.length > 1 && room.settings.seating === "cup" ? "in-cup" : ""}`,
    },
    invites && h("section.panel.lobby-invite", invitation(state)),
    gameCard(state),
    // Beneath the roster, a button would move from under a finger whenever someone came in.
    h("div.lobby-tools", session.may("configure") && hostTools(state), guestTools(state)),
    room.bracket.length > 1 && room.settings.seating === "cup" ? cup(state) : roster(state),
    h(
      "div.lobby-start",
      { class: session.may("start") && missingPlayers(state) <= 0 && "ready" },
      startButton(state),
    ),
  );
}

/** @param {State} state */
function gameCard(state) {
  const { t, words, room, info, session, send } = state;
  const poor = room.players.filter(({ id }) => session.grades[id] === "poor").map(({ name }) => name);
  const hasCards = info.races && !room.room_clock;
  const choosesDisplay =
    hasCards && session.may("configure") && !room.settings.apart && room.screens.length > 0;
  const where = !room.tv ? "lobby.onPhones" : session.isRemote ? "lobby.onOwnPhone" : "lobby.onTv";
  const facts = [
    playlistFact(state),
    estimate(state),
    hasCards && !choosesDisplay && t(where),
    info.decks && room.deck && t(room.deck.mixed ? "deck.mixed" : "deck.own"),
    info.packs && room.pack && t("pack.own", { n: room.pack.questions }),
  ];
  /** @type {[string, Child][]} */
  const displays = [
    ["tv", [icon("tv"), t("display.tv")]],
    ["phones", [icon("phone"), t("display.phones")]],
  ];
  const hasKeys = room.players.some(({ keyboard, connected }) => keyboard && connected);
  const configure = (/** @type {string} */ display) => send({ type: "configure", settings: { display } });
  return h(
    "section.panel.lobby-game",
    cover(state, room.game),
    h(
      "div",
      h("h2", info.title),
      // A TV cannot scroll, and needs this line for its roster.
      !(choosesDisplay && isBigScreen()) && h("p", words.optional(`${room.game}.tagline`)),
      h("p.soft", facts.filter(Boolean).join(" · ")),
    ),
    gamesButton(state),
    choosesDisplay &&
      choice(
        t("display"),
        displays,
        hasKeys ? "tv" : room.settings.display,
        configure,
        hasKeys && t("display.keyboard"),
      ),
    info.races && poor.length > 0 && h("p.warning", t("lobby.poor", { names: words.list(poor) })),
  );
}

/** A cup's bracket names everyone, so it stands in for the roster. @param {State} state */
const cup = (state) =>
  h(
    "section.lobby-roster",
    champions(state) && h("h2.champions", icon("cup"), " ", champions(state)),
    bracket(state),
  );

/** A cup draws its own table, and fills it with bots. @param {State} state */
function missingPlayers({ room, info, game }) {
  const drawn = room.settings.seating === "cup" ? room.up_next.length : 0;
  return drawn && game?.bots ? 0 : info.min_players - Math.max(drawn, seatedCount(room));
}

/** @param {State} state */
function roster(state) {
  const { t, words, room, session, info } = state;
  const missing = Math.max(0, info.min_players - seatedCount(room));
  const watching = room.spectators
    .filter((each) => !each.queued || isWaiting(room, each))
    .map(({ name, queued }) => (queued ? t("lobby.queued", { name }) : name));
  const isCut = seatedCount(room) > room.players.length;
  const hasShortNames = room.players.every(({ name }) => name.length <= SHORT_NAME);
  // A host's phone is sent everyone, and shows those who came last.
  const shown = session.role === "screen" ? room.players : room.players.slice(-MOST_ON_A_PHONE);
  return h(
    "section.lobby-roster",
    session.role === "player" && teamChoice(state, session.you),
    h(
      "h2",
      t("lobby.players"),
      " ",
      h("span.soft", isCut ? `${room.crowd?.players}+` : `${room.players.length}/${info.max_players}`),
    ),
    paged(
      t,
      h(
        "ul.roster",
        { class: room.players.length > (isBigScreen() && hasShortNames ? 4 : 6) && "crowded" },
        shown.map(({ id, wins, reaction_us, connected, bot }) =>
          h(
            "li",
            { key: id, class: id === session.you && "mine" },
            player(t, session, id, state.keysOf(id)),
            h(
              "span.marks",
              info.races && connected && !bot && !session.grades[id] && mark("good", t("mark.good")),
              id === room.host && mark("crown", t("mark.host")),
              id === room.first && h("span.mark", t("mark.first")),
              wins > 0 && h("span.mark", t("wins", { n: wins })),
              info.races &&
                reaction_us !== null &&
                h("span.mark", icon("bolt"), words.milliseconds(reaction_us)),
            ),
          ),
        ),
        Array.from({ length: missing }, () => h("li.vacant", t("lobby.vacant"))),
      ),
    ),
    watching.length > 0 &&
      h(
        "div.audience.soft",
        nameList(t, h("span", { "data-heading": true }, t("lobby.watching", { names: "" })), watching),
      ),
  );
}

/** @param {State} state */
function hostTools(state) {
  const { t, room, info, send } = state;
  const full = room.players.length >= info.max_players;
  return [
    state.game?.bots &&
      !isCrowded(room) &&
      button(t("lobby.addBot"), () => send({ type: "add_bot" }), {
        icon: "bot",
        disabled: full,
        "data-repeats": true,
      }),
    button(t("seats"), () => openSeats(state), { icon: "people" }),
    cupChoices(state),
    turnsButton(state),
    info.teams > 1 && button(t("teams"), () => openTeams(state), { icon: "flag" }),
    shortButton(state),
    playlistButton(state),
    button(t("settings"), () => openSettings(state), { icon: "sliders" }),
    info.decks &&
      button(t("deck"), async () => (await import("../dialogs/deck.js")).openDeck(state), { icon: "cards" }),
    info.packs &&
      button(t("pack"), async () => (await import("../dialogs/pack.js")).openPack(state), { icon: "cards" }),
  ];
}

/** @param {State} state */
function guestTools(state) {
  const { t, game, session } = state;
  return [
    session.role === "player" &&
      game?.warmUp &&
      button(t("warmUp"), () => openWarmUp(state), { icon: "bolt" }),
    session.role === "screen" &&
      !state.room.settings.apart &&
      game?.keyboard &&
      button(t("keyboard"), () => openKeyboardSeats(state), { icon: "keys" }),
    game?.help && !session.may("configure") && button(t("help"), () => openHelp(state), { icon: "help" }),
    session.role !== "screen" && standingsButton(state),
    onwardButton(state),
    teamNameButton(state),
    seatButton(state),
    controlsButton(state),
  ];
}

/** @param {State} state */
function startButton(state) {
  const { t, session, send } = state;
  const missing = missingPlayers(state);
  const needed = missing > 0 && t("lobby.needs", { n: missing });
  // A countdown is not said, or a screen reader would speak every second of it.
  if (state.room.public)
    return h("p.waiting-note", waitingForHost(state), needed && [h("br"), t("lobby.botsFill")]);
  if (!session.may("start")) {
    const waiting = needed || waitingForHost(state);
    state.display.say(waiting);
    return h("p.waiting-note", waiting);
  }
  return button(needed || startLabel(state) || t("lobby.start"), () => send({ type: "start" }), {
    class: "primary",
    disabled: missing > 0,
  });
}

/** @param {State} state */
export function waitingForHost({ t, room, session, device, display }) {
  if (room.starts_in_ms) {
    const leftMs = Math.max(0, session.roomAtMs + room.starts_in_ms - device.nowMs());
    if (leftMs) display.redraw(leftMs % 1000 || 1000);
    return t("lobby.startsIn", { seconds: Math.max(1, Math.ceil(leftMs / 1000)) });
  }
  if (room.public) return t("lobby.vacant");
  const host = room.host ?? "";
  return session.names.has(host) ? t("lobby.waitFor", { name: nameOf(t, session, host) }) : t("lobby.wait");
}
