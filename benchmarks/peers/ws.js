// The floor: a bare `ws` server that encodes each state once and sends it to the room.

import { WebSocketServer } from "ws";
import { flip, newTable } from "./table.js";

const rooms = new Map();
const server = new WebSocketServer({ host: "127.0.0.1", port: Number(process.argv[2]) });

server.on("connection", (socket, request) => {
  if (!rooms.has(request.url)) rooms.set(request.url, { table: newTable(), sockets: [] });
  const { table, sockets } = rooms.get(request.url);
  const place = sockets.push(socket) - 1;
  socket.on("error", console.error);
  socket.on("message", (data) => {
    if (!flip(table, place, JSON.parse(data).flip)) return;
    const text = JSON.stringify(table);
    for (const each of sockets) each.send(text);
  });
});
