// The buttons with which a guest takes a seat or the controls, or gives them up.

import { button } from "../ui/controls.js";
import { isCrowded } from "../ui/evening.js";

/** @typedef {import("../state.js").State} State */

/** Offers a phone the big screen's controls, and that screen their return. @param {State} state */
export function controlsButton({ t, room, session, send }) {
  const label = t(session.role === "screen" ? "controls.back" : "controls.take");
  const props = { icon: /** @type {const} */ ("crown"), disabled: room.ask?.id === session.you };
  return session.may("take_controls") && button(label, () => send({ type: "take_controls" }), props);
}

/** Offers a spectator the next free seat, and a player a rest while others wait. @param {State} state */
export function seatButton({ t, room, session, send }) {
  const watcher = room.spectators.find(({ id }) => id === session.you);
  if (!session.may("sit")) return null;
  if (session.role === "player" && isCrowded(room))
    return button(t("menu.sitOut"), () => send({ type: "sit", seated: false }));
  if (!watcher || session.onlyHosts) return null;
  return button(t(watcher.queued ? "menu.unqueue" : "menu.sit"), () =>
    send({ type: "sit", seated: !watcher.queued }),
  );
}
