// Synthesised sounds and vibration. Every reveal sounds the same, so none gives away a challenge.

import { store, stored } from "./storage.js";

/** Each tune's notes in hertz follow one another. @type {Record<Sound,
 *   {wave: OscillatorType, notes: number[], noteS: number, shakeMs?: number[]}>} */
const TUNES = {
  flip: { wave: "triangle", notes: [520, 780], noteS: 0.03 },
  buzz: { wave: "square", notes: [220], noteS: 0.1, shakeMs: [25] },
  turn: { wave: "sine", notes: [660, 880], noteS: 0.09, shakeMs: [15] },
  win: { wave: "triangle", notes: [523, 659, 1047], noteS: 0.09, shakeMs: [40, 40, 40] },
  foul: { wave: "sawtooth", notes: [196, 139], noteS: 0.2, shakeMs: [250] },
  fanfare: { wave: "triangle", notes: [392, 523, 659, 784, 659, 784, 1047], noteS: 0.13 },
};

/** @type {AudioContext | undefined} */
let audio;
export let muted = stored("muted") === "yes";

export function toggleMute() {
  muted = !muted;
  store("muted", muted ? "yes" : null);
}

/** Browsers allow sound only once the user has touched the page. */
export function unlockSound() {
  if (muted || !("AudioContext" in window)) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume().catch(() => {});
}

/** @param {Sound} sound */
export function play(sound) {
  if (muted || !audio) return;
  const { wave, notes, noteS, shakeMs } = TUNES[sound];
  if (shakeMs) navigator.vibrate?.(shakeMs);
  if (audio.state !== "running") return;
  for (const [index, frequency] of notes.entries()) {
    const start = audio.currentTime + index * noteS;
    const end = start + noteS * 1.8;
    const voice = new OscillatorNode(audio, { type: wave, frequency });
    const volume = new GainNode(audio);
    volume.gain.setValueAtTime(0.16, start).exponentialRampToValueAtTime(0.001, end);
    voice.connect(volume).connect(audio.destination);
    voice.start(start);
    voice.stop(end);
  }
}
