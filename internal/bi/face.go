package bi

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

// Color is the ground of a status.
type Color string

// The colors. White text on each has a contrast of at least 4.5.
const (
	Green  Color = "#2b7a3d"
	Blue   Color = "#1864ab"
	Orange Color = "#b35200"
	Red    Color = "#c92a2a"
	Grey   Color = "#6b7280"
)

// Face is what a badge shows.
type Face struct {
	Label, Status string
	Color         Color
}

const padding = 7

// SVG returns the image. It has no script, style or link, and its texts can add none.
func (f Face) SVG() []byte {
	label, status := visible(f.Label), visible(f.Status)
	left, right := measure(label), measure(status)
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="20" role="img" aria-label="%[2]s: %[3]s">`+
		`<title>%[2]s: %[3]s</title><clipPath id="c"><rect width="%[1]d" height="20" rx="3"/></clipPath>`+
		`<g clip-path="url(#c)"><rect width="%[1]d" height="20" fill="#495057"/><rect x="%[4]d" width="%[5]d" height="20" fill="%[6]s"/></g>`+
		`<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">`+
		`<text x="%[7]d" y="14" textLength="%[8]d">%[2]s</text><text x="%[9]d" y="14" textLength="%[10]d">%[3]s</text></g></svg>`,
		left+right+4*padding, escape(label), escape(status), left+2*padding, right+2*padding, escape(string(f.Color)),
		padding, left, left+3*padding, right)
}

// visible drops what XML cannot hold, and what could reverse the text around it.
func visible(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }), " ")
}

func escape(text string) string {
	var escaped strings.Builder
	_ = xml.EscapeText(&escaped, []byte(text)) // A Builder takes every write.
	return escaped.String()
}

// measure estimates a text's width in pixels. The reader's font is not known, so the image fits the text to this.
func measure(text string) int {
	var tenths int
	for _, r := range text {
		switch kind := width.LookupRune(r).Kind(); {
		case kind == width.EastAsianWide || kind == width.EastAsianFullwidth:
			tenths += 110
		case strings.ContainsRune("mwMW@%", r):
			tenths += 102
		case strings.ContainsRune(" fijlrtI.,:;'!|()[]", r):
			tenths += 39
		case unicode.IsUpper(r):
			tenths += 76
		case !unicode.IsMark(r):
			tenths += 67
		}
	}
	return (tenths + 9) / 10
}
