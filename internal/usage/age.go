package usage

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Calendar is the partition keys that say which day a partition holds: Date, or Year with any of Month and Day.
// Without either, partitions have no age. Its JSON form is stored.
type Calendar struct {
	Date  string `json:"date,omitempty"`
	Year  string `json:"year,omitempty"`
	Month string `json:"month,omitempty"`
	Day   string `json:"day,omitempty"`
}

var timeKey = regexp.MustCompile(`(?i)(^|_)(dt|ds|pt|ts|date|day|month|ym|ymd|time|timestamp)($|_)|(date|_at)$`)

// CalendarOf finds the keys among a table's columns. Only one kind of key counts, so that a
// filter on a shop's number that looks like a date cannot pass for a bound on time.
func CalendarOf(columns []catalog.Column) Calendar {
	keys := lo.Filter(columns, func(c catalog.Column, _ int) bool { return c.PartitionKey })
	named := func(names ...string) string {
		key, _ := lo.Find(keys, func(c catalog.Column) bool { return slices.Contains(names, strings.ToLower(c.Name)) })
		return key.Name
	}
	if year := named("year", "yr", "yyyy", "y"); year != "" {
		return Calendar{Year: year, Month: named("month", "mon", "mm", "m"), Day: named("day", "dd", "d")}
	}
	key, _ := lo.Find(keys, func(c catalog.Column) bool {
		kind := strings.ToLower(c.Type)
		return strings.HasPrefix(kind, "date") || strings.HasPrefix(kind, "timestamp") || timeKey.MatchString(c.Name)
	})
	return Calendar{Date: key.Name}
}

// Oldest returns the first day that a read can reach, given the values that it allows as the lowest of each key.
// It reports false if they do not bound the read.
func (c Calendar) Oldest(lowest func(key string) []string) (time.Time, bool) {
	if c.Year == "" {
		day, ok := least(lowest(c.Date), parseDay)
		return time.Unix(day, 0).UTC(), ok && c.Date != ""
	}
	number := func(key string, most int64) (int, bool) {
		n, ok := least(lowest(key), func(value string) (int64, bool) {
			n, err := strconv.ParseInt(value, 10, 64)
			return n, err == nil && n >= 1 && n <= most
		})
		return lo.Ternary(ok, int(n), 1), ok
	}
	year, ok := number(c.Year, 9999)
	month, _ := number(c.Month, 12)
	day, _ := number(c.Day, 31)
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC), ok && year >= firstYear
}

// Span is what a partition's values say of the time that it holds. They give its start, and not always its end.
type Span struct {
	Start time.Time // Of its first day.
	Late  bool      // It starts after midnight, so the partition before may hold a part of that day.
	Until time.Time // It holds at least the days before this one.
}

// SpanOf reads a partition's values, by key. It reports false if one of the calendar's is no date or no part of one.
func (c Calendar) SpanOf(value func(key string) string) (Span, bool) {
	start, ok := c.Oldest(func(key string) []string { return []string{value(key)} })
	span := Span{Start: start, Until: start.Add(Day)}
	is := func(key string, part int) bool {
		n, err := strconv.Atoi(value(key))
		return key == "" || err == nil && n == part
	}
	switch date := value(c.Date); {
	case c.Year != "" && (!is(c.Month, int(start.Month())) || !is(c.Day, start.Day())):
		return Span{}, false
	case c.Year != "" && c.Month == "":
		span.Until = start.AddDate(1, 0, 0)
	case c.Year != "" && c.Day == "", c.Year == "" && len(date) < len("20060102"):
		span.Until = start.AddDate(0, 1, 0)
	case len(date) > len(time.DateOnly):
		span.Late = strings.Trim(date[len(time.DateOnly):], " T0:.+Z") != ""
	}
	return span, ok
}

// Age returns the days from a partition's day to that of a read. One in the future is as young as today's.
func Age(partition, read time.Time) int {
	return int(max(0, (DayOf(read).Unix()-partition.Unix())/int64(Day/time.Second)))
}

// least reports false unless every value can be read.
func least(values []string, parse func(string) (int64, bool)) (lowest int64, ok bool) {
	for i, value := range values {
		n, ok := parse(value)
		if !ok {
			return 0, false
		}
		if i == 0 || n < lowest {
			lowest = n
		}
	}
	return lowest, len(values) > 0
}

// firstYear keeps other numbers from passing for dates.
const firstYear = 1900

// layouts has the ways to write a day or a month, by their length.
var layouts = map[int][]string{
	10: {"2006-01-02", "2006/01/02", "2006_01_02", "2006010215"}, 8: {"20060102"}, 7: {"2006-01"}, 6: {"200601"},
}

// parseDay returns the Unix time at which the day starts. It ignores a time of day.
func parseDay(value string) (int64, bool) {
	const whole = len(time.DateOnly)
	if len(value) > whole && strings.ContainsRune(" T-", rune(value[whole])) {
		value = value[:whole]
	}
	for _, layout := range layouts[len(value)] {
		if at, err := time.Parse(layout, value); err == nil && at.Year() >= firstYear {
			return DayOf(at).Unix(), true
		}
	}
	return 0, false
}
