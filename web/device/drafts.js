// What a player has typed or marked and not yet sent. It outlives a redraw, a lost connection and a reload.

export class Drafts {
  /**
   * @param {import("./storage.js").LocalStore} storage
   * @param {string} place The storage key, which is one for each room and slot.
   * @param {string} owner The seat and the game. Another owner's drafts in that place are dropped.
   */
  constructor(storage, place, owner) {
    this.storage = storage;
    this.place = place;
    this.owner = owner;
  }

  /** @param {string} key */
  get(key) {
    return this.read().get(key) ?? "";
  }

  /** @param {string} key @param {string} value */
  set(key, value) {
    const entries = [...this.read().set(key, value)];
    this.storage.set(this.place, JSON.stringify({ owner: this.owner, entries }));
  }

  /** @returns {Map<string, string>} */
  read() {
    try {
      const { owner, entries } = JSON.parse(this.storage.get(this.place) ?? "{}");
      return new Map(owner === this.owner ? entries : []);
    } catch {
      return new Map();
    }
  }
}
