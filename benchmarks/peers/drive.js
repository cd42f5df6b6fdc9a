// Drives a peer on the loopback through its own client library, at a fixed rate of flips.
// Prints one line as the measured window opens, and one of JSON as it closes.

import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import WebSocket from "ws";
import { SEATS } from "./table.js";

const [library, ...figures] = process.argv.slice(2);
const [port, rooms, rate, warmUpSeconds, seconds] = figures.map(Number);
const address = `127.0.0.1:${port}`;
const OPENING_AT_ONCE = 10;

// Each takes a seat, reports every flip that it sees, and gives back the way to send one.
const joiners = {
  async ws(room, _place, see) {
    const socket = new WebSocket(`ws://${address}/${room.name}`, { perMessageDeflate: false });
    socket.on("message", (data) => see(JSON.parse(data).flip));
    await once(socket, "open");
    return (flip) => socket.send(JSON.stringify({ type: "flip", flip }));
  },
  async socketio(room, place, see) {
    const { io } = await import("socket.io-client");
    const options = { transports: ["websocket"], forceNew: true, auth: { room: room.name, place } };
    const socket = io(`http://${address}`, options).on("game", (table) => see(table.flip));
    await once(socket, "connect");
    return (flip) => socket.emit("flip", { flip });
  },
  async colyseus(room, place, see) {
    const { Client } = await import("@colyseus/sdk");
    const client = new Client(`http://${address}`);
    const seat = await (place ? client.joinById(room.id) : client.create("table"));
    room.id = seat.roomId;
    seat.onStateChange((table) => see(table.flip));
    return (flip) => seat.send("flip", { flip });
  },
};

let latencies = [];

async function open(name) {
  const room = { name, senders: [], seen: Array(SEATS).fill(0), done: 0, due: [] };
  for (let place = 0; place < SEATS; place++) {
    room.senders.push(await joiners[library](room, place, (flip) => see(room, place, flip)));
  }
  return room;
}

const send = (room) => room.senders[room.done % SEATS](room.done);

function see(room, place, flip) {
  room.seen[place] = flip;
  if (!(Math.min(...room.seen) > room.done)) return;
  room.done += 1;
  latencies.push(performance.now() - room.due.shift());
  if (room.due.length) send(room);
}

const tables = [];
while (tables.length < rooms) {
  const length = Math.min(OPENING_AT_ONCE, rooms - tables.length);
  tables.push(...(await Promise.all(Array.from({ length }, (_, index) => open(`r${tables.length + index}`)))));
}

// Flips fall due at random, as independent tables' do. One that must wait for the last is timed from then.
let nextMs = performance.now();
let turn = 0;
setInterval(() => {
  for (const now = performance.now(); nextMs <= now; nextMs -= (Math.log(1 - Math.random()) * 1000) / rate) {
    const room = tables[turn++ % rooms];
    if (room.due.push(now) === 1) send(room);
  }
}, 1);

await sleep(warmUpSeconds * 1000);
latencies = [];
const [firstTurn, cpu] = [turn, process.cpuUsage()];
console.log("measuring");
await sleep(seconds * 1000);
const { user, system } = process.cpuUsage(cpu);
latencies.sort((a, b) => a - b);
const at = (share) => latencies[Math.floor(latencies.length * share)] ?? null;
console.log(
  JSON.stringify({
    due: turn - firstTurn,
    actions: latencies.length,
    p50_ms: at(0.5),
    p99_ms: at(0.99),
    generator_cpu: (user + system) / 1e6 / seconds,
  }),
);
// The sockets stay open until the server's memory has been read.
process.stdin.on("end", () => process.exit()).resume();
