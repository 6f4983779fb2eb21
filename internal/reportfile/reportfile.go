// Package reportfile has what the reports that people keep as files share.
package reportfile

import (
	"fmt"
	"html/template"
	"strings"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Format is a kind of file.
type Format string

// The formats.
const (
	HTML Format = "HTML"
	CSV  Format = "CSV"
)

// File is a report to keep.
type File struct{ Name, MediaType, Content string }

// New names a file after its subject, and the first and last days of a period that ends before to.
func New(subject string, from, to time.Time, format Format, content string) File {
	extension := strings.ToLower(string(format))
	name := fmt.Sprintf("%s-report-%s-%s.%s", subject, from.Format(time.DateOnly), to.Add(-time.Nanosecond).Format(time.DateOnly), extension)
	return File{name, "text/" + extension, content}
}

// Page returns a template that can spell numbers, times, lists and constants.
func Page() *template.Template {
	return template.New("page").Funcs(template.FuncMap{
		"number": func(n any) string { return message.NewPrinter(language.English).Sprint(n) },
		"time":   func(t time.Time) string { return t.UTC().Format("2006-01-02 15:04") },
		"date":   func(t time.Time) string { return t.UTC().Format(time.DateOnly) },
		"join":   strings.Join,
		"word":   Word,
	})
}

// Word spells a constant such as UNAPPROVED_READ as "Unapproved read", and leaves a name as it is.
func Word(value string) string {
	if value == "" || strings.Trim(value, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_") != "" {
		return value
	}
	return value[:1] + strings.ToLower(strings.ReplaceAll(value[1:], "_", " "))
}

// Stamp is how tables and errors show a time. The zero time is empty.
func Stamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339)
}
