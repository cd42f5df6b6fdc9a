// Puts a view together again from `brief` messages, each of which says only what has changed.

/** @typedef {Record<string, any>} Fields */

export class BriefView {
  constructor() {
    /** @type {Fields} */
    this.fields = {};
    /** What the lists that were cut short say of this guest. @type {Fields} */
    this.own = {};
  }

  /** @param {Partial<Wire.BriefView>} change */
  update({ afresh, set, unset = [], own }) {
    this.fields = { ...(afresh ? {} : this.fields), ...set };
    for (const field of unset) delete this.fields[field];
    this.own = own ?? (afresh ? {} : this.own);
    return this;
  }

  /** The room, with this guest's own entries back in its lists. @param {string} you */
  asRoom(you) {
    const { own } = this;
    const room = /** @type {Wire.RoomView} */ (this.fields);
    if (!room.crowd) return room;
    /** @template {{id: string}} T @param {T[]} entries @param {T} [mine] */
    const including = (entries, mine) =>
      mine && !entries.some(({ id }) => id === you) ? [...entries, mine] : entries;
    return {
      ...room,
      players: including(room.players, own.player),
      spectators: including(room.spectators, own.spectator),
      standings: including(room.standings, own.standing),
      up_next: own.up_next ? [...room.up_next, you] : room.up_next,
      may: { ...room.may, [you]: own.may ?? [] },
      names: { ...room.names, ...own.names },
      lesson: room.lesson && { ...room.lesson, ready: own.ready ? [you] : [] },
      result: room.result && { ...room.result, players: including(room.result.players, own.row) },
    };
  }
}
