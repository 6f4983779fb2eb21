import Papa from "papaparse";

/**
 * Where a spreadsheet would start a formula. That is also after a semicolon, a tab or a line's end inside a cell: one
 * that is set to another separator ignores the quotes, and starts a cell there.
 */
const formulaStart = /(^|[;\t\r\n])(?=[ "\u00a0\u3000]*[=+\-@＝＋－＠])/g;

/** Excel's cells hold 32,767 UTF-16 units, and the rest spills into new cells. A piece ends after a comma if it can. */
const piece = /[^]{1,15000}(?:, |$)|[^]{1,15000}/gu;

/** The byte order mark, without which Excel takes the file for the machine's own code page. */
const utf8Mark = "\ufeff";

/** A file for spreadsheets. A cell that is too long for them goes on in further rows, which start with `continued`. */
export function toCsv(rows: string[][], continued: string): string {
  const lines = rows.flatMap((row) => {
    const cells = row.map((cell) => cell.match(piece) ?? []);
    return Array.from({ length: Math.max(...cells.map(({ length }) => length)) }, (_, line) =>
      cells.map((pieces, column) => pieces[line]?.replace(formulaStart, "$1'") ?? (column === 0 ? continued : "")),
    );
  });
  return `${utf8Mark}${Papa.unparse(lines)}\r\n`;
}
