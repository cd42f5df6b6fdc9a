// The host's dialog for the evening's games: line them up, or ask for enough to fill the time.

import { loadStyles } from "../kit/modules.js";
import { icon } from "../ui/art.js";
import { button, iconButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @typedef {import("../state.js").State} State */

const styles = loadStyles("static/styles/playlist.css").catch(() => {});
const LENGTHS = [20, 30, 45, 60, 90];

/** @param {State} state */
export async function openPlaylist(state) {
  await styles;
  const { t, display, server, send } = state;
  display.openDialog(t("playlist"), () => {
    const { entries = [], minutes = 0 } = state.room.playlist ?? {};
    const toCome = entries.filter(({ result }) => !result).map(({ id }) => id);
    return [
      group(
        t("playlist.fill"),
        LENGTHS.map((n) =>
          button(t("playlist.minutes", { n }), () => send({ type: "playlist", minutes: n })),
        ),
      ),
      entries.length > 0 &&
        h(
          "ol.playlist",
          entries.map((entry) => row(state, entry, toCome)),
        ),
      h("p", { role: "status" }, toCome.length ? t("playlist.total", { n: minutes }) : t("playlist.empty")),
      group(
        t("playlist.add"),
        server.games.map(({ name, title }) =>
          button(title, () => send({ type: "playlist", add: { game: name } }), { key: name }),
        ),
      ),
      toCome.length > 0 && [
        h("p.soft", t("playlist.note")),
        button(t("help.done"), () => display.closeDialog(), { class: "primary" }),
      ],
    ];
  });
}

/** @param {string} legend @param {Child} buttons */
const group = (legend, buttons) => h("fieldset.playlist-choices", h("legend", legend), h("div.row", buttons));

/** @param {State} state @param {Wire.PlaylistEntry} entry @param {number[]} toCome */
function row(state, { id, game, settings, deck, pack, minutes, result }, toCome) {
  const { t, words, server, display, send } = state;
  const info = server.games.find(({ name }) => name === game);
  const title = info?.title ?? game;
  const [place, others] = [toCome.indexOf(id), toCome.filter((each) => each !== id)];
  // The setting that sets a game's length says how its entries differ.
  const [length] = Object.keys(info?.when_short ?? {});
  const facts = [
    t("playlist.minutes", { n: minutes }),
    !pack && !!settings[length] && `${words.optional(`${game}.${length}`) ?? length}: ${settings[length]}`,
    deck && t(deck.mixed ? "deck.mixed" : "deck.own"),
    pack && t("pack.own", { n: pack.questions }),
  ];
  function setUp() {
    send({ type: "playlist", cue: id });
    display.closeDialog();
  }
  const sooner = [...others.slice(0, place - 1), id, ...others.slice(place - 1)];
  return h(
    "li",
    { key: id, class: result && "played" },
    h(
      "div",
      h("b", title),
      h("span.soft", result ? t("playlist.played") : facts.filter(Boolean).join(" · ")),
    ),
    result
      ? icon("cup")
      : [
          iconButton(
            "up",
            t("playlist.sooner", { game: title }),
            () => send({ type: "playlist", keep: sooner }),
            { disabled: place === 0 },
          ),
          iconButton("sliders", t("playlist.setUp", { game: title }), setUp),
          iconButton("close", t("playlist.remove", { game: title }), () =>
            send({ type: "playlist", keep: others }),
          ),
        ],
  );
}
