// The dialogs that only a host opens. A guest's first load is quicker without them.

/** @typedef {import("../state.js").State} State */

const seats = () => import("./seats.js");
const settings = () => import("./settings.js");

/** A browser remembers a failed import, so they are fetched while the link is known to be up. */
export const fetchHostDialogs = () => Promise.all([seats(), settings()]);

/** @param {State} state */
export const openSeats = async (state) => (await seats()).openSeats(state);

/** @param {State} state */
export const openSettings = async (state) => (await settings()).openSettings(state);
