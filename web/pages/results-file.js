// A finished game's results as a file for a spreadsheet.

import { saveFile } from "../net/api.js";
import { csv } from "../ui/csv.js";
import { teamOf } from "../ui/player.js";

/** @param {Table} table @param {(Score & {place: number | null})[]} placed */
export function saveResults({ t, room, name }, placed) {
  // The name comes first. Where a spreadsheet splits at semicolons, only the first cell's quotes hold.
  const titles = [
    "seats.name",
    "team.theirs",
    "results.place",
    "results.score",
    "standings.games",
    "results.tally",
  ];
  const rows = placed.map(({ id, place, score, points }) => {
    const evening = room.standings.find((each) => each.id === id);
    return [name(id), teamOf(room, id), place, points ?? score, evening?.games, evening?.wins];
  });
  const file = new Blob([csv([titles.map((key) => t(key)), ...rows])], { type: "text/csv" });
  saveFile(file, `buzzroom-${room.game}-${room.games}.csv`);
}
