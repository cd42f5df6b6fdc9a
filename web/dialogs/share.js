// Sends the join link to friends. Plain HTTP has neither the share sheet nor the clipboard API.

import { roomUrl } from "../device/history.js";
import { button, field } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

/** @param {State} state @param {string} address @param {boolean} isLocal It works only on this network. */
export function shareButtons(state, address, isLocal) {
  const { t, room } = state;
  const url = `${address.replace(/\/$/, "")}/${roomUrl(room.code, "phone")}`;
  return [
    isLocal && h(room.settings.apart ? "p.warning" : "p.soft", t("share.local")),
    h(
      "div.row.share",
      button(t("share"), () => share(state, url), { icon: "share" }),
      button(t("share.copy"), () => copy(state, url), { icon: "copy" }),
    ),
  ];
}

/** @param {State} state @param {string} url */
async function share(state, url) {
  const text = state.t("share.text", { game: state.info.title });
  try {
    // eslint-disable-next-line no-restricted-properties, no-restricted-syntax -- where it is missing, this throws
    await navigator.share({ text, url });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) openWays(state, url);
  }
}

/** @param {State} state @param {string} url */
function copy(state, url) {
  /** @param {ClipboardEvent} event */
  function fill(event) {
    event.preventDefault();
    event.clipboardData?.setData("text/plain", url);
  }
  // Safari copies only while something is selected.
  getSelection()?.selectAllChildren(
    document.querySelector("dialog h2") ?? document.querySelector(".share") ?? document.body,
  );
  document.addEventListener("copy", fill);
  const isCopied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  getSelection()?.removeAllRanges();
  if (isCopied) state.display.notify(state.t("share.copied"));
  else openWays(state, url);
}

/** @param {State} state @param {string} url */
function openWays(state, url) {
  const { t, display, info } = state;
  const text = t("share.text", { game: info.title });
  const body = encodeURIComponent(`${text} ${url}`);
  const select = (/** @type {Event} */ { target }) => /** @type {HTMLInputElement} */ (target).select();
  display.openDialog(t("share"), () => [
    field(t("share.link"), { value: url, readonly: true, onfocus: select }),
    button(t("share.copy"), () => copy(state, url), { icon: "copy", class: "primary" }),
    // iOS wants the ampersand, and Android the question mark.
    h("a.button", { href: `sms:?&body=${body}` }, t("share.sms")),
    h("a.button", { href: `mailto:?subject=${encodeURIComponent(text)}&body=${body}` }, t("share.mail")),
  ]);
}
