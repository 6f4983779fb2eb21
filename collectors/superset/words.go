package superset

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"
)

// maxLineRunes bounds what is written back of one description.
const maxLineRunes = 2000

// signedLine matches a line that was written back, with the gap that was put before it. The signature is a checksum of
// the line, so one that a person has edited is that person's.
var signedLine = regexp.MustCompile(`(?m)(?:\r?\n){0,2}^([^\r\n]+) \[Headwater [0-9a-f]{6}\]\r?$`)

var markdown = regexp.MustCompile("[\\\\`*_\\[\\]<>&~|:@]")

func sign(text string) string {
	text = lo.Ellipsis(oneLine(text), maxLineRunes)
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%s [Headwater %x]", text, sum[:3])
}

// asText keeps Markdown from finding anything in text.
func asText(text string) string { return markdown.ReplaceAllString(text, `\$0`) }

// split takes a text apart into what people wrote, exactly as they did, and the lines that were written back.
func split(text string) (people string, own []string) {
	people = signedLine.ReplaceAllStringFunc(text, func(match string) string {
		line := strings.TrimSpace(match)
		if line != sign(signedLine.FindStringSubmatch(match)[1]) {
			return match
		}
		own = append(own, line)
		return ""
	})
	if len(own) > 0 && strings.HasPrefix(text, own[0]) {
		people = strings.TrimLeft(people, "\r\n")
	}
	return people, own
}

// theirs returns what people wrote of a text.
func theirs(text string) string {
	people, _ := split(text)
	return people
}

// withLines returns a text whose lines from Headwater are these, and no others.
func withLines(text string, lines ...string) string {
	lines = lo.FilterMap(lines, func(line string, _ int) (string, bool) { return sign(line), oneLine(line) != "" })
	people, own := split(text)
	if slices.Equal(own, lines) {
		return text
	}
	return strings.Join(lo.Compact(append([]string{people}, lines...)), "\n\n")
}

// withDescription is withLines for a text that is left to people as soon as they have written any of it.
func withDescription(text, description string) string {
	if strings.TrimSpace(theirs(text)) != "" {
		return withLines(text)
	}
	return withLines(text, description)
}
