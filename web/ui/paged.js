// Nobody can scroll a TV, so a list that does not fit there is shown a page at a time.

import { h } from "./dom.js";

const ZOOMS = [1.8, 1.5, 1.25, 1];
const SHORTEST_MS = 5000;
const LONGEST_MS = 15_000;
const MS_A_LETTER = 30;

/** @param {Kit["t"]} t @param {Sketch} list Its children are the items. One with `data-heading` stays. */
export const paged = (t, list) =>
  h("div.paged", { mount: turnPages }, list, h("button.page-turner", { "aria-label": t("results.more") }));

/** @param {HTMLElement} frame */
function turnPages(frame) {
  if (!frame.closest(".big-screen")) return;
  const turner = /** @type {HTMLElement} */ (frame.lastElementChild);
  /** @type {Element[][]} */
  let pages = [];
  let index = 0;
  let timer = 0;

  function show() {
    index %= pages.length;
    for (const page of pages)
      for (const item of page) item.toggleAttribute("data-overleaf", page !== pages[index]);
    turner.dataset.page = `${index + 1}/${pages.length}`;
    const letters = pages[index].map((item) => item.textContent).join("").length;
    if (pages.length > 1)
      timer ||= setTimeout(turn, Math.min(LONGEST_MS, Math.max(SHORTEST_MS, letters * MS_A_LETTER)));
  }
  function turn() {
    clearTimeout(timer);
    timer = 0;
    index++;
    if (frame.isConnected) show();
  }
  function layOut() {
    if (!frame.isConnected) return resizes.disconnect();
    pages = paginate(frame);
    show();
  }

  const resizes = new ResizeObserver(() => requestAnimationFrame(layOut));
  resizes.observe(frame);
  new MutationObserver(layOut).observe(frame, { childList: true, characterData: true, subtree: true });
  turner.addEventListener("click", turn);
  layOut();
}

/** One page at the largest `--zoom` that fits, or else several at the smallest. @param {HTMLElement} frame */
function paginate(frame) {
  const list = /** @type {HTMLElement} */ (frame.firstElementChild);
  const items = [...list.children].filter((item) => !item.hasAttribute("data-heading"));
  const fits = () => list.offsetHeight <= frame.clientHeight;
  /** @param {Element[]} some @param {boolean} hidden */
  function hide(some, hidden) {
    for (const item of some) item.toggleAttribute("data-overleaf", hidden);
  }
  hide(items, false);
  frame.removeAttribute("data-turning");
  for (const zoom of ZOOMS) {
    frame.style.setProperty("--zoom", `${zoom}`);
    if (fits()) return [items];
  }
  frame.setAttribute("data-turning", "");
  hide(items, true);
  /** @type {Element[][]} */
  const pages = [[]];
  for (const item of items) {
    const page = pages[pages.length - 1];
    hide([item], false);
    if (fits() || !page.length) page.push(item);
    else {
      hide(page, true);
      pages.push([item]);
    }
  }
  return pages;
}
