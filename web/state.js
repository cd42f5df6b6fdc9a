// The client's one state value. `main.js` makes it, and every page and dialog is a function of it.

import { PageHistory } from "./device/history.js";
import { GameModules } from "./kit/modules.js";
import { FrameClock } from "./timing/frames.js";
import { PressClock } from "./timing/presses.js";
import { StayAwake } from "./ui/awake.js";
import { Display } from "./ui/display.js";
import { legend } from "./ui/seat-buttons.js";
import { Speaker } from "./ui/speaker.js";

/** @typedef {import("./net/session.js").Session} Session */

/** @param {import("./device/device.js").Device} device */
export const preferredLanguages = ({ storage }) => [storage.get("language") ?? "", ...navigator.languages];

export class State {
  /** @param {import("./device/device.js").Device} device @param {HTMLElement} root
   * @param {import("./ui/words.js").Words} words @param {import("./net/api.js").ServerInfo} server */
  constructor(device, root, words, server) {
    const redraw = () => this.display.redraw();
    this.device = device;
    this.server = server;
    this.words = words;
    this.t = words.t;
    this.display = new Display(root, words.t, () => this.history.cover());
    this.speaker = new Speaker(device.storage, redraw);
    this.awake = new StayAwake(this.speaker);
    this.presses = new PressClock(device);
    this.frames = new FrameClock();
    this.modules = new GameModules(words, redraw);
    this.history = new PageHistory();

    this.isCreatingRoom = false;
    /** The lesson's practice race, while it runs. @type {import("./kit/practice.js").Practice | null} */
    this.practice = null;
    /** The prompts that have been opened once. @type {Set<string>} */
    this.prompted = new Set();
    /** Those that this guest has said no to. @type {Set<string>} */
    this.declined = new Set();
    /** This page's own place in a room. @type {Session | null} */
    this.joined = null;
    /** A big screen's further places, by the keys or buttons that play them. @type {Map<string, Session>} */
    this.keyboardSeats = new Map();
    /** The slot of the gamepad that was last pressed, if it has no seat. @type {string | null} */
    this.offeredPad = null;
    /** @type {{address: number, firstShownMs: number | null}} */
    this.invitation = { address: 0, firstShownMs: null };
    /** @type {import("./dialogs/replays.js").Replay | null} */
    this.replay = null;
    /** @type {Wire.Result | null} */
    this.pastResult = null;
    /** Whether this page saw the game being played, and has yet to reveal its podium. */
    this.isPodiumDue = false;
    /** Only a big screen has one. @type {import("./show/show.js").Show | null} */
    this.show = null;

    /** Sends it, or says that it could not. @param {Outgoing} message */
    this.send = (message) => this.session.send(message) || this.display.notify(this.t("link.unsent"));
    /** The same, for what must go on only once the server has done it. @param {Outgoing} message @param {() => void} done */
    this.request = (message, done) =>
      this.session.request(message, done) || this.display.notify(this.t("link.unsent"));
  }

  /** Takes up the language that was chosen here, or else the browser's. No game is interrupted for it. */
  async followLanguage() {
    const { words, device, display } = this;
    await words.prefer(preferredLanguages(device)).catch(() => display.notify(this.t("error.unreachable")));
    document.documentElement.lang = words.language;
    display.redraw();
  }

  get sessions() {
    return this.joined ? [this.joined, ...this.keyboardSeats.values()] : [];
  }

  // The rest is for a room's pages and dialogs, which are drawn only once the room's view has come.

  get session() {
    return /** @type {Session} */ (this.joined);
  }

  get room() {
    return /** @type {Wire.RoomView} */ (this.session.room);
  }

  /** What the server says of the room's game. */
  get info() {
    return this.server.games.find(({ name }) => name === this.room.game) ?? this.server.games[0];
  }

  /** The module of the room's game, once it has loaded. */
  get game() {
    return this.modules.get(this.room.game);
  }

  /** A keyboard seat's keys, each with its job. @param {string} id */
  keysOf(id) {
    const slot = [...this.keyboardSeats].find(([, seat]) => seat.you === id)?.[0];
    return slot ? legend(this.t, slot, this.game?.keyboard) : [];
  }
}
