// The addresses that are kept out.

import { AS_TYPED, button, field, form } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { confirm } from "./parts.js";

/** @typedef {import("./state.js").ConsoleState} ConsoleState */

/** @param {ConsoleState} state */
export const bansPanel = (state) =>
  h(
    "section.panel.stack.bans",
    h("h2", "Bans"),
    form(
      ({ address }) => askToBan(state, address.trim()),
      h(
        "div.row",
        field("Address", {
          key: state.bans.length,
          name: "address",
          required: true,
          maxlength: 64,
          ...AS_TYPED,
        }),
        h("button.button", "Ban"),
      ),
    ),
    h(
      "ul.stack",
      state.bans.map((address) => {
        const lift = () => state.act(`${address} may come back.`, "DELETE", `bans/${address}`);
        const unban = button("Unban", lift, { "aria-label": `Unban ${address}` });
        return h("li.row", { key: address }, h("span.row-label", address), unban);
      }),
    ),
  );

/** @param {ConsoleState} state @param {string} address */
export function askToBan(state, address) {
  const consequence = "Everyone at this address is sent out of every room. A home or a school shares one.";
  confirm(state, "Ban", address, h("p", consequence), () =>
    state.act(`${address} is banned.`, "POST", "bans", { address }),
  );
}
