// Seats for guests with no phone: each is its own socket, played on the big screen's keys or a gamepad.

import { Session, savedToken } from "../net/session.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameKeys } from "../ui/keys.js";
import { KEY_SETS, legend, padJob, padName, slotFor } from "../ui/seat-buttons.js";

/** @typedef {import("../state.js").State} State */

/** @param {State} state */
const padsKey = ({ session }) => `pads:${session.code}`;

/** @param {State} state */
export function resumeKeyboardSeats(state) {
  const { device, keyboardSeats } = state;
  for (const slot of [...KEY_SETS, ...(device.storage.get(padsKey(state))?.split(" ") ?? [])]) {
    if (!keyboardSeats.has(slot) && savedToken(device, state.session.code, slot)) seat(state, slot, null);
  }
}

/** @param {State} state */
export function closeKeyboardSeats({ keyboardSeats }) {
  for (const session of keyboardSeats.values()) session.connection.stop();
  keyboardSeats.clear();
}

/** @param {State} state */
export function openKeyboardSeats(state) {
  const { t, display, device, keyboardSeats } = state;
  /** @param {string} slot */
  const buttons = (slot) => [
    padName(t, slot) && h("b", padName(t, slot)),
    legend(t, slot, state.game?.keyboard).map(({ key, job }) => h("span", h("kbd", key), " ", job)),
  ];
  /** @param {string} slot @param {string} name */
  function add(slot, name) {
    seat(state, slot, { name, keyboard: state.session.token });
    const pads = [...keyboardSeats.keys()].filter((each) => !KEY_SETS.includes(each));
    device.storage.set(padsKey(state), pads.join(" ") || null);
    state.offeredPad = null;
  }
  state.offeredPad = null;
  display.openDialog(t("keyboard"), () => {
    const free = state.offeredPad ?? KEY_SETS.find((keys) => !keyboardSeats.has(keys));
    return [
      h("p", t("keyboard.note")),
      [...keyboardSeats].map(([slot, session]) =>
        h(
          "div.row.keyboard-seat",
          { key: slot },
          h("bdi.row-label", session.names.get(session.you)),
          buttons(slot),
          button(t("seats.remove"), () => {
            session.leave();
            keyboardSeats.delete(slot);
            display.redraw();
          }),
        ),
      ),
      free &&
        form(
          ({ name }) => add(free, name),
          field(t("seats.name"), { key: keyboardSeats.size, name: "name", required: true, maxlength: 24 }),
          h("div.row.keyboard-seat", { role: "status" }, buttons(free)),
          h("button.button.primary", t(state.offeredPad ? "keyboard.addPad" : "keyboard.add")),
        ),
      h("p.soft", t("keyboard.pads")),
    ];
  });
}

/** @param {State} state @param {string} slot @param {Partial<Wire.Join> | null} join */
function seat(state, slot, join) {
  const { display, words, device, keyboardSeats } = state;
  if (keyboardSeats.has(slot)) return;
  const session = new Session(device, state.session.code, slot, join, (change) => {
    if (change === "ended") {
      keyboardSeats.delete(slot);
      if (!session.you && session.error) display.notify(words.explain(session.error));
    }
    display.redraw();
  });
  // On one estimate of the room's clock, presses with one time stamp are a dead heat and go by lot.
  session.race.clock = state.session.connection.clock;
  keyboardSeats.set(slot, session);
  session.start();
}

/** @param {State} state @param {KeyboardEvent} event */
export function pressSeatKey(state, event) {
  const pressed = gameKeys(event);
  for (const [slot, session] of state.keyboardSeats) {
    const job = KEY_SETS.includes(slot) ? [...slot].findIndex((key) => pressed.includes(key)) : -1;
    if (job >= 0) doJob(state, session, job, state.presses.timeOf(event.timeStamp));
  }
}

/** A button that is no seat's is offered to the next one. @param {State} state
 * @param {import("../device/gamepads.js").PadPress} press */
export function pressPad(state, press) {
  if (!state.joined?.room || state.session.role !== "screen") return;
  const jobs = state.game?.keyboard?.length ?? 0;
  const slot = [...state.keyboardSeats.keys()].find((each) => padJob(each, press, jobs) >= 0);
  const session = slot && state.keyboardSeats.get(slot);
  if (session) doJob(state, session, padJob(slot, press, jobs), press.atMs);
  else if (state.room.phase !== "playing" && !state.keyboardSeats.has(slotFor(press))) {
    state.offeredPad = slotFor(press);
    state.display.redraw();
  }
}

/** @param {State} state @param {Session} session @param {number} job @param {number} atMs */
function doJob({ game, speaker, practice }, session, job, atMs) {
  // Keys reach a practice race as its buzzers' own.
  const tried = practice?.seat === session && !KEY_SETS.includes(session.slot) && game?.keyboard?.[job]?.tap;
  if (tried) practice?.press(tried, atMs);
  const control = session.room?.phase === "playing" && session.role === "player" && game?.keyboard?.[job];
  if (!control) return;
  if (control.move) session.send({ type: control.move, flip: session.race.reveals[0]?.flip });
  if (control.tap) {
    session.tap(control.tap, atMs);
    speaker.play("buzz");
  }
}
