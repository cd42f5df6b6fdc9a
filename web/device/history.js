// The address bar and the Back button. Back closes what is open, and only then leaves the page.

/** @param {string} code @param {string} slot */
export const roomUrl = (code, slot) => `?room=${code}${slot === "screen" ? "&screen" : ""}`;

// A code has no vowels, so no word of a sentence looks like one.
const CODE_AS_A_WORD = /\b[B-DF-HJKMNPR-TV-XZ]{4,8}\b/i;

/** The code in a join link, or in a whole message that holds one. @param {string} typed */
export const codeIn = (typed) =>
  /[?&]room=([\w-]+)/i.exec(typed)?.[1] ?? CODE_AS_A_WORD.exec(typed)?.[0] ?? typed;

export class PageHistory {
  constructor() {
    /** Whether the present entry was added for something that opened over the page. */
    this.isOnTop = !!history.state?.isOnTop;
    this.hasLeft = false;
  }

  /** The room that the page is for. A hidden code is kept in the entry, where a reload finds it. */
  get room() {
    const query = new URLSearchParams(history.state?.search ?? location.search);
    return {
      // A chat leaves the end of a sentence on a link.
      code: query.get("room")?.replace(/[^\w]+$/, ""),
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
    if (this.hasLeft || location.search === (isHidden ? "" : search)) return;
    history.replaceState({ isOnTop: this.isOnTop, search }, "", isHidden ? "./" : search);
  }

  /** No entry remembers the room, since its code may be hidden and Back would seat the guest again. */
  goHome() {
    history.replaceState(null, "", "./");
    this.hasLeft = true;
    if (this.isOnTop) history.back();
    else location.reload();
  }

  /** Something is open, so Back needs an entry to come back from. */
  cover() {
    if (this.isOnTop || this.hasLeft) return;
    const { href } = location;
    const search = history.state?.search ?? location.search;
    // The code may be hidden from here, and the entry beneath could then no longer be changed.
    history.replaceState({ search }, "", "./");
    history.pushState({ search, isOnTop: true }, "", href);
    this.isOnTop = true;
  }

  /** @param {() => boolean} close Closes what is on top, and says whether anything was. */
  onBack(close) {
    const wasOnTop = this.isOnTop;
    this.isOnTop = !!history.state?.isOnTop;
    if (this.hasLeft) this.goHome();
    else if (!wasOnTop) location.reload();
    else if (!close()) history.back();
  }
}
