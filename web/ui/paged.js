// Nobody can scroll a TV, so a list that does not fit there is shown a page at a time.

import { h } from "./dom.js";

const ZOOMS = [1.8, 1.5, 1.25, 1.12, 1];
const SHORTEST_MS = 5000;
const LONGEST_MS = 15_000;
const MS_A_LETTER = 30;
const WATCHED = ["data-heading", "data-follow", "data-within"];

export const isBigScreen = () => document.documentElement.classList.contains("big-screen");

/** An item with `data-heading` is on every page. While one has `data-follow`, its page stays up.
 * @param {Kit["t"]} t @param {Sketch} list Its children are the items.
 * @param {number} [withinMs] All its pages are shown in so long. */
export const paged = (t, list, withinMs) =>
  h(
    "div.paged",
    { mount: turnPages, "data-within": withinMs },
    list,
    h("button.page-turner", { "aria-label": t("results.more") }),
  );

/** @param {HTMLElement} frame */
function turnPages(frame) {
  if (!frame.closest("[data-screen]")) return;
  const turner = /** @type {HTMLElement} */ (frame.lastElementChild);
  /** @type {Element[][]} */
  let pages = [];
  let index = 0;
  let timer = 0;
  let { within } = frame.dataset;

  function show() {
    index %= pages.length;
    for (const page of pages) hide(page, page !== pages[index]);
    // A page with less on it shows that larger.
    if (frame.hasAttribute("data-turning")) zoomToFit(frame);
    turner.dataset.page = `${index + 1}/${pages.length}`;
    const letters = pages[index].map((item) => item.textContent).join("").length;
    const readingMs = Math.min(LONGEST_MS, Math.max(SHORTEST_MS, letters * MS_A_LETTER));
    const shareMs = Number(frame.dataset.within ?? Infinity) / (pages.length + 1);
    if (pages.length > 1) timer ||= setTimeout(() => turn(followed()), Math.min(readingMs, shareMs));
  }
  const followed = () => pages.findIndex((page) => page.some((item) => item.hasAttribute("data-follow")));
  function turn(to = -1) {
    clearTimeout(timer);
    timer = 0;
    index = to < 0 ? index + 1 : to;
    if (frame.isConnected) show();
  }
  function layOut() {
    if (!frame.isConnected) return resizes.disconnect();
    // The pages may have been dealt anew, and whoever reads one should not lose their place.
    const [first] = pages[index] ?? [];
    pages = paginate(frame);
    const kept = pages.findIndex((page) => page.includes(first));
    index = [followed(), kept, index].find((each) => each >= 0) ?? 0;
    // A new deadline starts its own round of the pages.
    if (within !== frame.dataset.within) {
      within = frame.dataset.within;
      clearTimeout(timer);
      timer = 0;
    }
    show();
  }

  const resizes = new ResizeObserver(() => requestAnimationFrame(layOut));
  resizes.observe(frame);
  const changes = { childList: true, characterData: true, subtree: true, attributeFilter: WATCHED };
  new MutationObserver(layOut).observe(frame, changes);
  turner.addEventListener("click", () => turn());
  layOut();
}

/** @param {Element[]} items @param {boolean} hidden */
function hide(items, hidden) {
  for (const item of items) item.toggleAttribute("data-overleaf", hidden);
}

/** Sets the largest `--zoom` at which what shows fits, and says whether there is one. @param {HTMLElement} frame */
function zoomToFit(frame) {
  const list = /** @type {HTMLElement} */ (frame.firstElementChild);
  return ZOOMS.some((zoom) => {
    frame.style.setProperty("--zoom", `${zoom}`);
    return list.offsetHeight <= frame.clientHeight;
  });
}

/** One page at the largest `--zoom` that fits, or else several at the smallest. @param {HTMLElement} frame */
function paginate(frame) {
  const list = /** @type {HTMLElement} */ (frame.firstElementChild);
  const items = [...list.children].filter((item) => !item.hasAttribute("data-heading"));
  const fits = () => list.offsetHeight <= frame.clientHeight;
  hide([...list.children], false);
  frame.removeAttribute("data-turning");
  if (!isBigScreen()) {
    frame.style.removeProperty("--zoom");
    return [items];
  }
  if (zoomToFit(frame)) return [items];
  frame.setAttribute("data-turning", "");
  hide(items, true);
  /** @type {Element[][]} */
  const pages = [];
  for (let from = 0; from < items.length; from += pages[pages.length - 1].length) {
    pages.push(fill(items.slice(from), pages[pages.length - 1]?.length ?? 1, fits));
    hide(pages[pages.length - 1], true);
  }
  // The last two pages share their items, so that none is left alone.
  const [before, last] = pages.slice(-2);
  while (last && last.length + 1 < before.length) {
    const trial = [before[before.length - 1], ...last];
    hide(trial, false);
    const isRoomy = fits();
    hide(trial, true);
    if (!isRoomy) break;
    last.unshift(...before.splice(-1));
  }
  return pages.length ? pages : [[]];
}

/** The most items that fit on a page. Each try is a layout, so it starts from the last page's count.
 * @param {Element[]} items @param {number} guess @param {() => boolean} fits */
function fill(items, guess, fits) {
  let count = Math.min(guess, items.length);
  hide(items.slice(0, count), false);
  while (count < items.length && fits()) hide([items[count++]], false);
  while (count > 1 && !fits()) hide([items[--count]], true);
  return items.slice(0, count);
}
