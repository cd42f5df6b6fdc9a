// The link for a friend who is somewhere else, and how the tunnel behind it stands.

import { request } from "../net/api.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { isRacing } from "./reactions.js";
import { shareButtons } from "./share.js";

/** @typedef {import("../state.js").State} State @typedef {import("../net/api.js").ShareInfo} ShareInfo */

const IN_DIALOG_MS = 1000;
const OTHERWISE_MS = 5000;
const BAD_NEWS_MS = 15_000;

let timer = 0;
let isOpen = false;

/** @param {State} state */
export function openAfar(state) {
  const { t, display } = state;
  const closed = () => {
    isOpen = false;
  };
  display.openDialog(t("afar"), () => state.server.share && body(state, state.server.share), closed);
  isOpen = true;
  look(state);
}

/** Keeps the link on this page true, and tells the host when it stops working. @param {State} state */
export function watchTunnel(state) {
  clearTimeout(timer);
  if (isOpen || state.server.share?.status !== "off")
    timer = setTimeout(() => look(state), isOpen ? IN_DIALOG_MS : OTHERWISE_MS);
}

/** @param {State} state */
async function look(state) {
  const { joined } = state;
  // A notice in a race could set off a false start.
  const isWanted = joined?.room && joined.link === "online" && !isRacing(state);
  if (isOpen || (isWanted && (joined.isHost || joined.role === "screen")))
    await ask(state, "GET").catch(() => {});
  watchTunnel(state);
}

/** @param {State} state @param {string} method */
async function ask(state, method) {
  const { server, display, t } = state;
  const [before, now] = [server.share, await (await request("share", { method })).json()];
  if (JSON.stringify(before) === JSON.stringify(now)) return;
  server.share = now;
  const hasFailed = before?.status === "open" && ["broken", "ended"].includes(now?.status);
  if (hasFailed && !isOpen) display.notify(t("afar.lost"), BAD_NEWS_MS);
  display.redraw();
}

/** @param {State} state @param {ShareInfo} share */
function body(state, { status, address, local, may_switch, program, detail }) {
  const { t, room } = state;
  const isDefault = program === "cloudflared";
  const isRunning = ["opening", "open", "broken"].includes(status);
  const start = button(t(status === "off" ? "afar.start" : "retry"), () => ask(state, "POST"), {
    class: "primary",
  });
  return [
    h(
      ["off", "opening", "open"].includes(status) ? "p" : "p.warning",
      { role: "status" },
      t(`afar.${status}`, { program: program ?? "cloudflared" }),
    ),
    status === "missing" &&
      isDefault && [
        h("p", t("afar.install")),
        h("p", "macOS: ", h("code", "brew install cloudflared")),
        h("p", "Windows: ", h("code", "winget install Cloudflare.cloudflared")),
        h("p", "Linux: ", t("afar.install.linux")),
      ],
    detail && h("p.soft", h("code.afar-detail", detail)),
    address && [
      !room.hide_code &&
        h(
          "div.invite.afar",
          h("img.qr", {
            src: `api/rooms/${room.code}/qr.svg?afar=true&at=${encodeURIComponent(address)}`,
            width: 1,
            height: 1,
            alt: t("invite.qr"),
          }),
          h("p.address", new URL(address).host),
          h("p.soft", t("bar.room"), " ", h("b", room.code)),
        ),
      shareButtons(state, address, local),
    ],
    !isRunning && (may_switch ? start : h("p", t("afar.onLaptop"))),
    isRunning && may_switch && button(t("afar.stop"), () => ask(state, "DELETE")),
    isDefault && h("p.soft", t("afar.cloudflare")),
  ];
}
