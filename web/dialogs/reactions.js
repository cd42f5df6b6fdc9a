// Reactions: choosing one, and showing everyone's for a moment.

import { iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

/** @type {Record<Wire.Reaction["reaction"], string>} */
const PICTURES = { laugh: "😂", clap: "👏", wow: "😮", love: "❤️", think: "🤔", cry: "😢" };
const SHOWN_MS = 3000;
const MOST_SHOWN = 4;
// A little over the server's second, since two messages can arrive closer than they left.
const GAP_MS = 1300;

/** Something that pops up in a race would set off false starts. @param {State} state */
export const isRacing = ({ room, info }) => info.races && room.phase === "playing";

/** @param {State} state */
export const canReact = (state) =>
  state.room.reactions !== false && state.session.role !== "screen" && !isRacing(state);

/** Guests who are together can simply laugh, so theirs is only in the menu. @param {State} state */
export const reactButton = (state) =>
  !!state.room.settings.apart &&
  canReact(state) &&
  iconButton("smile", state.t("react"), () => openReactions(state));

/** @param {State} state */
export function openReactions(state) {
  const { t, display, session } = state;
  /** @param {string} reaction */
  function send(reaction) {
    const nowMs = state.device.nowMs();
    if (!session.reactions.some(({ id, atMs }) => id === session.you && nowMs - atMs < GAP_MS))
      state.send({ type: "react", reaction });
    display.closeDialog();
  }
  display.openDialog(t("react"), () =>
    h(
      "div.reaction-choices",
      Object.entries(PICTURES).map(([reaction, picture]) =>
        h("button", { "aria-label": t(`react.${reaction}`), onclick: () => send(reaction) }, picture),
      ),
    ),
  );
}

/** @param {State} state */
export function recentReactions(state) {
  const { t, display, session, device } = state;
  const shown = isRacing(state)
    ? []
    : session.reactions.filter(({ atMs }) => device.nowMs() - atMs < SHOWN_MS);
  if (!shown.length) return null;
  display.redraw(Math.max(1, shown[0].atMs + SHOWN_MS - device.nowMs()));
  return h(
    "ul.reactions",
    shown
      .slice(-MOST_SHOWN)
      .map(({ id, reaction, atMs }) =>
        h(
          "li",
          { key: `${id} ${atMs}` },
          h("span", { role: "img", "aria-label": t(`react.${reaction}`) }, PICTURES[reaction]),
          h("bdi", session.names.get(id) ?? ""),
        ),
      ),
  );
}
