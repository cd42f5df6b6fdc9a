// A finished game's result as a file for a spreadsheet.

import { fetchResult } from "../dialogs/results.js";
import { saveFile } from "../net/api.js";
import { csv } from "../ui/csv.js";

/** @param {number | null | undefined} us */
const ms = (us) => (us ? Math.round(us / 1000) : null);

/** A phone in a crowd holds only the best rows, so the whole result is fetched.
 * @param {import("../state.js").State} state @param {number} number */
export async function saveResult(state, number) {
  const { t } = state;
  const { game, players } = await fetchResult(state, number);
  const hasRaces = players.some(({ record }) => record);
  // The name comes first. Where a spreadsheet expects the other separator, only the first cell's quotes hold.
  const titles = ["seats.name", "team.theirs", "results.place", "results.score", "results.remark"];
  if (hasRaces) titles.push("results.won", "results.fouls", "results.best", "results.median");
  const rows = players.map(({ name, team, place, score, left, barred, record }) => [
    ...[name, team, place, score, left ? t("results.left") : barred ? t("results.away") : null],
    ...(hasRaces ? [record?.won, record?.fouls, ms(record?.best_us), ms(record?.median_us)] : []),
  ]);
  const file = new Blob([csv([titles.map((key) => t(key)), ...rows], state.words.language)], {
    type: "text/csv",
  });
  saveFile(file, `buzzroom-${game}-${number}.csv`);
}
