// Gives the page an OfflineAudioContext in place of its speakers. Its time moves only when a test listens.
{
  const RATE = 22_050;
  const LENGTH_S = 90;
  const STEP_S = 0.5;
  const Live = AudioContext;
  const { resume } = OfflineAudioContext.prototype;
  const takes = {};
  let audio;
  let rendered;
  let nowS = 0;

  window.AudioContext = class extends OfflineAudioContext {
    constructor() {
      super(1, RATE * LENGTH_S, RATE);
      audio = this;
    }
    get state() {
      return "running";
    }
    async resume() {}
    createMediaStreamDestination() {
      return new Live().createMediaStreamDestination();
    }
  };

  const proceed = () => (rendered ? resume.call(audio) : (rendered = audio.startRendering()));

  window.studio = {
    /** Lets so many seconds pass, and names them. */
    async record(name, seconds) {
      const fromS = nowS;
      await new Promise(requestAnimationFrame);
      while (nowS < fromS + seconds) {
        // The show looks at the room on this event, as it would on its own timer.
        document.dispatchEvent(new Event("ended"));
        const reached = audio.suspend((nowS += STEP_S));
        proceed();
        await reached;
      }
      takes[name] = [fromS, nowS];
    },
    /** The peak and the root mean square of each take. */
    async levels() {
      proceed();
      const samples = (await rendered).getChannelData(0);
      const measure = ([fromS, toS]) => {
        // A suspension falls on the edge of a block of 128 samples.
        const take = samples.subarray(fromS * RATE + 128, toS * RATE - 128);
        const peak = take.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
        return { peak, rms: Math.sqrt(take.reduce((sum, sample) => sum + sample ** 2, 0) / take.length) };
      };
      return Object.fromEntries(Object.entries(takes).map(([name, span]) => [name, measure(span)]));
    },
  };
}
