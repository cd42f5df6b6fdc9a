// Keeps the screen on. Plain HTTP has no Wake Lock, but browsers also stay awake for a live video
// that fills the window, so there a blank canvas is streamed behind the page.

const FRAME_EVERY_MS = 10_000;

export class StayAwake {
  /** @param {import("./speaker.js").Speaker} speaker */
  constructor(speaker) {
    this.speaker = speaker;
    /** @type {HTMLVideoElement | null} */
    this.video = null;
    /** @type {WakeLockSentinel | null} */
    this.lock = null;
  }

  /** Call it again after a touch or on waking: browsers let go when the page is hidden.
   * @param {boolean} [isTouch] Only within a touch may a video play unmuted. */
  async request(isTouch = false) {
    if (document.hidden || (this.lock && !this.lock.released)) return;
    try {
      // eslint-disable-next-line no-restricted-properties -- without it, the video takes over
      this.lock = await navigator.wakeLock.request("screen");
    } catch {
      this.video ??= blankVideo();
      if (isTouch && navigator.vendor.startsWith("Apple")) this.unmute(this.video);
      if (this.video.paused) this.video.play().catch(() => {});
    }
  }

  /** WebKit stays awake only for a video with sound, which may be silence. @param {HTMLVideoElement} video */
  unmute(video) {
    const stream = /** @type {MediaStream | null} */ (video.srcObject);
    const silence = stream && this.speaker.silence();
    if (!stream || !silence || !video.muted) return;
    video.srcObject = new MediaStream([...stream.getVideoTracks(), ...silence.getAudioTracks()]);
    video.muted = false;
  }
}

function blankVideo() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 16, height: 16 });
  const pen = canvas.getContext("2d");
  const element = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
  element.className = "awake";
  element.setAttribute("aria-hidden", "true");
  element.srcObject = canvas.captureStream?.() ?? null;
  const drawFrame = () => pen?.fillRect(0, 0, canvas.width, canvas.height);
  drawFrame();
  setInterval(drawFrame, FRAME_EVERY_MS);
  document.body.prepend(element);
  return element;
}
