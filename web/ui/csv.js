// Rows as a CSV file that a spreadsheet opens with its accents whole, and with guests' text still text.

// What a spreadsheet would run as a formula, or read as a number or a date.
const NOT_TEXT = /^\s*[=+\-@＝＋－＠]|^[\d\s.,:/%-]+$/;

/** @param {string | number | null | undefined} value */
function cell(value) {
  if (typeof value !== "string") return `${value ?? ""}`;
  return `"${NOT_TEXT.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** Where the comma is the decimal mark, Excel splits at semicolons.
 * @param {(string | number | null | undefined)[][]} rows @param {string} language */
export const csv = (rows, language) =>
  `\ufeff${rows.map((row) => `${row.map(cell).join(language === "en" ? "," : ";")}\r\n`).join("")}`;
