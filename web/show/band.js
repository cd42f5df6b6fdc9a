// Plays the score a bar at a time, just ahead of the audio clock.

import { INSTRUMENTS } from "./instruments.js";
import { BEATS_A_BAR, barOf } from "./score.js";

const AHEAD_S = 1;
const LEAD_IN_S = 0.05;
const FADE_S = 0.12;
const DUCKED = 0.15;
const DUCK_S = 0.05;
const RISE_S = 0.3;
const PHRASE_BARS = 4;

export class Band {
  /** @param {BaseAudioContext} audio */
  constructor(audio) {
    this.audio = audio;
    this.level = 0;
    this.master = new GainNode(audio, { gain: 0 });
    /** What is being played. @type {{mood: Mood, out: GainNode, nextBarS: number} | null} */
    this.take = null;
    /** Each mood goes on from where it was, so that ten questions do not hear one opening. @type {Map<Mood, number>} */
    this.bars = new Map();
  }

  /** Call it several times a second for as long as the music should go on.
   * @param {Mood} mood @param {number} gain @param {boolean} isDucked */
  play(mood, gain, isDucked) {
    const { audio, master, bars } = this;
    const nowS = audio.currentTime;
    const level = isDucked ? gain * DUCKED : gain;
    if (level !== this.level) master.gain.setTargetAtTime(level, nowS, level < this.level ? DUCK_S : RISE_S);
    this.level = level;
    const take = this.take?.mood === mood ? this.take : this.begin(mood);
    // After a stall, the bars that were missed are not all played at once.
    if (take.nextBarS < nowS) take.nextBarS = nowS + LEAD_IN_S;
    while (take.nextBarS < nowS + AHEAD_S) {
      const number = bars.get(mood) ?? 0;
      const { beatS, notes } = barOf(mood, number);
      for (const { instrument, beat, beats, pitch, level } of notes) {
        const hertz = 440 * 2 ** ((pitch - 69) / 12);
        const atS = take.nextBarS + beat * beatS;
        INSTRUMENTS[instrument](take.out, { atS, forS: beats * beatS, hertz, level });
      }
      bars.set(mood, number + 1);
      take.nextBarS += BEATS_A_BAR * beatS;
    }
  }

  /** @param {Mood} mood */
  begin(mood) {
    const { audio, master, bars } = this;
    if (this.take) this.take.out.gain.setTargetAtTime(0, audio.currentTime, FADE_S);
    else master.connect(audio.destination);
    const bar = mood === "hurry" ? 0 : (bars.get(mood) ?? 0);
    bars.set(mood, Math.ceil(bar / PHRASE_BARS) * PHRASE_BARS);
    const out = new GainNode(audio);
    out.connect(master);
    this.take = { mood, out, nextBarS: audio.currentTime + LEAD_IN_S };
    return this.take;
  }

  /** Silence at once, in which nothing is left for the audio thread to work on. */
  stop() {
    if (!this.take) return;
    this.master.disconnect();
    this.master = new GainNode(this.audio, { gain: 0 });
    this.level = 0;
    this.take = null;
  }
}
