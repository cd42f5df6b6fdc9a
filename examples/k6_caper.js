// A k6 load test: each iteration makes a room, plays Caper on three sockets, and deletes the room.
// Usage: k6 run -e URL=http://127.0.0.1:8000 [-e KEY=operator-key] [-e PACE=instant] examples/k6_caper.js

import { check } from "k6";
import { WebSocket } from "k6/experimental/websockets";
import http from "k6/http";
import { Counter, Trend } from "k6/metrics";

const { URL: url, KEY: key, PACE: pace = "party" } = __ENV;
const PLAYERS = 3;
const OPPOSITE = { grab: "guard", guard: "grab" };
const headers = key ? { "Buzzroom-Key": key } : {};

const flipLatency = new Trend("flip_latency", true);
const games = new Counter("games");
const errors = new Counter("errors");

export const options = {
  vus: 10,
  duration: "10m",
  thresholds: { flip_latency: ["p(99)<100"], games: ["count>0"], errors: ["count==0"], checks: ["rate==1"] },
};

/** The button that this seat's card calls for, if it is in a challenge. */
function actionFor({ seats, live }, id) {
  const tops = seats.map((seat) => seat.top).filter(Boolean);
  const mine = live && seats.find((seat) => seat.id === id).top;
  if (!mine || !tops.some(({ kind, colour }) => kind === OPPOSITE[mine.kind] && colour === mine.colour))
    return;
  return tops.filter(({ kind }) => kind === "switcheroo").length % 2 ? OPPOSITE[mine.kind] : mine.kind;
}

function sit({ code, host_token }, isHost, onOver) {
  const socket = new WebSocket(`${url.replace("http", "ws")}/ws/${code}`, null, { headers });
  const seat = { id: "", tapping: -1, asked: null, hasStarted: false, isOver: false };
  const send = (message) => seat.isOver || socket.send(JSON.stringify(message));
  const think = (ms, act) => setTimeout(act, pace === "instant" ? 0 : ms * (0.5 + Math.random()));

  function play(view) {
    const { flip } = view;
    // The game's own pause before a card is no part of the latency.
    if (seat.asked?.flip === flip - 1)
      flipLatency.add(Math.max(Date.now() - seat.asked.ms - view.pause_us / 1000, 0));
    seat.asked = null;
    const action = actionFor(view, seat.id);
    if (view.winners.length) {
      seat.isOver = true;
      socket.close();
    } else if (action) {
      seat.tapping = flip;
      think(500, () => send({ type: "tap", flip, action }));
    } else if (view.turn === seat.id && !view.seats.some(({ id }) => actionFor(view, id))) {
      think(800, () => {
        seat.asked = { flip, ms: Date.now() };
        send({ type: "flip", flip });
      });
    }
  }

  socket.onopen = () => send({ type: "join", host_token: isHost ? host_token : null });
  socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.type === "welcome") seat.id = message.you;
    if (message.type === "room" && isHost && message.players.length === PLAYERS && !seat.hasStarted) {
      seat.hasStarted = true;
      send({ type: "start" });
    }
    if (message.type === "game") play(message);
    if (message.type === "closing" && message.flip !== seat.tapping)
      send({ type: "pass", flip: message.flip });
    if (message.type === "error") errors.add(1, { code: message.code });
  };
  socket.onerror = () => seat.isOver || errors.add(1, { code: "socket" });
  socket.onclose = () => onOver(seat.isOver);
}

export default function () {
  const made = http.post(`${url}/api/rooms`, JSON.stringify({ game: "caper", settings: { pace } }), {
    headers,
  });
  if (!check(made, { "a room is made": ({ status }) => status === 201 })) return;
  const room = made.json();
  const endings = [];
  function onOver(hasEnded) {
    if (endings.push(hasEnded) < PLAYERS) return;
    if (check(endings, { "the game ends": (all) => all.every(Boolean) })) games.add(1);
    const deleted = http.del(`${url}/api/rooms/${room.code}`, null, {
      headers: { ...headers, Authorization: `Bearer ${room.host_token}` },
      tags: { name: "delete room" },
    });
    check(deleted, { "the room is deleted": ({ status }) => status === 204 });
  }
  for (let place = 0; place < PLAYERS; place++) sit(room, place === 0, onOver);
}
