// Keys for laptop players: an element with `data-key` gets a `shortcut` event with the press's stamp.

/** What a press may stand for in a game, best first. Nothing, if it is meant for a field or the browser.
 * @param {KeyboardEvent} event */
export function gameKeys(event) {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  if (typing || event.repeat || event.ctrlKey || event.metaKey || event.altKey) return [];
  const typed = event.key.toLowerCase();
  // A Russian layout has no A, and a French one no unshifted 1, so there the key's place stands in.
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  return place && !/^[a-z0-9]$/.test(typed) ? [typed, place] : [typed];
}

/** @param {KeyboardEvent} event */
export function pressShortcut(event) {
  const focused = event.target instanceof Element && event.target.closest("button, a, summary");
  if (event.key === " " && focused && !focused.hasAttribute("data-key")) return;
  const scope = document.querySelector("dialog") ?? document;
  const target = gameKeys(event)
    .map((key) => scope.querySelector(`[data-key="${CSS.escape(key)}"]`))
    .find(Boolean);
  if (!target) return;
  event.preventDefault();
  target.dispatchEvent(new CustomEvent("shortcut", { detail: event.timeStamp }));
}
