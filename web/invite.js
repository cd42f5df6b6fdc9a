// How guests get in: the QR code, the address and the room code, and help when no phone arrives.

import { icon } from "./art.js";
import { choice } from "./controls.js";
import { h } from "./dom.js";
import { t } from "./i18n.js";
import { openDialog, redraw } from "./page.js";

/** @typedef {import("./room.js").Party} Party */

const HELP_AFTER_MS = 30_000;
const TIPS = ["wifi", "guest", "firewall", "vpn", "hotspot"];

let addressIndex = 0;
/** @type {number | undefined} */
let firstShownMs;

/** @param {string} address */
const readable = (address) => address.replace(/^https?:\/\/|\/$/g, "");

/** @param {Party} party @param {boolean} [asked] Someone opened it on purpose, so a hidden code shows. */
export function invitation(party, asked = false) {
  const { room, server, session } = party;
  if (room.hide_code && !asked) return h("div.invite", icon("lock"), h("p", t("invite.hidden")));
  const address = server.addresses[addressIndex] ?? new URL(".", location.href).href;
  const stuck = !asked && server.local && nobodyCame(party);
  return h(
    "div.invite",
    h("h2", t("invite.scan")),
    h("img.qr", { src: `api/rooms/${room.code}/qr.svg?address=${addressIndex}`, alt: t("invite.qr") }),
    h(
      "div.invite-words",
      h("p.soft", t("invite.open")),
      h("p.address", readable(address)),
      h("p.code", room.code),
      (room.locked || room.has_password) &&
        h("p.mark", icon("lock"), t(room.locked ? "door.isLocked" : "door.hasPassword")),
    ),
    (stuck || (session.isHost && server.addresses.length > 1)) &&
      h(
        "button",
        { class: stuck ? "button hot" : "link", onclick: () => openConnectionHelp(party) },
        t(stuck ? "invite.stuck" : "invite.other"),
      ),
  );
}

/** @param {Party} party */
function nobodyCame({ room, session }) {
  firstShownMs ??= performance.now();
  const phones = [...room.players.filter(({ bot, keyboard }) => !bot && !keyboard), ...room.spectators];
  if (phones.some(({ id }) => id !== session.you)) return false;
  const waitMs = firstShownMs + HELP_AFTER_MS - performance.now();
  if (waitMs > 0) redraw(waitMs);
  return waitMs <= 0;
}

/** @param {Party} party */
function openConnectionHelp({ server }) {
  /** @param {number} index */
  function pick(index) {
    addressIndex = index;
    redraw();
  }
  openDialog(t("invite.help"), () => [
    server.addresses.length > 1 &&
      choice(
        t("invite.address"),
        server.addresses.map((address, index) => [index, readable(address)]),
        addressIndex,
        pick,
      ),
    h(
      "ol.tips",
      TIPS.map((tip) => h("li", t(`invite.tip.${tip}`))),
    ),
  ]);
}
