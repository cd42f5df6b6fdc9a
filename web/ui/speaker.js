// Synthesised sounds and vibration. Every reveal sounds the same, so none gives away a challenge.

/** @type {Record<Sound, Tune>} */
const TUNES = {
  flip: { wave: "triangle", notes: [520, 780], noteS: 0.03 },
  buzz: { wave: "square", notes: [220], noteS: 0.1, shakeMs: [25] },
  turn: { wave: "sine", notes: [660, 880], noteS: 0.09, shakeMs: [15] },
  win: { wave: "triangle", notes: [523, 659, 1047], noteS: 0.09, shakeMs: [40, 40, 40] },
  foul: { wave: "sawtooth", notes: [196, 139], noteS: 0.2, shakeMs: [250] },
  fanfare: { wave: "triangle", notes: [392, 523, 659, 784, 659, 784, 1047], noteS: 0.13 },
};

const VOLUMES = { music: 0.7, effects: 0.7 };
const LOUDEST_NOTE = 0.33;

export class Speaker {
  /** @param {import("../device/storage.js").LocalStore} storage @param {() => void} changed */
  constructor(storage, changed) {
    this.storage = storage;
    this.changed = changed;
    this.muted = storage.get("muted") === "yes";
    this.volumes = { ...VOLUMES };
    for (const kind of /** @type {const} */ (["music", "effects"])) {
      const kept = Number.parseFloat(storage.get(`volume:${kind}`) ?? "");
      if (kept >= 0 && kept <= 1) this.volumes[kind] = kept;
    }
    /** @type {AudioContext | null} */
    this.audio = null;
    /** @type {MediaStream | null} */
    this.silent = null;
  }

  /** An iPhone's silent switch mutes a page, unless that plays as music does, which pauses other music.
   * So only a device that sounds for the whole room asks for that. @param {boolean} isForTheRoom */
  carry(isForTheRoom) {
    const session = Reflect.get(navigator, "audioSession");
    const type = isForTheRoom && !this.muted ? "playback" : "ambient";
    if (session && session.type !== type) session.type = type;
  }

  /** A live stream with nothing to hear. Call it within a touch. */
  silence() {
    if (!("AudioContext" in window)) return null;
    const audio = this.wake();
    this.silent ??= audio.createMediaStreamDestination().stream;
    return this.silent;
  }

  wake() {
    this.audio ??= Object.assign(new AudioContext(), { onstatechange: this.changed });
    this.audio.resume().catch(() => {});
    return this.audio;
  }

  /** Browsers allow sound only once the user has touched the page, and iOS stops it again for a call. */
  get isBlocked() {
    return !this.muted && "AudioContext" in window && this.audio?.state !== "running";
  }

  unlock() {
    if (this.isBlocked) this.wake();
  }

  toggleMute() {
    this.muted = !this.muted;
    this.storage.set("muted", this.muted ? "yes" : null);
    this.unlock();
    this.changed();
  }

  /** @param {keyof typeof VOLUMES} kind @param {number} volume From 0 to 1. Its square is the gain, to suit the ear. */
  setVolume(kind, volume) {
    this.volumes[kind] = volume;
    this.storage.set(`volume:${kind}`, `${volume}`);
    this.changed();
  }

  /** @param {Sound | Tune} sound */
  play(sound) {
    const { audio, muted } = this;
    if (muted || audio?.state !== "running") return;
    const { wave, notes, noteS, shakeMs } = typeof sound === "string" ? TUNES[sound] : sound;
    // eslint-disable-next-line no-restricted-properties, no-restricted-syntax -- an iPhone just does not shake
    if (shakeMs) navigator.vibrate?.(shakeMs);
    const peak = LOUDEST_NOTE * this.volumes.effects ** 2;
    for (const [index, frequency] of notes.entries()) {
      if (!peak || !frequency) continue;
      const start = audio.currentTime + index * noteS;
      const end = start + noteS * 1.8;
      const voice = new OscillatorNode(audio, { type: wave, frequency });
      const volume = new GainNode(audio);
      volume.gain.setValueAtTime(peak, start).exponentialRampToValueAtTime(peak / 160, end);
      voice.connect(volume).connect(audio.destination);
      voice.start(start);
      voice.stop(end);
    }
  }
}
