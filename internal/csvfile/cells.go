package csvfile

import (
	"fmt"
	"strings"
	"time"
)

// Flag reads a yes or a no. An empty cell is a no.
func Flag(cell string) (flag, ok bool) {
	switch strings.ToLower(cell) {
	case "yes", "y", "true", "t", "1", "x", "是":
		return true, true
	case "no", "n", "false", "f", "0", "-", "否", "":
		return false, true
	default:
		return false, false
	}
}

var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2.1.2006", "2/1/2006", "1/2/2006", "2-1-2006", "1-2-2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006",
	}
	clockLayouts = []string{"", " 15:04", " 15:04:05", "T15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 3:04 PM", " 3:04:05 PM"}
)

// Time reads a date, which may have a time of day. Without a zone it is in UTC. A date such as 01/02/2026, which
// can be read in two ways, is an error.
func Time(cell string) (time.Time, error) {
	var found time.Time
	for _, date := range dateLayouts {
		for _, clock := range clockLayouts {
			switch read, err := time.Parse(date+clock, cell); {
			case err != nil:
			case found.IsZero():
				found = read.UTC().Truncate(time.Second)
			case !found.Equal(read.Truncate(time.Second)):
				return time.Time{}, fmt.Errorf("%.40q may be either day: write %s or %s", cell, found.Format(time.DateOnly), read.Format(time.DateOnly))
			}
		}
	}
	if found.IsZero() {
		return found, fmt.Errorf("%.40q is not a date such as 2026-03-31", cell)
	}
	return found, nil
}
