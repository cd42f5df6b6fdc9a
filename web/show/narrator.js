// Reads a text aloud with one of the browser's voices.

/** The best voice for a language. One on the device starts sooner, and sends the text nowhere.
 * @param {string} language */
export function voiceFor(language) {
  const base = (/** @type {string} */ tag) => tag.toLowerCase().split(/[-_]/)[0];
  const merit = (/** @type {SpeechSynthesisVoice} */ voice) =>
    4 * Number(voice.localService) +
    2 * Number(voice.default) +
    Number(navigator.languages.includes(voice.lang));
  const voices = "speechSynthesis" in window ? speechSynthesis.getVoices() : [];
  return voices.filter(({ lang }) => base(lang) === base(language)).sort((a, b) => merit(b) - merit(a))[0];
}

export class Narrator {
  /** @param {() => void} changed Told when it falls silent, and when the browser has found its voices. */
  constructor(changed) {
    this.changed = changed;
    this.text = "";
    /** @type {SpeechSynthesisUtterance | null} */
    this.speaking = null;
    if ("speechSynthesis" in window) speechSynthesis.onvoiceschanged = changed;
    // Chromium looks for its voices only once it has been asked for them.
    voiceFor("en");
  }

  /** Reads a text once, however often it is given. Any other text, or none, cuts it short.
   * @param {string} text @param {string} language */
  read(text, language) {
    if (text === this.text) return;
    if (this.speaking) speechSynthesis.cancel();
    this.speaking = null;
    const voice = text && voiceFor(language);
    this.text = voice ? text : "";
    if (!voice) return;
    const utterance = new SpeechSynthesisUtterance(text.replace(/_{2,}/g, "…"));
    const done = () => {
      if (this.speaking === utterance) this.speaking = null;
      this.changed();
    };
    this.speaking = Object.assign(utterance, { voice, lang: voice.lang, onend: done, onerror: done });
    speechSynthesis.speak(utterance);
  }
}
