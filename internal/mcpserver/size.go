package mcpserver

import (
	"encoding/json"
	"fmt"

	"github.com/samber/lo"
)

// MaxAnswerBytes bounds the JSON of an answer, which is some 4,000 tokens of a model.
const MaxAnswerBytes = 16_000

// The shares of an answer, in bytes of JSON. They leave room for at least one item of its main list.
const (
	nameBytes      = 1030 // The longest name that the server takes, unless it needs escapes.
	paragraphBytes = 1000
	lineBytes      = 200
	asideBytes     = 1200 // A list beside the main one.
	detailBytes    = 400  // A list within an item.
	noticeBytes    = 600
)

// page is what every answer ends with.
type page struct {
	Next  string   `json:"next,omitempty" jsonschema:"There is more. Call again with the same arguments, and this as cursor."`
	Notes []string `json:"notes,omitempty" jsonschema:"What the answer leaves out, or may lack."`
}

func (p *page) note(format string, args ...any) {
	p.Notes = append(p.Notes, fmt.Sprintf(format, args...))
}

func size(value any) int { return len(lo.Must(json.Marshal(value))) }

// clip ends a text with … where its JSON would pass a size.
func clip(text string, bytes int) string {
	if len(text) <= bytes && size(text) <= bytes {
		return text
	}
	used := size("…")
	for i, r := range text {
		if used += size(string(r)) - size(""); used > bytes {
			return text[:i] + "…"
		}
	}
	return text
}

func name(text string) string { return clip(text, nameBytes) }

// fit returns the first items, as many as stay within a size.
func fit[T any](items []T, bytes int) []T {
	for i, item := range items {
		if bytes -= size(item) + len(","); bytes < 0 {
			return items[:i]
		}
	}
	return items
}

// fill returns the first items, as many as an answer has room for. It takes at least one, so that paging advances.
func fill[T any](answer any, items []T, cursorBytes int) []T {
	room := MaxAnswerBytes - size(answer) - cursorBytes - noticeBytes - lineBytes // The last is for the names of fields yet to be set.
	return append([]T{}, items[:max(len(fit(items, room)), min(len(items), 1))]...)
}

// aside returns the start of a list that is not paged here, and notes if that is not all of it.
func aside[T any](p *page, items []T, total int, what, advice string) []T {
	shown := fit(items, asideBytes)
	if len(shown) < total {
		p.note("%d of %d %s are shown%s.", len(shown), total, what, lo.Ternary(advice == "", "", "; "+advice))
	}
	return shown
}

// few returns the start of a list of names within an item. A last entry counts the rest.
func few(names []string) []string {
	shown := fit(names, detailBytes)
	if len(shown) == len(names) {
		return names
	}
	return append(shown[:len(shown):len(shown)], fmt.Sprintf("… and %d more", len(names)-len(shown)))
}
