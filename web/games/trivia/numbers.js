// Numbers as guests write them. This reads them as `read_number` does on the server, to show them back first.

const NUMBER = /^([-+−]?)(\d{1,15}|[1-9]\d{0,2}([.,' ])\d{3}(?:\3\d{3}){0,3})?(?:([.,])(\d{1,12}))?$/;

/** @param {string} text @param {string} language @returns {number | null} */
export function readNumber(text, language) {
  const found = NUMBER.exec(text.trim().replace(/[\u00a0\u202f\u2009’]/g, " "));
  if (!found) return null;
  const [, sign, whole = "", group, mark, fraction = ""] = found;
  if (!(whole || fraction) || (group && group === mark)) return null;
  const isThousands =
    mark === (language === "en" ? "," : ".") && fraction.length === 3 && /^[1-9]\d{0,2}$/.test(whole);
  const value = Number(`${whole.replace(/\D/g, "")}${isThousands ? "" : "."}${fraction}`);
  return sign && sign !== "+" ? -value : value;
}

/** Groups have a space between them, which no language takes for a decimal mark. A year has none.
 * @param {number} value @param {string} language */
export const writeNumber = (value, language) =>
  new Intl.NumberFormat(language, { maximumFractionDigits: 12, useGrouping: Math.abs(value) >= 10_000 })
    .formatToParts(value)
    .map(({ type, value: part }) => (type === "group" ? "\u202f" : part))
    .join("");
