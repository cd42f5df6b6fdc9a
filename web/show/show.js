// The big screen's show: it follows the room with music, effects, news and a voice. No phone loads it.

import { loadStyles } from "../kit/modules.js";
import { avatar, icon } from "../ui/art.js";
import { nameOf, teamTitle } from "../ui/player.js";
import { LANGUAGES } from "../ui/words.js";
import { Band } from "./band.js";
import { cuesOf, isReflexRace } from "./cues.js";
import { Narrator, voiceFor } from "./narrator.js";
import { News, pulseClock } from "./news.js";

/** @typedef {import("../state.js").State} State */

const FOLLOW_MS = 250;
const TICKING_S = 5;
// A coach party comes in with a few chimes, and not with fifty.
const CHIME_GAP_S = 0.6;

/** A note of no hertz is a rest: a new leader waits for the sound of the points. @type {Record<string, Tune>} */
export const EFFECTS = {
  arrival: { wave: "sine", notes: [784, 1047, 1319], noteS: 0.11 },
  leader: { wave: "triangle", notes: [0, 0, 0, 0, 523, 659, 784, 1047, 784, 1319], noteS: 0.09 },
  tick: { wave: "triangle", notes: [1319], noteS: 0.05 },
  tock: { wave: "triangle", notes: [988], noteS: 0.05 },
};

/** @param {State} state */
export async function openShow(state) {
  await Promise.all([
    loadStyles("static/show/show.css"),
    state.words.load("static/show/locales", Object.keys(LANGUAGES)),
  ]);
  return new Show(state);
}

export class Show {
  /** @param {State} state */
  constructor(state) {
    this.state = state;
    /** @type {Band | null} */
    this.band = null;
    this.news = new News();
    this.narrator = new Narrator(() => state.display.redraw());
    this.timer = 0;
    this.isHushed = false;
    /** Everyone who has been seen in this room. @type {{code: string, ids: Set<string>} | null} */
    this.guests = null;
    this.chimedAtS = -Infinity;
    /** @type {{game: number, side: string} | null} */
    this.lead = null;
    this.second = 0;
    // A hidden page draws no frames, and a question's sound starts and ends without one.
    for (const type of ["visibilitychange", "play", "pause", "ended"])
      document.addEventListener(type, () => this.follow(), true);
  }

  /** The language of the room's cards and questions. */
  get language() {
    return `${this.state.room.settings.language ?? "en"}`;
  }

  get hasVoice() {
    return !!voiceFor(this.language);
  }

  get readsAloud() {
    return this.state.device.storage.get("read-aloud") === "yes";
  }

  set readsAloud(isOn) {
    this.state.device.storage.set("read-aloud", isOn ? "yes" : null);
    this.state.display.redraw();
  }

  /** Call it in each frame. Its work waits until that is on the screen, and among live cards it has none. */
  drawn() {
    if (this.isHushed && this.state.joined?.room && isReflexRace(this.state)) return;
    this.followIn(0);
  }

  /** @param {number} delayMs */
  followIn(delayMs) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.follow(), delayMs);
  }

  follow() {
    const { state, narrator } = this;
    const { joined, speaker } = state;
    const isOn = !!joined?.room && joined.link !== "ended" && !document.hidden;
    const cues = isOn ? cuesOf(state) : {};
    const isHeard = !speaker.muted && !speaker.isBlocked;
    narrator.read(
      (isHeard && this.readsAloud && cues.read) || "",
      cues.language ?? (isOn ? this.language : ""),
    );
    this.playMusic(isHeard && cues.music);
    this.isHushed = isOn && isReflexRace(state);
    // News of the last leader would give the podium away.
    if (!isOn || cues.isRace || document.querySelector("[data-revealing]")) this.news.clear();
    if (!isOn) return;
    this.greet(!cues.isRace && !(state.info.races && state.room.phase === "playing"));
    this.tick(cues.leftMs);
    if (cues.scores && !cues.isRace) this.hailLeader(cues.scores);
  }

  /** @param {Cues["music"]} mood */
  playMusic(mood) {
    const { speaker } = this.state;
    const gain = speaker.volumes.music ** 2;
    if (!mood || !gain || !speaker.audio) return this.band?.stop();
    const hasSound = [...document.querySelectorAll("audio")].some(({ paused }) => !paused);
    this.band ??= new Band(speaker.audio);
    this.band.play(mood, gain, hasSound || !!this.narrator.speaking);
    this.followIn(FOLLOW_MS);
  }

  /** @param {boolean} isWelcome Whether an arrival may be announced now. */
  greet(isWelcome) {
    const { t, room, speaker } = this.state;
    const present = [...room.players.filter(({ bot }) => !bot), ...room.spectators];
    if (this.guests?.code !== room.code)
      this.guests = { code: room.code, ids: new Set(present.map(({ id }) => id)) };
    const { ids } = this.guests;
    const come = present.filter(({ id }) => !ids.has(id));
    for (const { id } of come) ids.add(id);
    if (!come.length || !isWelcome) return;
    const [{ id, name }] = come;
    this.news.tell(avatar(id), t("show.arrived", { name, n: come.length }));
    const nowS = speaker.audio?.currentTime ?? 0;
    if (nowS - this.chimedAtS < CHIME_GAP_S) return;
    this.chimedAtS = nowS;
    speaker.play(EFFECTS.arrival);
  }

  /** @param {Cues["leftMs"]} leftMs */
  tick(leftMs) {
    const second = Math.ceil((leftMs ?? 0) / 1000);
    if (second !== this.second && second > 0 && second <= TICKING_S) {
      this.state.speaker.play(second % 2 ? EFFECTS.tick : EFFECTS.tock);
      pulseClock();
    }
    this.second = second;
  }

  /** @param {Record<string, number>} scores */
  hailLeader(scores) {
    const { t, room, session, speaker } = this.state;
    const [first, second] = Object.entries(scores).sort(([, one], [, other]) => other - one);
    const side = second && first[1] > Math.max(0, second[1]) ? first[0] : "";
    // Whoever leads when the page first looks is no news. Nor is a leader who was only caught up with.
    if (this.lead?.game !== room.games) this.lead = { game: room.games, side };
    if (!side || side === this.lead.side) return;
    this.lead.side = side;
    const team = /^team(\d+)$/.exec(side);
    const name = team ? teamTitle(t, Number(team[1]), room) : nameOf(t, session, side);
    this.news.tell(icon("crown"), t("show.leads", { name }));
    speaker.play(EFFECTS.leader);
  }
}
