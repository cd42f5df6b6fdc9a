// Each server's own client library. A joiner takes a seat, passes on every message, and gives back `send`.

import { once } from "node:events";
import WebSocket from "ws";

async function openSocket(url, hear) {
  const socket = new WebSocket(url, { perMessageDeflate: false });
  socket.on("message", (data) => hear(JSON.parse(data))).on("close", () => hear({ type: "error" }));
  await once(socket, "open");
  return (message) => socket.send(JSON.stringify(message));
}

export const joiners = {
  async buzzroom(address, room, place, hear) {
    const made = () => fetch(`http://${address}/api/rooms`, { method: "POST", body: '{"game":"caper"}' });
    if (!place) Object.assign(room, await (await made()).json());
    let welcomed;
    const send = await openSocket(`ws://${address}/ws/${room.code}`, (message) =>
      message.type === "welcome" ? welcomed() : hear(message),
    );
    send({ type: "join", heartbeat: true, host_token: place ? null : room.host_token });
    await new Promise((resolve) => {
      welcomed = resolve;
    });
    return send;
  },

  ws: (address, room, _place, hear) => openSocket(`ws://${address}/${room.name}`, hear),

  async socketio(address, room, _place, hear) {
    const { io } = await import("socket.io-client");
    const options = { transports: ["websocket"], forceNew: true, auth: { room: room.name } };
    const socket = io(`http://${address}`, options).onAny((_, message) => hear(message));
    await once(
      socket.on("disconnect", () => hear({ type: "error" })),
      "connect",
    );
    return (message) => socket.emit(message.type, message);
  },

  async colyseus(address, room, place, hear) {
    const { Client } = await import("@colyseus/sdk");
    const client = new Client(`http://${address}`);
    const seat = await (place ? client.joinById(room.id) : client.create("table"));
    room.id = seat.roomId;
    seat.onStateChange((table) => table.seq && hear({ type: "game", ...table.toJSON() }));
    seat.onMessage("*", (_, message) => hear(message));
    seat.onLeave(() => hear({ type: "error" }));
    return (message) => seat.send(message.type, message);
  },
};
