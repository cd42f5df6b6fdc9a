// The floor: a bare `ws` server that encodes each message once and sends it to the room.

import { WebSocketServer } from "ws";
import { Caper, newView, PLAIN } from "./caper.js";
import { PING_MS, watch } from "./heartbeat.js";

const rooms = new Map();
const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2]) });

function newRoom() {
  const [view, sockets] = [newView(), []];
  function tell(message, but) {
    const text = JSON.stringify(message);
    sockets.forEach((socket, place) => place === but || socket.send(text));
  }
  return { sockets, game: new Caper(view, { ...PLAIN, tell, show: () => tell(view) }) };
}

server.on("connection", (socket, request) => {
  if (!rooms.has(request.url)) rooms.set(request.url, newRoom());
  const { game, sockets } = rooms.get(request.url);
  const send = (message) => socket.send(JSON.stringify(message));
  const { hear, forget } = watch(game, sockets.push(socket) - 1, send, () => socket.terminate());
  socket.on("error", console.error).on("close", forget);
  socket.on("message", (data) => hear(JSON.parse(data)));
});

setInterval(() => {
  for (const socket of server.clients) socket.ping();
}, PING_MS);
