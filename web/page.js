// What is on the screen: one page, at most one dialog and one notice, drawn once a frame.

import { icon } from "./art.js";
import { h, patch } from "./dom.js";
import { t } from "./i18n.js";

const NOTICE_MS = 6000;
const root = /** @type {HTMLElement} */ (document.getElementById("page"));

/** @type {{draw: () => Child, painted?: (atMs: number) => void} | null} */
let page = null;
/** @type {{title: string, draw: () => Child} | null} */
let dialog = null;
let notice = "";
let noticeTimer = 0;
let frame = 0;
let wakeUp = { timer: 0, atMs: Infinity };

/** @param {() => Child} draw @param {(atMs: number) => void} [painted] Told of each frame. */
export function show(draw, painted) {
  page = { draw, painted };
  closeDialog();
}

export function redraw(delayMs = 0) {
  if (delayMs <= 0) {
    if (!frame) frame = requestAnimationFrame(paint);
    return;
  }
  // Only the soonest matters: that frame asks again for whatever comes later.
  const atMs = performance.now() + delayMs;
  if (atMs >= wakeUp.atMs) return;
  clearTimeout(wakeUp.timer);
  const timer = setTimeout(() => {
    wakeUp.atMs = Infinity;
    redraw();
  }, delayMs);
  wakeUp = { timer, atMs };
}

/** @param {string} title @param {() => Child} draw */
export function openDialog(title, draw) {
  dialog = { title, draw };
  redraw();
}

export function closeDialog() {
  // Closing it natively hands the focus back to whatever opened it.
  root.querySelector("dialog")?.close();
  dialog = null;
  redraw();
}

/** @param {string} text */
export function notify(text) {
  notice = text;
  clearTimeout(noticeTimer);
  if (text) noticeTimer = setTimeout(() => notify(""), NOTICE_MS);
  redraw();
}

function paint() {
  frame = 0;
  if (!page) return;
  const toast = h("div.toasts", { role: "alert" }, notice && h("p.toast", notice));
  patch(root, [page.draw(), dialog ? sheet(dialog, toast) : toast]);
  if (!page.painted) return;
  // Laying out first keeps a slow phone's layout time out of its player's reaction.
  root.getBoundingClientRect();
  page.painted(performance.now());
}

/** @param {{title: string, draw: () => Child}} content @param {Child} toast */
function sheet({ title, draw }, toast) {
  return h(
    "dialog.sheet",
    {
      "aria-labelledby": "dialog-title",
      mount: (element) => {
        const modal = /** @type {HTMLDialogElement} */ (element);
        if (!modal.open) modal.showModal();
      },
      key: title,
      oncancel: closeDialog,
      onclick: (/** @type {Event} */ event) => {
        if (event.target === event.currentTarget) closeDialog();
      },
    },
    h(
      "div.sheet-head",
      h("h2", { id: "dialog-title" }, title),
      h("button.icon-button", { "aria-label": t("close"), onclick: closeDialog }, icon("close")),
    ),
    h("div.sheet-body", { tabindex: 0 }, draw()),
    toast,
  );
}
