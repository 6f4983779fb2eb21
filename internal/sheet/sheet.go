// Package sheet keeps users' text from acting as a formula when a spreadsheet opens a CSV file.
package sheet

import "strings"

// formulaStarts are the characters with which a spreadsheet starts a formula, or which it skips before one.
const formulaStarts = "=+-@\t\r"

// needsQuotes also has the separators of spreadsheets in other locales, which would start a new cell there.
var needsQuotes = [256]bool{'"': true, ',': true, '\n': true, '\r': true, ';': true, '\t': true}

// AppendText appends a cell that shows as text, and quotes an empty one. It is not for numbers, whose sign it would guard too.
func AppendText(dst, text []byte) []byte {
	quoted := len(text) == 0 || string(text) == `\.` // Alone on a line, that ends a COPY.
	for _, c := range text {
		if needsQuotes[c] {
			quoted = true
			break
		}
	}
	if quoted {
		dst = append(dst, '"')
	}
	if len(text) > 0 && strings.IndexByte(formulaStarts, text[0]) >= 0 {
		dst = append(dst, '\'')
	}
	if !quoted {
		return append(dst, text...)
	}
	for _, c := range text {
		if dst = append(dst, c); c == '"' {
			dst = append(dst, c)
		}
	}
	return append(dst, '"')
}

// Unguard takes from a cell's text the apostrophe that AppendText puts before a formula's start.
func Unguard(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte(formulaStarts, text[1]) >= 0 {
		return text[1:]
	}
	return text
}
