// Socket.IO: a room for each table, and a broadcast to it.

import { createServer } from "node:http";
import { Server } from "socket.io";
import { flip, newTable } from "./table.js";

const tables = new Map();
const http = createServer();
const io = new Server(http);

io.on("connection", (socket) => {
  const { room, place } = socket.handshake.auth;
  if (!tables.has(room)) tables.set(room, newTable());
  const table = tables.get(room);
  socket.join(room);
  socket.on("flip", (message) => {
    if (flip(table, place, message.flip)) io.to(room).emit("game", table);
  });
});

http.listen(Number(process.argv[2]), "127.0.0.1");
