// Package pglog reads PostgreSQL's server logs: stderr, csvlog and jsonlog, with messages in English.
package pglog

import (
	"errors"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/querylog/logfile"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Settings are what a log does not say of itself.
type Settings struct {
	// Zone is log_timezone, for times whose zone is an abbreviation other than UTC.
	Zone *time.Location
	// HasDatabase says that lines without a database have a default one.
	HasDatabase bool
}

// message is one message of the server, in any of the formats. Its JSON form is jsonlog's.
type message struct {
	Time      string `json:"timestamp"`
	User      string `json:"user"`
	Database  string `json:"dbname"`
	Session   string `json:"session_id"`
	Severity  string `json:"error_severity"`
	Text      string `json:"message"`
	Detail    string `json:"detail"`
	Statement string `json:"statement"`
}

var (
	authorized = regexp.MustCompile(`^connection authorized: user=(\S+) database=(\S+)`)
	prepare    = regexp.MustCompile(`(?is)^\s*prepare\s+\S+?\s*(?:\(.*?\)\s*|\s)as\s`)
	parameter  = regexp.MustCompile(`^\$\d+ = (?:NULL|'((?:[^']|'')*)')(?:, |$)`)
)

// WithoutPrepare returns what a PREPARE prepares, or sql if it is something else.
func WithoutPrepare(sql string) string {
	if startsWith(sql, "prepare") {
		return sql[len(prepare.FindString(sql)):]
	}
	return sql
}

func (s Settings) entry(m message) (logfile.Entry, error) {
	at, err := s.parseTime(m.Time)
	if err != nil {
		return logfile.Entry{}, err
	}
	entry := logfile.Entry{At: at}
	execution := &usage.Execution{User: m.User, Database: m.Database, Connection: m.Session}
	switch {
	case m.Severity == "ERROR" || m.Severity == "FATAL":
		// A statement that fails before it is logged must not be taken for the one before it.
		entry.Turn, entry.Fails, entry.Subject = m.Session, true, m.Statement
		return entry, nil
	case m.Severity != "LOG":
		return entry, nil
	case strings.HasPrefix(m.Text, `parameter "log_statement" `), strings.HasPrefix(m.Text, "database system is ready to accept "):
		entry.Restart = true
		return entry, nil
	case strings.HasPrefix(m.Text, "disconnection: "):
		entry.Turn, entry.Execution, execution.Closes = m.Session, execution, true
		return entry, nil
	}
	if match := authorized.FindStringSubmatch(m.Text); match != nil {
		entry.Execution, execution.Opens, execution.User, execution.Database = execution, true, match[1], match[2]
		return entry, nil
	}

	text, finished := strings.CutPrefix(m.Text, "duration: ")
	if finished {
		_, text, _ = strings.Cut(text, " ms  ")
	}
	sql, isStatement := statementOf(text)
	if !isStatement {
		return entry, nil
	}
	if m.Database == "" && !s.HasDatabase {
		return entry, logfile.SettingError("the line names no database: log it with %d, or give one")
	}
	entry.Turn, entry.Subject, entry.Pending = m.Session, sql, !finished
	// Only log_statement = all logs a plain query before it runs.
	entry.Complete = !finished && startsWith(sql, "select") && !strings.Contains(strings.ToLower(sql), "into")
	entry.Restart = startsWith(sql, "alter") && strings.Contains(strings.ToLower(sql), "log_statement")
	if WithoutPrepare(sql) == sql {
		entry.Execution, execution.SQL = execution, sql
		addDetail(execution, m.Detail)
	}
	return entry, nil
}

// statementOf passes over parsing, binding and further fetches, so that an execution counts once.
func statementOf(text string) (string, bool) {
	if sql, ok := strings.CutPrefix(text, "statement: "); ok {
		return sql, true
	}
	if !strings.HasPrefix(text, "execute ") || strings.HasPrefix(text, "execute fetch from ") {
		return "", false
	}
	_, sql, ok := strings.Cut(text, ": ")
	return sql, ok
}

// addDetail takes the text behind an EXECUTE, or the parameters of the extended protocol.
func addDetail(execution *usage.Execution, detail string) {
	switch kind, rest, _ := strings.Cut(detail, ": "); strings.ToLower(kind) {
	case "prepare":
		execution.SQL = WithoutPrepare(rest)
	case "parameters":
		for match := parameter.FindStringSubmatch(rest); match != nil; match = parameter.FindStringSubmatch(rest) {
			rest = rest[len(match[0]):]
			// Only a date is of use, so a longer value need not travel.
			if len(match[1]) > longestParameter {
				match[1] = ""
			}
			execution.Parameters = append(execution.Parameters, match[1])
		}
	}
}

const longestParameter = 40

func startsWith(sql, word string) bool {
	sql = strings.TrimSpace(sql)
	return len(sql) > len(word) && strings.EqualFold(sql[:len(word)], word)
}

var errTime = errors.New("the line has no valid time")

func (s Settings) parseTime(text string) (time.Time, error) {
	space := strings.LastIndexByte(text, ' ')
	if space < 0 {
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil {
			return time.Time{}, errTime
		}
		return time.UnixMilli(int64(seconds*1000 + 0.5)), nil
	}
	zone, layout := text[space+1:], " MST"
	numeric := strings.HasPrefix(zone, "+") || strings.HasPrefix(zone, "-")
	if numeric {
		layout = map[int]string{3: " -07", 5: " -0700", 6: " -07:00"}[len(zone)]
	}
	at, err := time.ParseInLocation(time.DateTime+layout, text, s.Zone)
	switch {
	case err != nil:
		return time.Time{}, errTime
	case !numeric && zone != "UTC" && zone != "GMT" && at.Location() != s.Zone:
		return time.Time{}, logfile.SettingError("the time zone " + zone + " could be one of several: give the server's log_timezone")
	}
	return at, nil
}
