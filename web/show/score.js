// The music as it is written down: each mood's chords and tune, and how the band plays them.

/**
 * @typedef {import("./instruments.js").Instrument} Instrument
 * @typedef {{instrument: Instrument, beat: number, beats: number, pitch: number, level: number}} Note
 * @typedef {{chord: number[], tune: string, round: number, isLast: boolean}} Bar
 * @typedef {{bpm: number, swing: number, bars: string[], arrange: (bar: Bar) => Note[]}} Piece
 */

export const BEATS_A_BAR = 4;

/** A chord is its bass note, and then the notes that are played above it. @type {Record<string, string>} */
const CHORDS = {
  C: "C3 G3 B3 E4",
  C6: "C3 G3 A3 E4",
  D7: "D3 F#3 C4 E4",
  Dm: "D3 A3 C4 F4",
  E7: "E3 G#3 B3 D4",
  Em: "E3 G3 B3 D4",
  F: "F2 A3 C4 E4",
  Fm: "F2 G#3 C4 D4",
  G: "G2 G3 B3 D4",
  G7: "G2 F3 B3 D4",
  A7: "A2 G3 C#4 E4",
  Am: "A2 G3 C4 E4",
};
const SCALE = ["C", "C#", "D", "D#", "E", "F", "F#", "G", "G#", "A", "A#", "B"];

// A bar is a chord and eight quavers. A dash holds the note before it, and a dot is a rest.
const VERSE = [
  "C   E5 .  G5  .  A5 G5 -  E5",
  "Am  C5 -  -   .  .  A4 C5 D5",
  "Dm  F5 .  A5  .  G5 F5 -  D5",
  "G7  B4 -  -   .  .  G4 B4 D5",
  "Em  E5 .  G5  .  B5 A5 -  G5",
  "A7  E5 -  C#5 .  .  E5 G5 E5",
];
const OPEN_END = ["Dm F5 . E5 D5 - A4 C5 E5", "G7 D5 - - - . . . ."];
const CLOSED_END = ["G7 F5 . D5 B4 - G4 A4 B4", "C6 C5 - - - . . . ."];
const BRIDGE = [
  "F   A5  -  -  G5  F5 .  C5 .",
  "Fm  G#5 -  -  G5  F5 .  D5 .",
  "Em  G5  -  -  E5  D5 .  B4 .",
  "Am  C5  D5 E5 -   -  .  .  .",
  "D7  F#5 -  -  E5  D5 .  A4 .",
  "D7  C5  D5 E5 F#5 -  A5 -  .",
  "Dm  A5  -  F5 .   D5 .  C5 .",
  "G7  B4  -  D5 -   G5 -  .  .",
];
const PONDERING = [
  "Am  E5 - . A4 C5 . E5 .",
  "Am  D5 - C5 - . . . .",
  "F   C5 - . F4 A4 . C5 .",
  "G   B4 - D5 - . . . .",
  "Am  E5 - . A4 C5 . E5 .",
  "C   G5 - E5 - . . . .",
  "Dm  F5 - . E5 D5 . A4 .",
  "E7  B4 - - - . . . .",
  "F   A5 - . G5 E5 . C5 .",
  "G   D5 - - . B4 . D5 .",
  "Em  G5 - . E5 D5 . B4 .",
  "Am  C5 - - . A4 . C5 .",
  "Dm  F5 - . D5 A4 . D5 .",
  "F   E5 - . C5 A4 . C5 .",
  "E7  B4 - . G#4 B4 . D5 .",
  "E7  E5 - - - . . . .",
];
const HURRYING = [
  "Am  A4 E5 A4 E5 C5 E5 A4 E5",
  "F   A4 F5 A4 F5 C5 F5 A4 F5",
  "Dm  D5 F5 D5 F5 D5 A5 D5 A5",
  "E7  E5 G#5 E5 G#5 E5 B5 E5 B5",
];

/** As a MIDI number. @param {string} name */
const pitchOf = (name) => SCALE.indexOf(name.slice(0, -1)) + 12 * (Number(name.slice(-1)) + 1);

/** Each pitch on each of the beats.
 * @param {Instrument} instrument @param {number[]} onBeats @param {number} level @returns {Note[]} */
const strike = (instrument, onBeats, level, pitches = [0], beats = 1) =>
  onBeats.flatMap((beat) => pitches.map((pitch) => ({ instrument, beat, beats, pitch, level })));

