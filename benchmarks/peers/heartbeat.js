// Buzzroom's heartbeat: a client that has been silent for 6 s is asked to speak, and is dropped at 9.5 s.

/** Each library's own ping is slowed to this, which is how often Buzzroom pings to measure a link. */
export const PING_MS = 30_000;
const CHECK_MS = 500;
const ASK_AFTER = 12;
const DROP_AFTER = 19;

const clients = new Set();

setInterval(() => {
  for (const client of clients) {
    client.silent += 1;
    if (client.silent === ASK_AFTER) client.send({ type: "heartbeat" });
    else if (client.silent === DROP_AFTER) client.drop();
  }
}, CHECK_MS);

/** Gives `hear`, which takes each of the client's messages, and `forget`. */
export function watch(game, place, send, drop) {
  const client = { silent: 0, send, drop };
  clients.add(client);
  return {
    hear(message) {
      client.silent = 0;
      if (message.type !== "sync") return game.take(place, message);
      send({ type: "synced", sent_us: message.sent_us, room_us: Math.round(performance.now() * 1000) });
    },
    forget: () => clients.delete(client),
  };
}
