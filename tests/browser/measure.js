// The rules of a screen, measured in the page. `inspector.py` loads this, and calls `window.inspect`.

(() => {
  const LEAST_PX_AT_1080 = 28;
  // On a phone a long name may end in an ellipsis, if this many of its ems show.
  const LEAST_NAME_EMS = 2.5;
  const MOST_STUCK_SHARE = 0.45;
  const CONTROLS = "button, a[href], input, textarea, select, summary";
  // What covers others on purpose, and the area in which nothing is live meanwhile.
  const COVERS = {
    ".curtain": ".play",
    ".caper-hands .caper-verdict": ".caper-hands",
    "[data-viewer=player] .caper-hands .caper-verdict:not(.foul)": ".caper-controls",
  };
  const root = document.documentElement;

  const frame = () => new Promise(requestAnimationFrame);
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const isTv = () => root.classList.contains("big-screen");
  const nameOf = (element) => element.getAttribute("class") ?? element.tagName;
  const describe = (element) => `${nameOf(element)} "${element.textContent.trim().slice(0, 30)}"`;
  const overlap = (one, other) =>
    Math.min(one.right, other.right) - Math.max(one.left, other.left) > 2 &&
    Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > 2;
  const beside = (box, { left, right }) => box.left < left - 1 || box.right > right + 1;
  const beyond = (box, { top, bottom }) => box.top < top - 1 || box.bottom > bottom + 1;
  const within = (box, clip) => ({
    left: Math.max(box.left, clip.left),
    right: Math.min(box.right, clip.right),
    top: Math.max(box.top, clip.top),
    bottom: Math.min(box.bottom, clip.bottom),
  });

  /** What the page looks like now: its texts and its live controls, each with what shows of it. */
  function survey() {
    const scope = document.querySelector("dialog") ?? document.querySelector("#page");
    const clipsOf = new Map([[root, []]]);
    function clips(element) {
      if (!clipsOf.has(element)) {
        const style = getComputedStyle(element);
        const holds = style.overflowX !== "visible" || (isTv() && element.matches(".paged"));
        const own = holds && { element, style, box: element.getBoundingClientRect() };
        const outer = style.position === "fixed" ? [] : clips(element.parentElement);
        clipsOf.set(element, own ? [own, ...outer] : outer);
      }
      return clipsOf.get(element);
    }
    const shown = (box, element) => clips(element).reduce((rest, clip) => within(rest, clip.box), box);
    const covers = Object.entries(COVERS).flatMap(([cover, under]) =>
      all(cover, scope).map((element) => ({ element, area: element.closest(under) })),
    );
    const isCovered = (element, box) =>
      !element.closest(".curtain") &&
      covers.some(
        ({ element: cover, area }) =>
          area?.contains(element) && !cover.contains(element) && overlap(box, cover.getBoundingClientRect()),
      );

    const texts = [];
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode;
      const element = node.parentElement;
      if (!node.data.trim() || element.closest(".unseen, .beacon") || !element.checkVisibility()) continue;
      const range = new Range();
      range.selectNode(node);
      const drawn = element instanceof SVGElement ? element : range;
      const box = drawn.getBoundingClientRect();
      const style = getComputedStyle(element);
      if (!box.width || style.visibility !== "visible" || isCovered(element, box)) continue;
      const matrix = element.getScreenCTM?.();
      const size = Number.parseFloat(style.fontSize) * (matrix ? Math.hypot(matrix.c, matrix.d) : 1);
      // A line's box is taller than its letters.
      const ink = ({ left, right, top, bottom }) => ({ left, right, top: top + size * 0.3, bottom: bottom - size * 0.3 });
      const lines = [...drawn.getClientRects()].map((line) => shown(ink(line), element));
      const label = `"${node.data.slice(0, 30)}" in ${nameOf(element)}`;
      texts.push({ node, element, label, size, box: ink(box), lines, clips: clips(element) });
    }
    const controls = all(CONTROLS, scope)
      .filter((element) => !element.disabled && element.checkVisibility({ visibilityProperty: true }))
      .map((element) => ({ element, box: shown(element.getBoundingClientRect(), element.parentElement) }))
      // A hit test rounds to pixels, so it would miss the sliver that is left of a control which has scrolled away.
      .filter(({ element, box }) => overlap(box, box) && !isCovered(element, box));
    return { texts, controls };
  }

  function checkScrolling(report) {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = root;
    const mustFit = isTv() || document.querySelector("main.play .buzzer");
    if (scrollWidth > clientWidth || (mustFit && scrollHeight > clientHeight))
      report(`the page scrolls, at ${scrollWidth}x${scrollHeight}`);
  }

  function checkTexts(texts, report) {
    const screen = { left: 0, top: 0, right: root.clientWidth, bottom: root.clientHeight };
    const lines = [];
    for (const text of texts) {
      const { element, label, size, box } = text;
      const isFromSofa = isTv() && !element.closest("dialog");
      if (isFromSofa && size < (LEAST_PX_AT_1080 * innerHeight) / 1080) report(`${label} is ${size.toFixed(1)} px`);
      let rest = box;
      for (const { element: holder, style, box: clip } of text.clips) {
        // Whoever fills in a field is at the keyboard, and can scroll.
        const scrolls = (!isFromSofa || holder.querySelector("input")) && /auto|scroll/.test(style.overflowY);
        const isName = !isTv() && style.textOverflow === "ellipsis" && element.closest(".name, bdi");
        const isShortened = isName && holder.clientWidth >= LEAST_NAME_EMS * size;
        // The operator's wide tables scroll sideways, and nothing that a guest sees may.
        const pans = style.overflowX === "auto" && location.pathname.includes("admin");
        if ((beside(rest, clip) && !isShortened && !pans) || (beyond(rest, clip) && !scrolls)) report(`${label} is cut`);
        rest = within(rest, clip);
        if (scrolls) rest = { ...rest, top: clip.top, bottom: clip.top };
      }
      if (beside(rest, screen) || (isFromSofa && beyond(rest, screen))) report(`${label} is off the screen`);
      if (element.closest(".banner, .toast")) continue;
      for (const line of text.lines) {
        const under = lines.find((other) => other.text !== text && overlap(line, other.line));
        if (under) report(`${label} overlaps ${under.text.label}`);
        lines.push({ line, text });
      }
    }
  }

  function checkControls({ texts, controls }, report) {
    for (const [at, { element, box }] of controls.entries()) {
      const isInReach = box.bottom <= root.clientHeight && box.bottom - box.top >= element.offsetHeight - 1;
      if (element.matches(".buzzer") && !isInReach) report(`${describe(element)} is not wholly on the screen`);
      // A notice may lie over the bar, where nothing is live.
      const isInBar = !!element.closest(".bar") && !element.closest(".prompt");
      const isForeign = (other) => !element.contains(other) && !(isInBar && other.closest(".banner, .toast"));
      const over =
        controls.slice(at + 1).find((other) => isForeign(other.element) && overlap(box, other.box)) ??
        texts.find((text) => isForeign(text.element) && text.lines.some((line) => overlap(box, line)));
      const top = document.elementFromPoint((box.left + box.right) / 2, (box.top + box.bottom) / 2);
      const cover = over?.element ?? (top && isForeign(top) && !top.contains(element) && top);
      if (cover) report(`${describe(cover)} overlaps the control ${describe(element)}`);
    }
  }

  function checkLeader(texts, leader, report) {
    const screen = { top: 0, bottom: isTv() ? innerHeight : Infinity };
    const shows = ({ node, lines }) =>
      node.data.includes(leader) && lines.some((line) => line.bottom > line.top && (!isTv() || !beyond(line, screen)));
    if (!texts.some(shows)) report(`the leader, ${leader}, is not on the screen`);
  }

  /** What sticks to an edge covers whatever scrolls beneath it, so it is measured in its own place. */
  function unstick(report) {
    const stuck = all("#page :not(svg, svg *)").filter((each) => getComputedStyle(each).position === "sticky");
    const bands = stuck.filter((each) => ["top", "bottom"].some((edge) => getComputedStyle(each)[edge] !== "auto"));
    const height = bands.reduce((sum, each) => sum + each.offsetHeight, 0);
    if (height > MOST_STUCK_SHARE * root.clientHeight) report(`${bands.map(nameOf)} always cover ${height} px`);
    for (const each of stuck) Object.assign(each.style, { position: "relative", inset: "auto" });
    return () => {
      for (const each of stuck) Object.assign(each.style, { position: "", inset: "" });
    };
  }

  function checkLayout(leader, report) {
    for (const animation of document.getAnimations()) animation.finish();
    const restick = unstick(report);
    const lists = all("[data-turning]").map((paged) => {
      const turner = paged.lastElementChild;
      return { turner, pages: Number(turner.dataset.page.split("/")[1]), unseen: new Set(paged.firstElementChild.children) };
    });
    const turns = Math.max(1, ...lists.map(({ pages }) => pages));
    for (let turn = 0; turn < turns; turn++) {
      const seen = survey();
      checkScrolling(report);
      checkTexts(seen.texts, report);
      checkControls(seen, report);
      if (leader) checkLeader(seen.texts, leader, report);
      for (const { turner, pages, unseen } of lists) {
        for (const row of unseen) if (!row.hasAttribute("data-overleaf")) unseen.delete(row);
        if (turn < pages) turner.click();
      }
    }
    for (const row of lists.flatMap(({ unseen }) => [...unseen])) report(`${describe(row)} is on no page`);
    for (const row of all(".paged:not([data-turning]) [data-overleaf]")) report(`${describe(row)} is on no page`);
    restick();
  }

  /** In forced colours there are no backgrounds and no shadows, so a state must show in another way. */
  function checkForcedColours(report) {
    function looks(element) {
      const { outlineStyle, borderTopStyle, borderTopWidth, textDecorationLine } = getComputedStyle(element);
      return [outlineStyle, borderTopStyle, borderTopWidth, textDecorationLine].join();
    }
    for (const state of ["aria-pressed", "aria-current"]) {
      for (const chosen of all(`[${state}=true]`).filter((each) => each.checkVisibility())) {
        const before = looks(chosen);
        chosen.setAttribute(state, "false");
        if (looks(chosen) === before) report(`${describe(chosen)} looks like those that are not chosen`);
        chosen.setAttribute(state, "true");
      }
    }
    for (const { element } of survey().controls) {
      const { borderTopStyle, appearance, textDecorationLine } = getComputedStyle(element);
      const isPlain = element.matches(".icon-button, summary") || textDecorationLine !== "none";
      const isDrawn = element.matches("[type=checkbox]") ? appearance !== "none" : borderTopStyle !== "none";
      if (!isPlain && !isDrawn) report(`${describe(element)} has no edge`);
    }
  }

  async function speak(language) {
    Object.defineProperty(navigator, "languages", { value: [language], configurable: true });
    dispatchEvent(new Event("languagechange"));
    do await frame();
    while (root.lang !== language);
    await frame();
  }

  async function useFont(font) {
    root.style.fontFamily = font;
    // A paged list is laid out again when its content changes.
    for (const list of all("[data-screen] .paged")) list.appendChild(new Text()).remove();
    await Promise.resolve();
  }

  /** Measures the page in each of `looks`, a language or null with a font, and leaves it as it was. */
  window.inspect = async ({ looks, leader }) => {
    const own = root.lang;
    const faults = new Map();
    // One frame sees a new size, and paged lists are laid out in the next.
    for (let frames = 0; frames < 3; frames++) await frame();
    for (const [language, font] of looks) {
      if (language && language !== root.lang) await speak(language);
      await useFont(font);
      const report = (fault) => faults.has(fault) || faults.set(fault, `in ${root.lang} and a ${font} font, ${fault}`);
      checkLayout(leader, report);
      if (matchMedia("(forced-colors: active)").matches) checkForcedColours(report);
    }
    if (root.lang !== own) await speak(own);
    await useFont("");
    return [...faults.values()];
  };
})();
