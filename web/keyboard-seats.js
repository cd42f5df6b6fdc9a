// Seats for guests with no phone: each is its own socket, played on three keys of the big screen.

import { button, field, form } from "./controls.js";
import { h } from "./dom.js";
import { explain, t } from "./i18n.js";
import { notify, openDialog, redraw } from "./page.js";
import { Session, savedToken } from "./session.js";
import { isGameKey } from "./shortcuts.js";
import { play } from "./sound.js";

/** @typedef {import("./room.js").Party} Party */

// Neighbours on English, Spanish and German keyboards alike, and far from the next seat's.
const KEY_SETS = ["qwe", "iop", "xcv", "bnm", "123", "890"];

/** By key set. @type {Map<string, Session>} */
const seats = new Map();

/** @param {string} id */
export const keysOf = (id) => [...([...seats].find(([, seat]) => seat.you === id)?.[0] ?? "")];

/** @param {Party} party */
export function resumeKeyboardSeats(party) {
  for (const keys of KEY_SETS) {
    if (!seats.has(keys) && savedToken(party.session.code, keys)) seat(party, keys, null);
  }
}

export function closeKeyboardSeats() {
  for (const session of seats.values()) session.connection.close();
  seats.clear();
}

/** @param {Party} party */
export function openKeyboardSeats(party) {
  openDialog(t("keyboard"), () => {
    const free = KEY_SETS.find((keys) => !seats.has(keys));
    /** @param {string} keys */
    const legend = (keys) =>
      party.game?.keyboard?.map(({ label }, index) => h("span", h("kbd", keys[index]), " ", t(label)));
    return [
      h("p", t("keyboard.note")),
      [...seats].map(([keys, session]) =>
        h(
          "div.row.keyboard-seat",
          { key: keys },
          h("bdi.row-label", session.names.get(session.you)),
          legend(keys),
          button(t("seats.remove"), () => {
            session.leave();
            seats.delete(keys);
            redraw();
          }),
        ),
      ),
      free &&
        form(
          ({ name }) => seat(party, free, { name, keyboard: party.session.token }),
          field(t("seats.name"), { key: free, name: "name", required: true, maxlength: 24 }),
          h("div.row.keyboard-seat", legend(free)),
          h("button.button.primary", t("keyboard.add")),
        ),
    ];
  });
}

/** @param {Party} party @param {string} keys @param {Partial<Wire.Join> | null} join */
function seat(party, keys, join) {
  if (seats.has(keys)) return;
  const session = new Session(party.session.code, keys, join, (change) => {
    if (change === "ended") {
      seats.delete(keys);
      if (!session.you && session.error) notify(explain(session.error));
    }
    redraw();
  });
  seats.set(keys, session);
  /** @param {KeyboardEvent} event */
  function press(event) {
    if (!isGameKey(event) || session.room?.phase !== "playing") return;
    const control = party.game?.keyboard?.[keys.indexOf(event.key.toLowerCase())];
    if (control?.move) session.send({ type: control.move, flip: session.race.reveals[0]?.flip });
    if (control?.tap) {
      session.tap(control.tap, event.timeStamp);
      play("buzz");
    }
  }
  addEventListener("keydown", press, { signal: session.connection.listening.signal });
}
