// A contestant's cards while choosing, with the keeper and the house rules.

import { pendingCard, setAside, typedCard } from "./marks.js";

const MAX_CARD_LENGTH = 200;

/** @param {import("./game.js").ShowdownTable} table */
export function hand(table) {
  const { h, t, view, send } = table;
  const { step, round, picked, keeper } = view;
  const held = step === "twist" ? view.hand.twists : view.hand.challengers;
  const isPicked = (/** @type {Wire.Card} */ { id, text }) => id === picked?.id && text === picked.text;
  const written = picked && !held.some(isPicked) ? [picked] : [];
  const isChosen = (/** @type {Wire.Card} */ card) => isPicked(card) && !pendingCard(table);
  const putTypingAside = () => setAside(table).set(typedCard(table).value);
  /** @param {Wire.Card} card */
  function play(card) {
    putTypingAside();
    if (!isPicked(card)) send({ type: "play", round, card: card.id });
  }
  /** @param {SubmitEvent} event */
  function write(event) {
    event.preventDefault();
    send({
      type: "write",
      round,
      text: new FormData(/** @type {HTMLFormElement} */ (event.target)).get("text"),
    });
  }
  return h(
    "div.hand",
    { key: `${round}:${step}` },
    keeper &&
      h(
        "p.slip.challenger.kept",
        h("small", t("showdown.keeper")),
        h("span", { dir: "auto", lang: view.language }, keeper.text),
      ),
    h(
      "div.hand-cards",
      [...held, ...written].map((card) =>
        h(
          "button.slip",
          {
            key: card.id,
            class: step,
            dir: "auto",
            lang: view.language,
            "aria-pressed": isChosen(card),
            onclick: () => play(card),
          },
          card.text,
        ),
      ),
    ),
    view.can_write &&
      h(
        "form.row",
        { onsubmit: write },
        h(
          "label.field",
          h("span", t("showdown.write")),
          h("input", {
            ...typedCard(table).field,
            name: "text",
            required: true,
            maxlength: MAX_CARD_LENGTH,
            autocomplete: "off",
            dir: "auto",
          }),
        ),
        h("button.button", t("showdown.playIt")),
      ),
    view.can_redraw &&
      h("button.button", { onclick: () => send({ type: "redraw", round }) }, t("showdown.swap")),
  );
}
