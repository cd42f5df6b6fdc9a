// A question from the host's pack, as everyone sees it, and its answer on the host's phone.

/** @typedef {import("./sides.js").BuzzerTable} BuzzerTable */

const SHORT_LETTERS = 140;
const LONG_LETTERS = 400;

/** Phones leave the picture to a big screen, if they can see one. @param {BuzzerTable} table @param {Wire.Shown} shown */
export function writtenQuestion(table, { text, round, options, picture, sound, solution, explanation }) {
  const { h, t, view, room } = table;
  const showsMedia =
    table.role === "screen" || !room.screens.length || !!room.settings.apart || table.isRemote;
  const letters = [text, ...options, explanation].join("").length;
  table.say(solution ? t("buzzer.answerIs", { text: solution.join(" / ") }) : [text, ...options].join(" "));
  const parts = [
    round && h("p.soft", { "data-heading": true }, round),
    h("h2", text),
    options.map((option, at) =>
      h("p.buzzer-option", { class: solution?.includes(option) && "right" }, h("b", "ABCDEF"[at]), option),
    ),
    solution && !options.length && h("p.buzzer-option.right", solution[0]),
    explanation && h("p", explanation),
  ];
  return h(
    "section.buzzer-written.fills",
    {
      key: view.question,
      class: letters <= SHORT_LETTERS ? "short" : letters > LONG_LETTERS && "long",
      dir: "auto",
      tabindex: table.isBigScreen ? undefined : 0,
    },
    table.paged(h("div", parts)),
    showsMedia && picture && !(explanation && letters > LONG_LETTERS) && table.picture(picture),
    showsMedia && view.asking && sound && table.sound(sound),
  );
}

/** Only a host's phone is sent it. Between questions it is the next one.
 * @param {BuzzerTable} table @param {Wire.Question} key */
export const hostsKey = ({ h, t, view }, { text, options = [], answers, notes }) =>
  h(
    "section.buzzer-written.buzzer-key",
    { key: `${view.question} ${view.asking}`, dir: "auto", tabindex: 0 },
    h(
      "p.soft",
      t(view.asking ? "buzzer.questionOf" : "buzzer.nextUp", {
        n: view.question + Number(!view.asking),
        of: view.questions ?? 0,
      }),
    ),
    h("h2", text),
    h("p.buzzer-option.right", answers.join(" / ")),
    notes && h("p", notes),
    options.length > 0 && h("p.soft", options.join(" · ")),
  );
