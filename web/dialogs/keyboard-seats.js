// Seats for guests with no phone: each is its own socket, played on three keys of the big screen.

import { Session, savedToken } from "../net/session.js";
import { button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { gameKeys } from "../ui/keys.js";

/** @typedef {import("../state.js").State} State */

// Neighbours on English, Spanish and German keyboards alike, and far from the next seat's.
const KEY_SETS = ["qwe", "iop", "xcv", "bnm", "123", "890"];

/** @param {State} state */
export function resumeKeyboardSeats(state) {
  const { device, keyboardSeats } = state;
  for (const keys of KEY_SETS) {
    if (!keyboardSeats.has(keys) && savedToken(device, state.session.code, keys)) seat(state, keys, null);
  }
}

/** @param {State} state */
export function closeKeyboardSeats({ keyboardSeats }) {
  for (const session of keyboardSeats.values()) session.connection.stop();
  keyboardSeats.clear();
}

/** @param {State} state */
export function openKeyboardSeats(state) {
  const { t, display, keyboardSeats } = state;
  display.openDialog(t("keyboard"), () => {
    const free = KEY_SETS.find((keys) => !keyboardSeats.has(keys));
    /** @param {string} keys */
    const legend = (keys) =>
      state.game?.keyboard?.map(({ label }, index) => h("span", h("kbd", keys[index]), " ", t(label)));
    return [
      h("p", t("keyboard.note")),
      [...keyboardSeats].map(([keys, session]) =>
        h(
          "div.row.keyboard-seat",
          { key: keys },
          h("bdi.row-label", session.names.get(session.you)),
          legend(keys),
          button(t("seats.remove"), () => {
            session.leave();
            keyboardSeats.delete(keys);
            display.redraw();
          }),
        ),
      ),
      free &&
        form(
          ({ name }) => seat(state, free, { name, keyboard: state.session.token }),
          field(t("seats.name"), { key: free, name: "name", required: true, maxlength: 24 }),
          h("div.row.keyboard-seat", legend(free)),
          h("button.button.primary", t("keyboard.add")),
        ),
    ];
  });
}

/** @param {State} state @param {string} keys @param {Partial<Wire.Join> | null} join */
function seat(state, keys, join) {
  const { display, words, device, keyboardSeats } = state;
  if (keyboardSeats.has(keys)) return;
  const session = new Session(device, state.session.code, keys, join, (change) => {
    if (change === "ended") {
      keyboardSeats.delete(keys);
      if (!session.you && session.error) display.notify(words.explain(session.error));
    }
    display.redraw();
  });
  keyboardSeats.set(keys, session);
  session.start();
}

/** @param {State} state @param {KeyboardEvent} event */
export function pressSeatKey(state, event) {
  const pressed = gameKeys(event);
  for (const [keys, session] of state.keyboardSeats) {
    if (session.room?.phase !== "playing") continue;
    const control = state.game?.keyboard?.[[...keys].findIndex((key) => pressed.includes(key))];
    if (control?.move) session.send({ type: control.move, flip: session.race.reveals[0]?.flip });
    if (control?.tap) {
      session.tap(control.tap, state.presses.timeOf(event.timeStamp));
      state.speaker.play("buzz");
    }
  }
}
