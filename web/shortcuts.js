// Keys for laptop players: an element with `data-key` gets a `shortcut` event with the press's time.

/** Whether a key press is meant for the game, and not for a field or the browser.
 * @param {KeyboardEvent} event */
export function isGameKey(event) {
  const typing = event.target instanceof Element && event.target.closest("input, textarea, select");
  return !typing && !event.repeat && !event.ctrlKey && !event.metaKey && !event.altKey;
}

/** @param {KeyboardEvent} event */
export function pressShortcut(event) {
  if (!isGameKey(event)) return;
  const focused = event.target instanceof Element && event.target.closest("button, a, summary");
  if (event.key === " " && focused && !focused.hasAttribute("data-key")) return;
  const scope = document.querySelector("dialog") ?? document;
  const target = scope.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!target) return;
  event.preventDefault();
  target.dispatchEvent(new CustomEvent("shortcut", { detail: event.timeStamp }));
}
