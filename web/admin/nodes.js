// The nodes, and draining one.

import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { badge, confirm, table } from "./parts.js";

/** @typedef {import("./state.js").ConsoleState} ConsoleState */

/** @param {ConsoleState} state @param {import("./api.js").Nodes} cluster */
export const nodesPanel = (state, { nodes, silent }) =>
  h(
    "section.panel.stack.nodes",
    h("h2", "Nodes"),
    silent > 0 && h("p.warning", `Nodes that do not answer: ${silent}`),
    table(
      "Nodes",
      ["Name", "State", "Rooms", "Sockets", "Up for", "Version", ""],
      nodes.map((node) => [
        node.name,
        [
          node.name,
          badge(state.trouble ? "unknown" : node.state),
          node.rooms,
          node.connections,
          duration(node.uptime_s),
          node.version,
          drainButton(state, node),
        ],
      ]),
    ),
  );

/** @param {ConsoleState} state @param {import("./api.js").NodeStatus} node */
function drainButton(state, { name, state: now }) {
  const path = `nodes/${encodeURIComponent(name)}/drain`;
  if (now === "draining") return button("Resume", () => state.act(`${name} is back.`, "DELETE", path));
  const consequence = state.cluster?.cluster
    ? "Its rooms and guests move to the other nodes at once. A race that is open then is void."
    : "It makes no new rooms. Games that are running go on.";
  const drain = () => state.act(`${name} is draining.`, "PUT", path);
  return button("Drain", () => confirm(state, "Drain", name, h("p", consequence), drain));
}

/** @param {number} seconds */
function duration(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 48) return `${Math.floor(hours / 24)} days`;
  return hours ? `${hours} h ${minutes % 60} min` : `${minutes} min`;
}
