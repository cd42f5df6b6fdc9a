// The close of the evening: its champion, its awards and its standings.

import { loadStyles } from "../kit/modules.js";
import { avatar, icon } from "../ui/art.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { standings } from "../ui/evening.js";
import { paged } from "../ui/paged.js";
import { savePicture } from "./finale-picture.js";

/** @typedef {import("../state.js").State} State */

export const styles = loadStyles("static/styles/finale.css").catch(() => {});

const MOST_LETTERS = 56;
const SHORT_NAME = 10;
const MOST_FACES = 4;

/** @param {State} state @param {Wire.Finale} finale */
export function finalePage(state, finale) {
  const { t, session, speaker, send } = state;
  const words = wordsFor(state, finale);
  /** @param {HTMLElement} heading */
  function celebrate(heading) {
    heading.focus();
    speaker.play("fanfare");
  }
  return h(
    "main.finale",
    h(
      "section.finale-champion",
      h(
        "div.finale-faces",
        icon("crown"),
        words.faces.map((id) => avatar(id)),
      ),
      h(
        "h2",
        { tabindex: -1, mount: celebrate },
        h("span", words.title),
        " ",
        h("b", { class: words.champions.length <= SHORT_NAME && "short" }, words.champions),
      ),
      h("p.soft", words.summary),
      words.yours && h("p.finale-yours", words.yours),
    ),
    h(
      "div.results-actions",
      button(t("finale.save"), () => savePicture(words), { icon: "save", class: "primary" }),
      session.may("end_game") && button(t("finale.again"), () => send({ type: "end_game" })),
    ),
    words.awards.length > 0 &&
      h(
        "section.finale-awards",
        paged(
          t,
          h(
            "ul",
            words.awards.map(({ title, names, value }) =>
              h("li.panel", h("h3", title), h("b", names), h("span.soft", value)),
            ),
          ),
        ),
      ),
    h("section.panel.results-table", standings(state)),
  );
}

/** All that the page and its picture say. @param {State} state @param {Wire.Finale} finale */
function wordsFor({ t, words, room, server, session }, { games, champions, awards, names }) {
  const mine = room.standings.find(({ id }) => id === session.you);
  const listed = words.list(champions.map((id) => names[id]));
  /** @param {Wire.Honour} award */
  function describe({ kind, guests, value, game }) {
    const [winner, loser] = guests.map((id) => names[id]);
    const isTime = kind === "quickest_hand" || kind === "closest_race";
    return {
      title: t(`award.${kind}`, {
        game: server.games.find(({ name }) => name === game)?.title ?? game ?? "",
      }),
      names:
        kind === "closest_race"
          ? t("award.beat", { winner, loser })
          : words.list(guests.map((id) => names[id])),
      value: isTime
        ? words.milliseconds(value)
        : t(`award.${kind}.value`, { n: value.toLocaleString(words.language) }),
    };
  }
  return {
    site: server.site_name ?? "Buzzroom",
    date: new Date().toLocaleDateString(words.language, { dateStyle: "long" }),
    title: t("finale.champions", { n: champions.length }),
    champions:
      listed.length > MOST_LETTERS
        ? t("finale.many", { n: champions.length })
        : listed || t("results.nobody"),
    faces: champions.slice(0, MOST_FACES),
    summary: t("finale.games", { n: games }),
    awards: awards.map(describe),
    yours:
      mine && t("finale.yours", { name: session.me?.name ?? "", place: mine.place, points: mine.points }),
  };
}
