// What is on the screen: one page, at most one dialog and one notice, drawn once a frame.
// Beside them is the one live region, from which a screen reader hears what has changed.

import { icon } from "./art.js";
import { guarded, h, patch } from "./dom.js";

const NOTICE_MS = 6000;

/** @typedef {{title: string, draw: () => Child, closed?: () => void}} Dialog */

export class Display {
  /** @param {HTMLElement} root @param {Kit["t"]} t @param {() => void} opened Told of each dialog. */
  constructor(root, t, opened) {
    this.opened = opened;
    this.root = root;
    this.t = t;
    /** @type {{draw: () => Child, drawn?: () => void} | null} */
    this.page = null;
    /** @type {Dialog | null} */
    this.dialog = null;
    this.notice = { text: "", timer: 0 };
    /** What this frame has for a screen reader. @type {Set<string>} */
    this.spoken = new Set();
    this.frame = 0;
    this.isHeld = false;
    this.later = { timer: 0, atMs: Infinity };
  }

  /** @param {() => Child} draw @param {() => void} [drawn] Called in each frame that draws the page. */
  show(draw, drawn) {
    this.page = { draw, drawn };
    this.closeDialog();
  }

  redraw(delayMs = 0) {
    if (delayMs <= 0) {
      if (!this.isHeld) this.frame ||= requestAnimationFrame(() => this.paint());
      return;
    }
    // Only the soonest matters: that frame asks again for whatever comes later.
    const atMs = performance.now() + delayMs;
    if (atMs >= this.later.atMs) return;
    clearTimeout(this.later.timer);
    const timer = setTimeout(() => {
      this.later.atMs = Infinity;
      this.redraw();
    }, delayMs);
    this.later = { timer, atMs };
  }

  /** Draws into one element at once, and nothing else until `release`. Gives the element, if it could.
   * @param {() => Part | null | undefined} describe */
  drawPart(describe) {
    // A part is right only on a page that is otherwise up to date.
    if (this.frame || this.isHeld) return null;
    try {
      const part = describe();
      const element = part && this.root.querySelector(part.within);
      if (!part || !element) return null;
      patch(element, part.content);
      this.isHeld = true;
      return element;
    } catch (error) {
      console.error(error);
      return null;
    }
  }

  release() {
    this.isHeld = false;
    this.redraw();
  }

  /** @param {string} title @param {() => Child} draw @param {() => void} [closed] */
  openDialog(title, draw, closed) {
    this.dialog?.closed?.();
    this.dialog = { title, draw, closed };
    this.opened();
    this.redraw();
  }

  closeDialog() {
    // Closing it natively hands the focus back to whatever opened it.
    this.root.querySelector("dialog")?.close();
    this.dialog?.closed?.();
    this.dialog = null;
    this.redraw();
  }

  /** @param {string} text */
  notify(text, forMs = NOTICE_MS) {
    clearTimeout(this.notice.timer);
    this.notice = { text, timer: text ? setTimeout(() => this.notify(""), forMs) : 0 };
    this.redraw();
  }

  /** Call it while drawing. A text is spoken in the first of the frames that have it.
   * @param {string | false | null | undefined} text */
  say(text) {
    if (text) this.spoken.add(text);
  }

  paint() {
    const { root, page, dialog, notice } = this;
    this.frame = 0;
    if (!page) return;
    const toast = h("div.toasts", { role: "alert" }, notice.text && h("p.toast", notice.text));
    this.spoken.clear();
    // A game draws while the page is patched, so its texts are not known until then.
    const texts = () => [...this.spoken].map((text) => h("p", { key: text }, text));
    const news = [toast, guarded("div.unseen.spoken", { "aria-live": "polite" }, texts, () => null)];
    // Behind a dialog they would be neither seen nor heard.
    patch(root, [page.draw(), dialog ? this.sheet(dialog, news) : news]);
    page.drawn?.();
  }

  /** @param {Dialog} dialog @param {Child} news */
  sheet({ title, draw }, news) {
    const close = () => this.closeDialog();
    return h(
      "dialog.sheet",
      {
        "aria-labelledby": "dialog-title",
        mount: (element) => {
          const modal = /** @type {HTMLDialogElement} */ (element);
          if (!modal.open) modal.showModal();
        },
        key: title,
        oncancel: close,
        onclick: (/** @type {Event} */ { target }) =>
          target instanceof HTMLDialogElement && !holdsTyping(target) && close(),
      },
      h(
        "div.sheet-head",
        h("h2", { id: "dialog-title" }, title),
        h("button.icon-button", { "aria-label": this.t("close"), onclick: close }, icon("close")),
      ),
      guarded("div.sheet-body", { tabindex: 0 }, draw, () => h("p.warning", this.t("fault"))),
      news,
    );
  }
}

/** A stray tap beside a dialog must not throw away what was typed into it. @param {HTMLElement} dialog */
const holdsTyping = (dialog) =>
  [...dialog.querySelectorAll("textarea, input")].some(
    (field) =>
      Reflect.get(field, "value") !== Reflect.get(field, "defaultValue") && !field.matches("[type=checkbox]"),
  );
