// The band's instruments, each made of a few oscillators or a burst of noise.

/**
 * @typedef {"mallet" | "flute" | "keys" | "pad" | "bass" | "kick" | "brush" | "shaker"} Instrument
 * @typedef {{atS: number, forS: number, hertz: number, level: number}} Stroke
 */

const INAUDIBLE = 0.0001;
const NOISE_S = 0.3;

/** @type {WeakMap<BaseAudioContext, AudioBuffer>} */
const noises = new WeakMap();

/** Plays the source through a gain that rises to `peak`, holds, and dies away.
 * @param {AudioNode} out @param {AudioScheduledSourceNode} source @param {number} atS @param {number} peak
 * @param {number[]} shape The seconds that it rises, holds and falls. @param {AudioNode} [last] The source's filter. */
function sound(out, source, atS, peak, [riseS, holdS, fallS], last = source) {
  const envelope = out.context.createGain();
  const endS = atS + riseS + holdS + fallS;
  envelope.gain.value = 0;
  envelope.gain
    .setValueAtTime(0, atS)
    .linearRampToValueAtTime(peak, atS + riseS)
    .setValueAtTime(peak, atS + riseS + holdS)
    .exponentialRampToValueAtTime(INAUDIBLE, endS);
  last.connect(envelope).connect(out);
  source.start(atS);
  source.stop(endS);
}

/** @param {AudioNode} out @param {OscillatorType} wave @param {number} hertz */
function tone({ context }, wave, hertz) {
  const oscillator = context.createOscillator();
  oscillator.type = wave;
  oscillator.frequency.value = hertz;
  return oscillator;
}

/** @param {AudioNode} out @param {number} atS @param {number} hertz @param {number} peak @param {number} fallS */
function hiss(out, atS, hertz, peak, fallS) {
  const { context } = out;
  let buffer = noises.get(context);
  if (!buffer) {
    buffer = context.createBuffer(1, NOISE_S * context.sampleRate, context.sampleRate);
    buffer.getChannelData(0).forEach((_, at, samples) => {
      samples[at] = Math.random() * 2 - 1;
    });
    noises.set(context, buffer);
  }
  const source = new AudioBufferSourceNode(context, { buffer });
  const filter = new BiquadFilterNode(context, { type: "bandpass", frequency: hertz, Q: 0.9 });
  sound(out, source, atS, peak, [0.006, 0, fallS], source.connect(filter));
}

/** @type {Record<Instrument, (out: AudioNode, stroke: Stroke) => void>} */
export const INSTRUMENTS = {
  // A marimba's bar is tuned so that its first overtone is two octaves up.
  mallet(out, { atS, forS, hertz, level }) {
    sound(out, tone(out, "sine", hertz), atS, 0.13 * level, [0.004, 0, 0.9 + forS]);
    sound(out, tone(out, "sine", hertz * 4), atS, 0.025 * level, [0.002, 0, 0.15]);
  },
  flute(out, { atS, forS, hertz, level }) {
    sound(out, tone(out, "triangle", hertz), atS, 0.07 * level, [0.05, forS * 0.7, 0.4]);
  },
  keys(out, { atS, forS, hertz, level }) {
    sound(out, tone(out, "triangle", hertz), atS, 0.04 * level, [0.01, forS * 0.2, 0.9]);
  },
  pad(out, { atS, forS, hertz, level }) {
    for (const detuning of [1, 1.002])
      sound(out, tone(out, "triangle", hertz * detuning), atS, 0.014 * level, [forS * 0.4, forS * 0.6, forS]);
  },
  // A TV's speakers lose the lowest note, and the ear finds it again from the octave above.
  bass(out, { atS, forS, hertz, level }) {
    sound(out, tone(out, "triangle", hertz), atS, 0.11 * level, [0.012, forS * 0.4, 0.3 + forS]);
    sound(out, tone(out, "sine", hertz * 2), atS, 0.035 * level, [0.012, 0, 0.3 + forS]);
  },
  kick(out, { atS, level }) {
    const skin = tone(out, "sine", 130);
    skin.frequency.setValueAtTime(130, atS).exponentialRampToValueAtTime(48, atS + 0.1);
    sound(out, skin, atS, 0.12 * level, [0.004, 0.02, 0.25]);
  },
  brush: (out, { atS, level }) => hiss(out, atS, 2200, 0.09 * level, 0.25),
  shaker: (out, { atS, level }) => hiss(out, atS, 7000, 0.05 * level, 0.12),
};
