// What the room asks of this guest. A prompt waits in the bar, and opens by itself only while nothing is live.

import { button } from "./controls.js";
import { h } from "./dom.js";
import { nameOf } from "./player.js";

/**
 * @typedef {import("../state.js").State} State
 * @typedef {{key: string, title: string, note: string, yes: [string, Outgoing], no: [string, Outgoing?]}} Prompt
 */

/** @param {State} state @returns {Prompt[]} */
function promptsOf({ t, room, session, declined }) {
  const guests = [...room.players, ...room.spectators];
  /** @param {string} key @param {string} id @param {string} name @param {Outgoing} yes @param {Outgoing} [no] */
  const prompt = (key, id, name, yes, no) =>
    /** @type {Prompt} */ ({
      key: `${key} ${id}`,
      title: t(key, { name }),
      note: t(`${key}.note`, { name }),
      yes: [t(`${key}.yes`), yes],
      no: [t(`${key}.no`), no],
    });
  const { ask } = room;
  const prompts = [];
  if (session.expiresAtMs !== null)
    prompts.push(prompt("expiring", `${session.expiresAtMs}`, "", { type: "keep_open" }));
  if (ask && session.may("vouch")) {
    const vouch = { type: "vouch", id: ask.id };
    prompts.push(prompt(`ask.${ask.kind}`, ask.id, ask.name, vouch, { ...vouch, yes: false }));
  }
  for (const { id, claims } of guests) {
    if (!claims) continue;
    const name = nameOf(t, session, claims);
    if (session.may("give_seat"))
      prompts.push(prompt("seats.claim", id, name, { type: "give_seat", seat: claims, to: id, same: true }));
    else if (id === session.you && [room.owner, room.host].includes(claims) && !ask && session.may("reclaim"))
      prompts.push(prompt("reclaim", id, name, { type: "reclaim" }));
  }
  return prompts.filter(({ key }) => !declined.has(key));
}

/** Whether a dialog could hide something that this guest must see or press in time. @param {State} state */
function isLive({ room, session, info }) {
  if (room.phase !== "playing" || room.paused || !info.races) return false;
  // A quiz stands still while its host is away, and between its questions.
  return room.host_plays !== false || (!session.may("reclaim") && !!session.view?.live);
}

/** @param {State} state @param {Prompt} prompt */
function open(state, { key, title, note, yes, no }) {
  const { display, send, declined, prompted } = state;
  prompted.add(key);
  /** @param {Outgoing} [message] */
  function answer(message) {
    if (message) send(message);
    else declined.add(key);
    display.closeDialog();
  }
  display.openDialog(title, () => {
    // Others may have settled it meanwhile.
    if (!promptsOf(state).some((each) => each.key === key)) queueMicrotask(() => display.closeDialog());
    return [
      h("p", note),
      button(yes[0], () => answer(yes[1]), { class: "primary" }),
      button(no[0], () => answer(no[1])),
    ];
  });
}

/** The bar's button for the oldest prompt, which stays until that is answered. @param {State} state */
export function promptButton(state) {
  const prompts = promptsOf(state);
  const fresh = prompts.find(({ key }) => !state.prompted.has(key));
  if (fresh && !state.display.dialog && !isLive(state)) open(state, fresh);
  for (const key of state.prompted) if (!prompts.some((each) => each.key === key)) state.prompted.delete(key);
  return (
    prompts[0] &&
    button(prompts[0].title, () => open(state, prompts[0]), { class: "hot prompt", key: "prompt" })
  );
}

/** What this guest should know of their place, chosen from the state. @param {State} state */
export function standingNote({ t, room, session }) {
  const { ask, host } = room;
  const { claims } = session.me ?? {};
  if (ask?.id === session.you) return t(`ask.${ask.kind}.waiting`, { yes: ask.yes, needs: ask.needs });
  if (claims && claims !== room.owner && claims !== host)
    return t("seats.claim.asked", { name: nameOf(t, session, claims) });
  if (room.standing_in && session.isHost) return t("standIn");
  const isHostAway = room.spectators.some(({ id, connected }) => id === host && !connected);
  return isHostAway && room.host_plays === false
    ? t("hostAway", { name: nameOf(t, session, host ?? "") })
    : "";
}
