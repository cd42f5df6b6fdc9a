// Rows as a CSV file that a spreadsheet opens with its accents whole, and with guests' text still text.

// What a spreadsheet would run as a formula, or read as a number or a date.
const NOT_TEXT = /^\s*[=+\-@＝＋－＠]|^[\d\s.,:/%-]+$/;

/** @param {string | number | null | undefined} value */
function cell(value) {
  if (typeof value !== "string") return `${value ?? ""}`;
  return `"${NOT_TEXT.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/** @param {(string | number | null | undefined)[][]} rows */
export const csv = (rows) => `\ufeff${rows.map((row) => `${row.map(cell).join(",")}\r\n`).join("")}`;