/** @param {Instrument} instrument @param {string} tune @param {number} level */
const melody = (instrument, tune, level, shift = 0) =>
  tune.split(" ").flatMap((name, at, names) => {
    if (name === "." || name === "-") return [];
    let quavers = 1;
    while (names[at + quavers] === "-") quavers++;
    const accent = at % 2 ? 0.8 : 1;
    return strike(instrument, [at / 2], level * accent, [pitchOf(name) + shift], quavers / 2);
  });

/** @param {number[]} pitches @param {number} level */
const ripple = ([low, middle, high], level) =>
  [low, middle, high, middle].flatMap((pitch, beat) => strike("mallet", [beat + 0.5], level, [pitch + 12]));

/** Each time round has another voice in the lead, or none, so that the tune does not wear thin.
 * @type {Record<Mood, Piece>} */
const PIECES = {
  lobby: {
    bpm: 104,
    swing: 0.12,
    bars: [VERSE, OPEN_END, VERSE, CLOSED_END, BRIDGE, VERSE, CLOSED_END].flat(),
    arrange: ({ chord: [root, ...upper], tune, round, isLast }) => [
      ...[
        melody("mallet", tune, 1),
        ripple(upper, 0.45),
        melody("flute", tune, 0.9, -12),
        [],
        [...melody("mallet", tune, 0.8), ...melody("flute", tune, 0.5, -12)],
      ][round % 5],
      ...strike("keys", round % 2 ? [0, 2.5] : [1, 2.5], 0.8, upper, 0.9),
      ...strike("bass", [0], 1, [root], 1.4),
      ...strike("bass", [2], 0.85, [root > 47 ? root - 5 : root + 7]),
      ...strike("bass", [3.5], 0.6, [root], 0.4),
      ...strike("kick", [0, 2], 0.8),
      ...strike("brush", isLast ? [1, 2.5, 3, 3.5] : [1, 3], 0.8),
      ...strike("shaker", [0.5, 1.5, 2.5, 3.5], 0.7),
    ],
  },
  thinking: {
    bpm: 92,
    swing: 0,
    bars: PONDERING,
    arrange: ({ chord: [root, ...upper], tune, round }) => [
      ...[melody("mallet", tune, 0.75), ripple(upper, 0.4), melody("flute", tune, 0.6)][round % 3],
      ...strike("pad", [0], 0.7, upper, BEATS_A_BAR),
      ...strike("bass", [0, 1.5, 3], 0.8, [root], 0.7),
      ...strike("kick", [0], 0.6),
      ...strike("shaker", [1, 3, 3.5], 0.6),
    ],
  },
  hurry: {
    bpm: 120,
    swing: 0,
    bars: HURRYING,
    arrange: ({ chord: [root, ...upper], tune }) => [
      ...melody("mallet", tune, 0.7),
      ...strike("keys", [0, 1.5, 3], 0.7, upper, 0.6),
      ...strike("bass", [0, 0.5, 1, 1.5, 2, 2.5, 3, 3.5], 0.8, [root], 0.35),
      ...strike("kick", [0, 1, 2, 3], 0.7),
      ...strike("shaker", [0.5, 1.5, 2.5, 3.5], 0.9),
    ],
  },
  // Its chords swell into one another. It has no beat that a waiting finger could take for a signal.
  calm: {
    bpm: 56,
    swing: 0,
    bars: ["C", "F", "Am", "G", "C6", "Em", "F", "Dm"],
    arrange: ({ chord }) => strike("pad", [0], 1, chord, BEATS_A_BAR),
  },
};

/** @param {string} mood @returns {mood is Mood} */
export const isMood = (mood) => Object.keys(PIECES).includes(mood);

/** The notes of one bar of a piece that goes on for ever. @param {Mood} mood @param {number} number */
export function barOf(mood, number) {
  const { bpm, swing, bars, arrange } = PIECES[mood];
  const [chord, ...tune] = bars[number % bars.length].split(/ +/);
  const notes = arrange({
    chord: CHORDS[chord].split(" ").map(pitchOf),
    tune: tune.join(" "),
    round: Math.floor(number / bars.length),
    isLast: number % 8 === 7,
  });
  const swung = notes.map((note) => ({ ...note, beat: note.beat + (note.beat % 1 ? swing : 0) }));
  return { beatS: 60 / bpm, notes: swung };
}
