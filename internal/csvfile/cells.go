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
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2006年1月2日", "2.1.2006",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006", "Jan 2 2006",
	}
	dayFirstLayouts   = []string{"2/1/2006", "2-1-2006"}
	monthFirstLayouts = []string{"1/2/2006", "1-2-2006"}
	clockLayouts      = []string{"", " 15:04", " 15:04:05", "T15:04:05", "T15:04:05Z07:00", " 15:04:05Z07:00", " 3:04 PM", " 3:04:05 PM"}
)

// Dates reads the dates of one column, where a 31/03/2026 settles what its 01/02/2026 means.
type Dates struct{ dayFirst, monthFirst bool }

// Learn takes note of a cell. Call it for all of the column before Time.
func (d *Dates) Learn(cell string) {
	if !strings.ContainsAny(cell, "/-") {
		return
	}
	switch byDay, byMonth := !parse(cell, dayFirstLayouts).IsZero(), !parse(cell, monthFirstLayouts).IsZero(); {
	case byDay && !byMonth:
		d.dayFirst = true
	case byMonth && !byDay:
		d.monthFirst = true
	}
}

// Time reads a date, which may have a time of day. Without a zone it is in UTC. One that the column leaves open to two
// readings is an error.
func (d *Dates) Time(cell string) (time.Time, error) {
	if found := parse(cell, dateLayouts); !found.IsZero() {
		return found, nil
	}
	switch byDay, byMonth := parse(cell, dayFirstLayouts), parse(cell, monthFirstLayouts); {
	case byDay.IsZero() && byMonth.IsZero():
		return time.Time{}, fmt.Errorf("%.40q is not a date such as 2026-03-31", cell)
	case byDay.IsZero(), d.monthFirst && !d.dayFirst:
		return byMonth, nil
	case byMonth.IsZero(), byDay.Equal(byMonth), d.dayFirst && !d.monthFirst:
		return byDay, nil
	default:
		return time.Time{}, fmt.Errorf("%.40q may be either day: write %s or %s", cell, byDay.Format(time.DateOnly), byMonth.Format(time.DateOnly))
	}
}

// parse returns the zero time if no layout fits.
func parse(cell string, layouts []string) time.Time {
	for _, date := range layouts {
		for _, clock := range clockLayouts {
			if read, err := time.Parse(date+clock, cell); err == nil {
				return read.UTC().Truncate(time.Second)
			}
		}
	}
	return time.Time{}
}
