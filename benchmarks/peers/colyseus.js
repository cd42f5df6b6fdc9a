// Colyseus: a Room with a Schema state, which it sends as patches at its default rate, and its own clock.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Caper, FIELDS, newSeats } from "./caper.js";
import { PING_MS, watch } from "./heartbeat.js";
import { SEATS } from "./rules.js";

const Card = schema({ kind: t.string(), colour: t.string() }, "Card");
const Seat = schema(
  { id: t.string(), deck: t.uint8(), pile: t.uint8(), top: t.ref(Card).optional() },
  "Seat",
);
const Table = schema(
  {
    ...Object.fromEntries(Object.entries(FIELDS).map(([name, value]) => [name, t[typeof value]()])),
    winners: t.array("string"),
    hint: t.array("string"),
    seats: t.array(Seat),
    last_verdict: t.string(),
  },
  "Table",
);

class TableRoom extends Room {
  maxClients = SEATS;
  state = new Table(FIELDS);

  onCreate() {
    this.state.seats.push(...newSeats().map((seat) => new Seat(seat)));
    this.game = new Caper(this.state, {
      after: (ms, act) => this.clock.setTimeout(act, ms),
      card: (card) => new Card(card),
      verdict: JSON.stringify,
      show() {},
      tell: (message, but) => this.broadcast(message.type, message, { except: this.clients[but] }),
    });
    for (const type of ["start", "flip", "tap", "pass", "sync"])
      this.onMessage(type, (client, message) => client.userData.hear(message));
  }

  onJoin(client) {
    const send = (message) => client.send(message.type, message);
    client.userData = watch(this.game, this.clients.length - 1, send, () => client.leave());
  }

  onLeave(client) {
    client.userData.forget();
  }
}

const server = new Server({ transport: new WebSocketTransport({ pingInterval: PING_MS }), greet: false });
server.define("table", TableRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
