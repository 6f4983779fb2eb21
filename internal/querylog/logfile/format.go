// Package logfile reads logs that grow line by line, in flat memory and from where it stopped. It knows a file by how
// its content starts, so one that is renamed, copied or compressed is still the same file.
package logfile

import (
	"time"

	"github.com/headwater-catalog/headwater/internal/usage"
)

// Parser reads the records of one file, in order. A record is one line or several.
type Parser interface {
	// Starts reports whether a line starts a new record, after the lines of the last. Both have their line ends.
	Starts(line, record []byte) bool
	// Parse returns the zero entry for a record of no interest. Its errors quote nothing from the record.
	Parse(record string) (Entry, error)
}

// Format returns a parser for a file. last is for records that leave their time out: that of the record before the first
// that it will get or, at a file's start, the first time in the file.
type Format func(path string, last time.Time) Parser

// Carrier is a parser that must remember something of earlier records when reading resumes. That is stored.
type Carrier interface {
	Carry() string
	Resume(carry string)
}

// Entry is what one record says.
type Entry struct {
	At time.Time
	// Execution is nil for a record that only tells the time, or how an earlier one ended.
	Execution *usage.Execution
	// Turn is set where a log shows an execution before its outcome. A Pending one waits for the next entry with
	// the same Turn, and is left out if that one Fails and has the same Subject.
	Turn, Subject  string
	Pending, Fails bool
	// Failed says that Execution itself ended in an error.
	Failed bool
	// Complete says that the record proves that every read is being logged.
	Complete bool
	// Restart says that what is logged may have changed, so that it has to be proved again.
	Restart bool
}

// SettingError is a record that a wrong setting would explain. Until a file has given a statement, it stops the reading
// of that file, so that the file is not used up before the setting is mended.
type SettingError string

func (e SettingError) Error() string { return string(e) }
