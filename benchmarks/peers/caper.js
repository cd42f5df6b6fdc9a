// The game that every Node peer serves: Caper with its pauses, races, passes, verdicts and photo finish.
// It changes `view` in place, so that the view can be a plain object or a Colyseus schema.

import { between, CARDS, challenge, SEATS, shuffled } from "./rules.js";

const REVEAL_GAP_MS = 900;
const REST_MS = { won: 2000, foul: 3500, void: 2000 };
const IDLE_MS = 8000;
const FALSE_START_US = 100_000;
const ALLOWANCE_US = 150_000;
const PASSES_WITHIN_MS = 400;
const PHOTO_MS = 1000;

export const FIELDS = {
  game: "caper",
  seq: 0,
  flip: 0,
  turn: "p1",
  live: false,
  flipped: "",
  redealt: false,
  rest_ms: 0,
  idle_flip_ms: 0,
  pause_us: 0,
};
export const newSeats = () =>
  Array.from({ length: SEATS }, (_, place) => ({ id: `p${place + 1}`, deck: 0, pile: 0, top: undefined }));
export const newView = () => ({ type: "game", ...FIELDS, winners: [], hint: [], seats: newSeats() });

/** What a library need not replace. */
export const PLAIN = {
  after(ms, act) {
    const timer = setTimeout(act, ms);
    return { clear: () => clearTimeout(timer) };
  },
  card: (card) => card,
  verdict: (verdict) => verdict,
};

export class Caper {
  /** `room` has PLAIN's functions, `show()` for the view, and `tell(message, but)` for all but one place. */
  constructor(view, room) {
    Object.assign(this, { view, room, hands: [], turn: 0, race: null, timer: null, isOver: true });
  }

  take(place, message) {
    if (message.type === "start" && place === 0 && this.isOver) this.start();
    if (this.isOver || message.flip !== this.view.flip) return;
    if (message.type === "flip" && place === this.turn && !this.isDue) this.schedule(between(60, 260));
    else if (message.type === "tap") this.tap(place, message);
    else if (message.type === "pass") this.answer(place);
  }

  start() {
    const cards = shuffled(CARDS);
    this.hands = newSeats().map(({ id }, place) => ({
      id,
      deck: cards.filter((_, index) => index % SEATS === place),
      pile: [],
    }));
    Object.assign(this, { isOver: false, turn: 0, race: null });
    this.view.winners.splice(0);
    this.view.flip = 0;
    this.settle(false, REVEAL_GAP_MS);
  }

  schedule(pauseMs) {
    const waitMs = Math.max(this.earliestMs - performance.now(), 0) + pauseMs;
    this.isDue = true;
    this.wait(waitMs, () => this.reveal(waitMs));
  }

  reveal(pauseMs) {
    const hand = this.hands[this.turn];
    if (!hand.deck.length) return this.redeal();
    hand.pile.push(hand.deck.shift());
    this.turnTo(this.turn + 1);
    Object.assign(this.view, { flipped: hand.id, pause_us: Math.round(pauseMs * 1000), redealt: false });
    this.view.flip += 1;
    this.view.last_verdict = undefined;
    this.race = { shownMs: performance.now(), taps: [], answered: new Set(), decidedMs: null };
    this.settle(true, REVEAL_GAP_MS);
  }

  redeal() {
    const pool = shuffled(this.hands.flatMap(({ pile }) => pile));
    for (const hand of this.hands) [hand.deck, hand.pile] = [pool.splice(0, hand.pile.length), []];
    this.view.redealt = true;
    this.race = null;
    this.turnTo(this.turn);
    this.settle(false, REST_MS.void);
  }

  tap(place, { action, reaction_us }) {
    const { race } = this;
    const nowMs = performance.now();
    const { id } = this.hands[place];
    if (!race || race.taps.some((tap) => tap.id === id) || nowMs > (race.decidedMs ?? nowMs) + PHOTO_MS)
      return;
    const arrived_us = Math.round((nowMs - race.shownMs) * 1000);
    const claim_us = Number.isFinite(reaction_us) ? reaction_us : arrived_us;
    const score_us = Math.min(Math.max(claim_us, arrived_us - ALLOWANCE_US), arrived_us);
    const { flip } = this.view;
    const evidence = { arrived_us, claim_us, least_rtt_us: 0, allowance_us: ALLOWANCE_US, handicap_us: 0 };
    const marks = { clamped: score_us !== claim_us, false_start: score_us < FALSE_START_US };
    race.taps.push({ id, action, flip, ...evidence, score_us, ...marks });
    race.taps.sort((a, b) => a.score_us - b.score_us);
    if (race.decidedMs)
      return this.room.tell({ type: "photo", flip, taps: race.taps, margin_us: margin(race) });
    if (race.taps.length === 1) {
      this.isDue = true;
      this.room.tell({ type: "closing", flip, beat_us: score_us, beat_at_us: null }, place);
      this.wait(PASSES_WITHIN_MS, () => this.decide());
    }
    this.answer(place);
  }

