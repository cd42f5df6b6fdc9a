// The lobby's warm-up, which measures a player for "Even it out".

import { Practice } from "../kit/practice.js";

/** @param {import("../state.js").State} state */
export function openWarmUp(state) {
  const practice = new Practice(state);
  state.display.openDialog(state.t("warmUp"), () => practice.draw());
}
