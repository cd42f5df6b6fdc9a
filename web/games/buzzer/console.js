// The host's console. What is pressed most lies lowest, under the thumb, and every button has a key.

import { badge, ranked, sideName } from "./sides.js";

/** @typedef {import("./sides.js").BuzzerTable} BuzzerTable */

const WORTHS = [1, 2, 3, 5, 10, 20, 50, 100, 200, 500, 1000];
const ANSWER_SECONDS = [0, 5, 10, 15, 20, 30, 60];
const MOST_POINTS = 1_000_000;

/** @param {Wire.BuzzerView} view */
const hasWritten = ({ asking, question, questions = 0 }) => !asking && question < questions;

/** Whether the host has the scores out for editing. @param {BuzzerTable} table */
export const isEditing = (table) => table.draft("panel").value === "scores";

/** @param {BuzzerTable} table */
export function controls(table) {
  const { h, t, view, send, hostButton } = table;
  const panel = table.draft("panel");
  /** @param {Outgoing} move */
  const play = (move) => () => {
    panel.set("");
    send(move);
  };
  if (panel.value === "finish")
    return h(
      "div.buzzer-console",
      h("p", { role: "alert" }, t("buzzer.finish.sure")),
      h(
        "div.buzzer-main",
        hostButton("cancel", t("cancel"), () => panel.set("")),
        hostButton("finish", t("buzzer.finish"), play({ type: "finish" }), { class: "hot" }),
      ),
    );
  const isUnsolved = !view.key && view.shown && !view.shown.solution;
  /** Naming who answered keeps a ruling from landing on the next in line. @param {boolean} right */
  const rule = (right) => play({ type: "rule", right, id: view.answering });
  return h(
    "div.buzzer-console",
    view.answering && isUnsolved
      ? h(
          "div.buzzer-tools",
          hostButton("next", t("buzzer.reveal"), play({ type: "reveal" }), { class: "primary" }),
        )
      : questionTools(table),
    h(
      "div.buzzer-tools",
      hostButton(
        "undo",
        t(view.undoes ? `buzzer.undo.${view.undoes}` : "buzzer.undo"),
        play({ type: "undo" }),
        { disabled: !view.can_undo },
      ),
      hostButton("scores", t("buzzer.scores"), () => panel.set(isEditing(table) ? "" : "scores"), {
        "aria-pressed": isEditing(table),
      }),
      view.asking
        ? hostButton("skip", t("buzzer.next"), play({ type: "close" }))
        : hostButton("finish", t("buzzer.finish"), () => panel.set("finish")),
    ),
    h(
      "div.buzzer-main",
      view.answering
        ? [
            hostButton("wrong", t("buzzer.wrong"), rule(false), { class: "hot" }),
            hostButton("right", t("buzzer.rule.right"), rule(true), { class: "right" }),
          ]
        : hostButton(
            "next",
            t(view.live ? "buzzer.waiting" : hasWritten(view) ? "buzzer.showNext" : "buzzer.openThem"),
            play({ type: "open" }),
            {
              class: "primary",
              disabled: view.live,
            },
          ),
    ),
  );
}

/** @param {BuzzerTable} table */
function questionTools(table) {
  const { h, t, view, send, hostButton } = table;
  /** @param {"less" | "more"} intent @param {string} label @param {number | undefined} worth */
  const step = (intent, label, worth) =>
    hostButton(intent, intent === "less" ? "−" : "+", () => send({ type: "adjust", worth }), {
      class: "step",
      "aria-label": label,
      "data-repeats": true,
      disabled: worth === undefined,
    });
  const answer_s = ANSWER_SECONDS.find((each) => each > view.answer_s) ?? 0;
  return h(
    "div.buzzer-tools",
    step("less", t("buzzer.worth.less"), WORTHS.filter((each) => each < view.worth).pop()),
    h("output", t("buzzer.points", { n: view.worth })),
    step(
      "more",
      t("buzzer.worth.more"),
      WORTHS.find((each) => each > view.worth),
    ),
    hostButton(
      "timer",
      view.answer_s ? t("buzzer.timer", { n: view.answer_s }) : t("buzzer.noTimer"),
      () => send({ type: "adjust", answer_s }),
      { "data-repeats": true },
    ),
  );
}

/** The rows keep their order, so that none moves from under a finger. @param {BuzzerTable} table */
export function scoreEditor(table) {
  const { h, t, view, send } = table;
  const sides = ranked(table).map((each) => ({ ...each, name: sideName(table, each.side) }));
  sides.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  /** @param {(typeof sides)[number]} row */
  function row({ side, points, name }) {
    /** @param {number} to */
    const set = (to) => send({ type: "set_score", id: side, points: to });
    /** @param {number} by */
    const step = (by) =>
      h(
        "button.button",
        {
          "aria-label": t(by < 0 ? "buzzer.take" : "buzzer.give", { name }),
          "data-repeats": true,
          onclick: () => send({ type: "add_points", id: side, points: by }),
        },
        by < 0 ? "−" : "+",
      );
    /** @param {Event} event */
    function onchange({ target }) {
      const input = /** @type {HTMLInputElement} */ (target);
      if (input.reportValidity()) set(input.valueAsNumber);
    }
    const limits = { type: "number", required: true, min: -MOST_POINTS, max: MOST_POINTS };
    return h(
      "li",
      { key: side },
      badge(table, side),
      step(-view.worth),
      h("input", { value: points, "aria-label": name, onchange, ...limits }),
      step(view.worth),
    );
  }
  const onchange = () => send({ type: "adjust", penalty: !view.penalty });
  return h(
    "section.buzzer-editor",
    h(
      "label.toggle",
      h("span", t("buzzer.penalty")),
      h("input", { type: "checkbox", role: "switch", checked: view.penalty, onchange }),
    ),
    h("ul", sides.map(row)),
  );
}
