// Package sheet keeps users' text from acting as a formula when a spreadsheet opens a CSV file.
package sheet

import "strings"

// formulaStarts are the characters with which a spreadsheet starts a formula, or which it skips before one.
const formulaStarts = "=+-@\t\r"

// StartsFormula reports whether a cell that starts with this byte needs Guard before it.
func StartsFormula(first byte) bool { return strings.IndexByte(formulaStarts, first) >= 0 }

// Guard makes a spreadsheet take the rest of a cell as text.
const Guard = '\''

// Text returns a cell that shows as text. It is not for numbers, whose sign it would guard too.
func Text(cell string) string {
	if cell != "" && StartsFormula(cell[0]) {
		return string(Guard) + cell
	}
	return cell
}
