// Keys for laptop players: an element with `data-key` gets a `shortcut` event with the press's stamp.

// A second press within this time is a slip, on an element with `data-once`.
const BOUNCE_MS = 450;
// A switch that the mouse is still on was clicked, and not reached by Tab.
const TAKES_SPACE = "button, a, summary, label:not(:hover) > [type=checkbox]";
const FIELDS = "input:not([type=checkbox]), textarea, select";
/** @type {Record<string, string>} */
const SAME_KEY = { "=": "+", _: "-" };

/** What a press may stand for in a game, best first. Nothing, if it is meant for a field or the browser.
 * @param {KeyboardEvent} event */
export function gameKeys(event) {
  const typing = event.target instanceof Element && event.target.closest(FIELDS);
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return [];
  const typed = event.key.toLowerCase();
  // A Russian layout has no A, and a French one no unshifted 1, so there the key's place stands in.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  return place && !/^[a-z0-9]$/.test(typed) ? [typed, place] : [typed];
}

/** A button that was clicked or tapped keeps no focus, or Space would press it again. @param {MouseEvent} event */
export function dropFocus({ detail }) {
  const focused = document.activeElement;
  if (detail > 0 && focused instanceof HTMLButtonElement && !focused.closest("dialog")) focused.blur();
}

export class Shortcuts {
  constructor() {
    this.last = { key: "", atMs: 0 };
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const focused = event.target instanceof Element && event.target.closest(TAKES_SPACE);
    if (event.key === " " && focused && !focused.hasAttribute("data-key")) return;
    const scope = document.querySelector("dialog[open]") ?? document;
    const target = gameKeys(event)
      .map((key) => scope.querySelector(`[data-key="${CSS.escape(SAME_KEY[key] ?? key)}"]`))
      .find(Boolean);
    if (!target) return;
    event.preventDefault();
    const { key, timeStamp: atMs } = event;
    const isBounce = key === this.last.key && atMs - this.last.atMs < BOUNCE_MS;
    if (isBounce && target.hasAttribute("data-once")) return;
    this.last = { key, atMs };
    target.dispatchEvent(new CustomEvent("shortcut", { detail: atMs }));
  }
}
