// Colyseus: a Room with a Schema state, which it sends as patches at its default rate.

import { Room, Server } from "@colyseus/core";
import { schema, t } from "@colyseus/schema";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { FIELDS, flip, newSeat, SEATS } from "./table.js";

const Card = schema({ kind: t.string(), colour: t.string() }, "Card");
const Seat = schema({ id: t.string(), deck: t.uint8(), pile: t.uint8(), top: Card }, "Seat");
const Table = schema(
  {
    ...Object.fromEntries(Object.entries(FIELDS).map(([name, value]) => [name, t[typeof value]()])),
    winners: t.array("string"),
    hint: t.array("string"),
    seats: t.array(Seat),
  },
  "Table",
);

class TableRoom extends Room {
  maxClients = SEATS;
  state = new Table(FIELDS);

  onCreate() {
    this.onMessage("flip", (client, message) => {
      flip(this.state, client.userData.place, message.flip, (card) => new Card(card));
    });
  }

  onJoin(client) {
    client.userData = { place: this.state.seats.length };
    this.state.seats.push(new Seat(newSeat(client.userData.place)));
  }
}

const server = new Server({ transport: new WebSocketTransport(), greet: false });
server.define("table", TableRoom);
await server.listen(Number(process.argv[2]), "127.0.0.1");
