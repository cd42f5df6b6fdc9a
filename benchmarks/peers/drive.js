// Plays Caper against one server on the loopback, with the same players whichever server it is.
// Prints one line as the measured window opens, and one of JSON as it closes.

import { setTimeout as sleep } from "node:timers/promises";
import { joiners } from "./clients.js";
import { between, challenge, isSwapped, OPPOSITE, SEATS } from "./rules.js";

const [library, ...figures] = process.argv.slice(2);
const [port, rooms, warmUpSeconds, seconds] = figures.map(Number);
const ROOMS_A_SECOND = 100;
const QUIET_MS = 4000;
const WRONG_BUTTON = 0.06;

let counts = {};
let latencies = [];
let errors = 0;
const count = (name) => {
  counts[name] = (counts[name] ?? 0) + 1;
};

/** As quick and as fallible as Buzzroom's normal bot, and it keeps its link alive as the web client does. */
class Player {
  constructor(room, place) {
    Object.assign(this, { room, place, id: `p${place + 1}`, flip: 0, tapped: null, shownMs: 0 });
    this.quiet = setTimeout(() => this.probe(), QUIET_MS);
  }

  say(message) {
    count(`sent_${message.type}`);
    this.send?.(message);
  }

  probe() {
    this.quiet.refresh();
    this.say({ type: "sync", sent_us: Math.round(performance.now() * 1000) });
  }

  hear(message) {
    this.quiet.refresh();
    count(`heard_${message.type}`);
    if (message.type === "game") this.see(message);
    else if (message.type === "heartbeat") this.probe();
    else if (message.type === "closing") this.passInTime(message);
    else if (message.type === "verdict" && !this.place) count(`outcome_${message.outcome}`);
    else if (message.type === "error") errors += 1;
  }

  see({ flip, live, seats, turn, winners, pause_us }) {
    const { room } = this;
    if (live && flip === this.flip) return;
    clearTimeout(this.flipping);
    const contestants = live && challenge(seats);
    if (live) {
      Object.assign(this, { shownMs: performance.now(), tapped: null });
      if (room.asked?.flip === flip - 1 && ++room.asked.seen === SEATS)
        latencies.push(this.shownMs - room.asked.ms - pause_us / 1000);
      if (!this.place) count("flips");
    }
    this.flip = flip;
    if (winners.length) {
      if (!this.place) setTimeout(() => this.say({ type: "start" }), between(3000, 8000));
    } else if (contestants?.[this.id]) this.tapSoon(flip, contestants[this.id], isSwapped(seats));
    else if (!contestants && turn === this.id && seats.some(({ deck }) => deck)) this.flipSoon(flip);
  }

  flipSoon(flip) {
    const ask = () => {
      this.room.asked = { flip, ms: performance.now(), seen: 0 };
      this.say({ type: "flip", flip });
    };
    this.flipping = setTimeout(ask, between(700, 1400));
  }

  tapSoon(flip, right, swapped) {
    const action = Math.random() < WRONG_BUTTON * (swapped ? 2 : 1) ? OPPOSITE[right] : right;
    const tap = () => {
      this.tapped = flip;
      this.say({
        type: "tap",
        flip,
        action,
        reaction_us: Math.round((performance.now() - this.shownMs) * 1000),
      });
    };
    setTimeout(tap, 700 + 800 * Math.random() * Math.random() + (swapped ? 180 : 0));
  }

  passInTime({ flip, beat_us }) {
    const pass = () => this.tapped === flip || this.say({ type: "pass", flip });
    setTimeout(pass, Math.max(this.shownMs + beat_us / 1000 - performance.now(), 0));
  }
}

async function open(number) {
  await sleep((1000 * number) / ROOMS_A_SECOND);
  const room = { name: `r${number}` };
  const players = [];
  for (let place = 0; place < SEATS; place++) {
    const player = new Player(room, place);
    player.send = await joiners[library](`127.0.0.1:${port}`, room, place, (message) => player.hear(message));
    players.push(player);
  }
  return players[0];
}

const hosts = await Promise.all(Array.from({ length: rooms }, (_, number) => open(number)));
// Games start once all are seated, so that they are equally far along however quickly a server lets people in.
for (const host of hosts) setTimeout(() => host.say({ type: "start" }), between(0, 2000));

await sleep(warmUpSeconds * 1000);
[counts, latencies] = [{}, []];
const cpu = process.cpuUsage();
console.log("measuring");
await sleep(seconds * 1000);
const { user, system } = process.cpuUsage(cpu);
latencies.sort((a, b) => a - b);
const at = (share) => latencies[Math.floor(latencies.length * share)] ?? null;
const generator_cpu = (user + system) / 1e6 / seconds;
console.log(JSON.stringify({ counts, errors, p50_ms: at(0.5), p99_ms: at(0.99), generator_cpu }));
// The sockets stay open until the server's memory has been read.
process.stdin.on("end", () => process.exit()).resume();
