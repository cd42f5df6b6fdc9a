// Buttons, fields and choices, as every page and dialog draws them.

import { icon } from "./art.js";
import { h } from "./dom.js";

/** @typedef {import("./art.js").IconName} IconName */

/** For a field whose text a phone must not improve. */
export const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @param {string} label @param {() => unknown} action @param {Props & {icon?: IconName}} [props] */
export const button = (label, action, { icon: name, ...props } = {}) =>
  h(
    "button.button",
    { key: name, type: "button", onclick: () => action(), ...props },
    name && icon(name),
    label,
  );

/** @param {IconName} name @param {string} label @param {() => unknown} action @param {Props} [props] */
export const iconButton = (name, label, action, props = {}) =>
  h(
    "button.icon-button",
    // Without a key, a button that appears beside it could take over its element in mid-press.
    { key: label, type: "button", "aria-label": label, title: label, onclick: () => action(), ...props },
    icon(name),
  );

/** @param {string} label @param {Props} props */
export const field = (label, props) =>
  h("label.field", h("span", label), h("input", { autocomplete: "off", dir: "auto", ...props }));

/** `submit` gets each named field's text, and the pressed button's value as `choice`.
 * @param {(values: Record<string, string>) => unknown} submit @param {Child[]} content */
export function form(submit, ...content) {
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    const entries = [...new FormData(/** @type {HTMLFormElement} */ (event.currentTarget))];
    const values = Object.fromEntries(entries.map(([name, value]) => [name, String(value)]));
    submit({ ...values, choice: event.submitter?.getAttribute("value") ?? "" });
  }
  return h("form.stack", { onsubmit }, content);
}

/** @param {string} label @param {boolean} checked @param {(checked: boolean) => void} change */
export const toggle = (label, checked, change) =>
  h(
    "label.toggle",
    h("span", label),
    h("input", { type: "checkbox", role: "switch", checked, onchange: () => change(!checked) }),
  );

/** @template T @param {string} legend @param {[T, Child][]} options @param {unknown} current
 * @param {(value: T) => void} change @param {string | false} [whyFixed] Why nothing else can be chosen. */
export const choice = (legend, options, current, change, whyFixed) =>
  h(
    "fieldset.choice",
    h("legend", legend),
    h(
      "div",
      options.map(([value, label]) =>
        h(
          "button",
          {
            type: "button",
            "aria-pressed": value === current,
            disabled: !!whyFixed && value !== current,
            onclick: () => change(value),
          },
          label,
        ),
      ),
    ),
    whyFixed && h("p.soft", whyFixed),
  );

/** While all are chosen, a tap picks only that one. With none left, all are again.
 * @template T @param {string} legend @param {[T, Child][]} options @param {unknown[]} current
 * @param {(values: unknown[]) => void} change */
export function severalOf(legend, options, current, change) {
  const all = options.map(([value]) => value);
  /** @param {T} value */
  function pick(value) {
    const others = current.filter((each) => each !== value);
    if (current.length === all.length) change([value]);
    else change(others.length < current.length ? (others.length ? others : all) : [...current, value]);
  }
  const buttons = options.map(([value, label]) =>
    h(
      "button",
      { type: "button", "aria-pressed": current.includes(value), onclick: () => pick(value) },
      label,
    ),
  );
  return h("fieldset.choice", h("legend", legend), h("div", buttons));
}
