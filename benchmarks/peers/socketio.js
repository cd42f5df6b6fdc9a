// Socket.IO: a room for each table, and a broadcast to it.

import { createServer } from "node:http";
import { Server } from "socket.io";
import { Caper, newView, PLAIN } from "./caper.js";
import { PING_MS, watch } from "./heartbeat.js";

const rooms = new Map();
const http = createServer();
const io = new Server(http, { pingInterval: PING_MS });

// Its guide to performance advises dropping the first request, for memory.
io.engine.on("connection", (connection) => {
  connection.request = null;
});

function newRoom(name) {
  const [view, sockets] = [newView(), []];
  const tell = (message, but) => (sockets[but] ?? io).to(name).emit(message.type, message);
  return { sockets, game: new Caper(view, { ...PLAIN, tell, show: () => tell(view) }) };
}

io.on("connection", (socket) => {
  const { room } = socket.handshake.auth;
  if (!rooms.has(room)) rooms.set(room, newRoom(room));
  const { game, sockets } = rooms.get(room);
  const send = (message) => socket.emit(message.type, message);
  const { hear, forget } = watch(game, sockets.push(socket) - 1, send, () => socket.disconnect(true));
  socket.join(room);
  socket.on("disconnect", forget).onAny((_, message) => hear(message));
});

http.listen(Number(process.argv[2]), "127.0.0.1");