  answer(place) {
    const { race } = this;
    if (race?.taps.length && !race.decidedMs && race.answered.add(place).size === SEATS) this.decide();
  }

  decide() {
    const { race, hands, view } = this;
    const [best] = race.taps;
    const table = this.seats();
    const contestants = challenge(table) ?? {};
    const place = best ? hands.findIndex(({ id }) => id === best.id) : this.turn;
    const outcome = !best
      ? "void"
      : !best.false_start && contestants[best.id] === best.action
        ? "won"
        : "foul";
    const involved = hands.filter(({ id }) => id in contestants);
    const side = involved.filter(({ id }) => contestants[id] === best?.action);
    const losers = involved.filter((hand) => !side.includes(hand));
    const whole = (hand) => [hand, hand.pile.length];
    const shares = side.map((hand) => [hand, Math.floor(hand.pile.length / losers.length)]);
    const transfers =
      outcome === "foul"
        ? takeCards(hands[place], hands.map(whole))
        : losers.flatMap((loser) => takeCards(loser, [...shares, whole(loser)]));
    race.decidedMs = performance.now();
    this.turnTo(place);
    const reason = outcome === "foul" ? "wrong_action" : null;
    const facts = { flip: view.flip, outcome, reason, by: best?.id, action: best?.action };
    const verdict = { ...facts, table, contestants, transfers };
    const timing = { taps: race.taps, margin_us: margin(race), overturned: false };
    this.room.tell({ type: "verdict", game: "caper", ...verdict, ...timing });
    view.last_verdict = this.room.verdict(verdict);
    for (const { id, deck } of outcome === "foul" ? hands : side) if (!deck.length) view.winners.push(id);
    this.isOver = view.winners.length > 0;
    this.settle(false, REST_MS[outcome]);
  }

  /** Shows the table, and sets its timer. */
  settle(live, gapMs) {
    const { view, hands } = this;
    const seats = this.seats();
    seats.forEach(({ deck, pile, top }, place) => {
      const seat = view.seats[place];
      if (seat.pile !== pile) seat.top = top && this.room.card(top);
      Object.assign(seat, { deck, pile });
    });
    const idleMs = IDLE_MS + (live ? 0 : gapMs);
    Object.assign(view, { live, turn: hands[this.turn].id, rest_ms: live ? 0 : gapMs, idle_flip_ms: idleMs });
    view.seq += 1;
    this.earliestMs = performance.now() + gapMs;
    this.isDue = !!challenge(seats);
    if (this.isOver) this.timer?.clear();
    else if (this.isDue) this.wait(IDLE_MS, () => this.decide());
    else if (!hands[this.turn].deck.length) this.schedule(between(300, 3000));
    else this.wait(idleMs, () => this.reveal(0));
    this.room.show();
  }

  seats() {
    return this.hands.map(({ id, deck, pile }) => ({
      id,
      deck: deck.length,
      pile: pile.length,
      top: pile.at(-1),
    }));
  }

  turnTo(place) {
    for (let step = 0; step <= SEATS; step++) {
      this.turn = (place + step) % SEATS;
      if (this.hands[this.turn].deck.length) return;
    }
  }

  wait(ms, act) {
    this.timer?.clear();
    this.timer = this.room.after(ms, act);
  }
}

const margin = ({ taps }) => (taps.length > 1 ? taps[1].score_us - taps[0].score_us : null);

function takeCards(taker, shares) {
  taker.deck.push(...shuffled(shares.flatMap(([hand, count]) => hand.pile.splice(0, count))));
  return shares
    .filter(([, cards]) => cards)
    .map(([{ id }, cards]) => ({ source: id, target: taker.id, cards }));
}
