package pglog

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/querylog/logfile"
)

// DefaultPrefix is the log_line_prefix of Debian's and Ubuntu's packages. It also matches PostgreSQL's own default.
const DefaultPrefix = "%m [%p] %q%u@%d "

var (
	severities = []string{"LOG", "ERROR", "FATAL", "PANIC", "WARNING", "NOTICE", "INFO", "DEBUG"}
	// addenda start the further lines of a message.
	addenda = []string{"DETAIL", "STATEMENT", "HINT", "CONTEXT", "QUERY", "LOCATION", "BACKTRACE"}
	labels  = slices.Concat(severities, addenda)

	prefixPart = regexp.MustCompile(`(?s)%-?\d*.|[^%]+`)
	sqlState   = regexp.MustCompile(`^[0-9A-Z]{5}: `) // With log_error_verbosity = verbose.
)

const clock = `\d{4}-\d\d-\d\d [\d:.]+ [-+\w:]+?`

// escapes has the patterns of log_line_prefix's escapes. Any other matches any text.
// A user's name may hold an @, and takes in a space only if nothing else fits.
var escapes = map[byte]string{
	'm': `(?P<time>` + clock + `)`, 't': `(?P<time>` + clock + `)`, 'n': `(?P<time>\d+\.\d+)`, 's': clock,
	'u': `(?P<user>\S*|.*?)`, 'd': `(?P<database>.*?)`, 'p': `(?P<process>\d+)`, 'c': `(?P<session>[0-9a-f]+\.[0-9a-f]+)`,
	'l': `\d+`, 'x': `\d+`, 'e': `[0-9A-Z]{5}`, 'r': `\S*?`, 'h': `\S*?`, '%': `%`,
}

// Stderr returns the format of log_destination = stderr with a log_line_prefix.
func Stderr(prefix string, settings Settings) (logfile.Format, error) {
	var pattern strings.Builder
	end := `\s*$`
	// A prefix's last space is easily lost on its way here.
	for _, part := range prefixPart.FindAllString(strings.TrimRight(prefix, " "), -1) {
		switch escape := part[len(part)-1]; {
		case part[0] != '%':
			pattern.WriteString(regexp.QuoteMeta(part))
		case escape == 'q':
			pattern.WriteString("(?:")
			end = ")?" + end
		case len(part) > 2: // It is padded.
			pattern.WriteString(" *" + cmp.Or(escapes[escape], ".*?") + " *")
		default:
			pattern.WriteString(cmp.Or(escapes[escape], ".*?"))
		}
	}
	compiled, err := regexp.Compile("^" + pattern.String() + end)
	if err != nil || compiled.SubexpIndex("time") < 0 || max(compiled.SubexpIndex("process"), compiled.SubexpIndex("session")) < 0 {
		return nil, errors.New("the line prefix needs a time (%m, %t or %n) and a session (%c or %p)")
	}
	return func(string, time.Time) logfile.Parser { return stderrParser{settings, compiled} }, nil
}

type stderrParser struct {
	Settings
	prefix *regexp.Regexp
}

// longestPrefix bounds the search for a line's label.
const longestPrefix = 1024

// cutLabel splits a line at its severity, or at the name of an addendum.
func cutLabel(line string) (prefix, label, text string) {
	const separator = ":  "
	for at := 0; ; at += len(separator) {
		next := strings.Index(line[at:], separator)
		if at += next; next < 0 || at > longestPrefix {
			return "", "", ""
		}
		for _, label := range labels {
			if prefix, ok := strings.CutSuffix(line[:at], label); ok {
				return prefix, label, line[at+len(separator):]
			}
		}
	}
}

// Starts relies on the tab that the server puts after each line break in a message.
func (stderrParser) Starts(line, _ []byte) bool {
	if len(line) > 0 && line[0] == '\t' {
		return false
	}
	_, label, _ := cutLabel(string(line[:min(len(line), longestPrefix)]))
	// A line that is cut off before its label may yet be an addendum.
	return !slices.Contains(addenda, label) && (label != "" || slices.Contains(line, '\n'))
}

// joinLines puts a NUL for each line break within a message.
var joinLines = strings.NewReplacer("\r\n\t", "\x00", "\n\t", "\x00", "\r\n", "\n")

func (p stderrParser) Parse(record string) (logfile.Entry, error) {
	var m message
	var prefix string
	for line := range strings.SplitSeq(joinLines.Replace(record), "\n") {
		before, label, text := cutLabel(line)
		switch text = strings.ReplaceAll(text, "\x00", "\n"); {
		case label == "":
			return logfile.Entry{}, errors.New("the line is not a message of PostgreSQL's stderr log in English")
		case m.Severity == "":
			prefix, m.Severity, m.Text = before, label, text[len(sqlState.FindString(text)):]
		case label == "DETAIL":
			m.Detail = text
		case label == "STATEMENT":
			m.Statement = text
		}
	}
	match := p.prefix.FindStringSubmatch(prefix)
	if match == nil {
		return logfile.Entry{}, logfile.SettingError("the line does not have the expected prefix: give the server's log_line_prefix")
	}
	field := func(name string) string {
		if i := p.prefix.SubexpIndex(name); i >= 0 && match[i] != "[unknown]" {
			return match[i]
		}
		return ""
	}
	m.Time, m.User, m.Database, m.Session = field("time"), field("user"), field("database"), cmp.Or(field("session"), field("process"))
	return p.entry(m)
}
