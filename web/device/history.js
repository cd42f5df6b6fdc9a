// The address bar and the Back button. Back closes what is open, and only then leaves the page.

/** @param {string} code @param {string} slot */
export const roomUrl = (code, slot) => `?room=${code}${slot === "screen" ? "&screen" : ""}`;

export class PageHistory {
  constructor() {
    /** Whether the present entry was added for something that opened over the page. */
    this.isOnTop = !!history.state?.isOnTop;
  }

  /** The room that the page is for. A hidden code is kept in the entry, where a reload finds it. */
  get room() {
    const query = new URLSearchParams(history.state?.search ?? location.search);
    return {
      code: query.get("room"),
      slot: /** @type {"phone" | "screen"} */ (query.has("screen") ? "screen" : "phone"),
    };
  }

  /** @param {string} code @param {string} slot */
  goToRoom(code, slot) {
    history[this.isOnTop ? "replaceState" : "pushState"](null, "", roomUrl(code, slot));
    this.isOnTop = false;
  }

  /** @param {string} code @param {string} slot @param {boolean} isHidden */
  showCode(code, slot, isHidden) {
    const search = roomUrl(code, slot);
    if (location.search === (isHidden ? "" : search)) return;
    history.replaceState({ isOnTop: this.isOnTop, search }, "", isHidden ? "./" : search);
  }

  /** Something is open, so Back needs an entry to come back from. */
  cover() {
    if (!this.isOnTop) history.pushState({ ...history.state, isOnTop: true }, "");
    this.isOnTop = true;
  }

  /** @param {() => boolean} close Closes what is on top, and says whether anything was. */
  onBack(close) {
    const wasOnTop = this.isOnTop;
    this.isOnTop = !!history.state?.isOnTop;
    if (!wasOnTop) location.reload();
    else if (!close()) history.back();
  }
}
