// How guests get in: the QR code, the address and the room code, and help when no phone arrives.

import { icon } from "../ui/art.js";
import { button, choice } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { shareButtons } from "./share.js";

/** @typedef {import("../state.js").State} State */

const HELP_AFTER_MS = 30_000;
const LETTERS_THAT_FIT = 4.5;
const TIPS = ["wifi", "guest", "firewall", "vpn", "hotspot"];

/** @param {string} address */
export const readable = (address) => address.replace(/^https?:\/\/|\/$/g, "");

/** A hidden code stays hidden until it is asked for, since the link can be copied without it.
 * @param {State} state */
export function openInvitation(state) {
  const { t, display } = state;
  let isRevealed = false;
  function reveal() {
    isRevealed = true;
    display.redraw();
  }
  display.openDialog(t("menu.invite"), () =>
    state.room.hide_code && !isRevealed
      ? [
          shareButtons(state, addressOf(state), isLocal(state)),
          afarButton(state),
          button(t("invite.reveal"), reveal, { icon: "lock" }),
        ]
      : invitation(state, true),
  );
}

/** Friends who are apart are invited through the tunnel, while it works. @param {State} state */
const tunnelOf = ({ server: { local, share }, room }) =>
  (local && !!room.settings.apart && share?.address) || null;

/** @param {State} state */
const isLocal = (state) => (tunnelOf(state) ? !!state.server.share?.local : state.server.local);

/** @param {State} state */
const addressOf = (state) =>
  tunnelOf(state) ?? state.server.addresses[state.invitation.address] ?? new URL(".", location.href).href;

/** @param {State} state */
function afarButton(state) {
  const { t, room, server } = state;
  const onclick = () => import("./afar.js").then(({ openAfar }) => openAfar(state));
  const isNeeded = room.settings.apart && isLocal(state);
  return (
    server.local &&
    server.share &&
    !server.afar &&
    h("button", { class: isNeeded ? "button hot" : "link", onclick }, t("afar"))
  );
}

/** @param {State} state @param {boolean} [asked] Someone opened it on purpose, so a hidden code shows. */
export function invitation(state, asked = false) {
  const { t, room, server, session } = state;
  if (room.hide_code && !asked) return h("div.invite", icon("lock"), h("p", t("invite.hidden")));
  const address = addressOf(state);
  const stuck = !asked && server.local && !room.settings.apart && nobodyCame(state);
  return h(
    "div.invite",
    { class: !!room.settings.apart && "apart" },
    h("h2", t("invite.scan")),
    h("img.qr", {
      src: `api/rooms/${room.code}/qr.svg?${tunnelOf(state) ? `afar=true&at=${encodeURIComponent(address)}` : `address=${state.invitation.address}`}`,
      width: 1,
      height: 1,
      alt: t("invite.qr"),
    }),
    h(
      "div.invite-words",
      h("p.soft", t("invite.open")),
      h("p.address", readable(address)),
      h("p.code", { vars: { fit: Math.min(1, LETTERS_THAT_FIT / room.code.length) } }, room.code),
      (room.locked || room.has_password) &&
        h("p.mark", icon("lock"), t(room.locked ? "door.isLocked" : "door.hasPassword")),
    ),
    // A TV in a living room has nobody to send a link to.
    (asked || session.role !== "screen" || !!room.settings.apart) &&
      shareButtons(state, address, isLocal(state)),
    !stuck && afarButton(state),
    (stuck || (session.isHost && server.addresses.length > 1)) &&
      h(
        "button",
        { class: stuck ? "button hot" : "link", onclick: () => openConnectionHelp(state) },
        t(stuck ? "invite.stuck" : "invite.other"),
      ),
  );
}

/** @param {State} state */
function nobodyCame({ display, room, session, invitation }) {
  invitation.firstShownMs ??= performance.now();
  const phones = [...room.players.filter(({ bot, keyboard }) => !bot && !keyboard), ...room.spectators];
  if (room.crowd || phones.some(({ id }) => id !== session.you)) return false;
  const waitMs = invitation.firstShownMs + HELP_AFTER_MS - performance.now();
  if (waitMs > 0) display.redraw(waitMs);
  return waitMs <= 0;
}

/** @param {State} state */
function openConnectionHelp(state) {
  const { t, display, server } = state;
  /** @param {number} index */
  function pick(index) {
    state.invitation.address = index;
    display.redraw();
  }
  display.openDialog(t("invite.help"), () => [
    server.addresses.length > 1 &&
      choice(
        t("invite.address"),
        server.addresses.map((address, index) => [index, readable(address)]),
        state.invitation.address,
        pick,
      ),
    h(
      "ol.tips",
      TIPS.map((tip) => h("li", t(`invite.tip.${tip}`))),
    ),
  ]);
}
