// A contestant's cards while choosing, with the keeper and the house rules.

const MAX_CARD_LENGTH = 200;

/** @param {import("./game.js").ShowdownTable} table */
export function hand({ h, t, view, send }) {
  const { step, round, picked, keeper } = view;
  const held = step === "twist" ? view.hand.twists : view.hand.challengers;
  const written = picked && !held.some(({ id }) => id === picked.id) ? [picked] : [];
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
      h("p.slip.challenger.kept", h("small", t("showdown.keeper")), h("span", { dir: "auto" }, keeper.text)),
    h(
      "div.hand-cards",
      [...held, ...written].map((card) =>
        h(
          "button.slip",
          {
            key: card.id,
            class: step,
            dir: "auto",
            "aria-pressed": card.id === picked?.id,
            onclick: () => card.id !== picked?.id && send({ type: "play", round, card: card.id }),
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
