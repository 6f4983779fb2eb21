package hivescan

import (
	"context"
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/hivesource"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
)

// nullValue is how a partition's name spells null.
const nullValue = "__HIVE_DEFAULT_PARTITION__"

var (
	// timeValue is a year, or starts with a year and a month.
	timeValue = regexp.MustCompile(`^(19|20)\d\d([-/_]?(0[1-9]|1[0-2]).*)?$`)
	yearKey   = regexp.MustCompile(`(?i)(^|_)(year|yr|yyyy|y)$`)
	// finerKey names a part of the time that an earlier key began.
	finerKey = regexp.MustCompile(`(?i)(^|_)(quarter|month|mon|mm|m|week|day|date|dt|ds|dd|d|hour|hr|hh|h|minute|min|mi)$`)
)

func (s session) Partitions(ctx context.Context, table connection.Table) ([]scan.Partition, error) {
	var all periods
	err := s.Query(ctx, "SHOW PARTITIONS "+s.Table(table), func(cells [][]byte) error {
		all.add(string(cells[0]))
		return nil
	})
	if refusal, refused := errors.AsType[*hivesource.RefusalError](err); refused && refusal.Reason == hivesource.Unpartitioned {
		return nil, nil
	}
	return all.newestFirst(s.Table(table)), err
}

// level is one key of a partition, with its value.
type level struct{ key, value string }

// periods are the stretches of time that a table's partitions cover. With keys such as dt and region, the newest
// "partition" is a day in all its regions, and not the region that sorts last.
type periods struct {
	keys   []string
	byName map[string][]level
}

// add takes a partition's name, such as dt=2026-01-10/region=eu.
func (p *periods) add(name string) {
	levels := lo.Map(strings.Split(name, "/"), func(part string, _ int) level {
		key, value, _ := strings.Cut(part, "=")
		return level{unescape(key), unescape(value)}
	})
	if p.keys == nil { // Names come sorted, so a time comes before a null.
		p.keys, p.byName = timeKeys(levels), map[string][]level{}
	}
	levels = lo.Filter(levels, func(l level, _ int) bool { return slices.Contains(p.keys, l.key) })
	if len(levels) == len(p.keys) && !lo.SomeBy(levels, func(l level) bool { return l.value == nullValue }) {
		p.byName[strings.Join(lo.Map(levels, func(l level, _ int) string { return l.key + "=" + l.value }), "/")] = levels
	}
}

func unescape(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}

// timeKeys returns the first key that holds a time, or else the very first, with those after it that make it finer.
// Four digits alone are a year only under such a name, as they may be the number of a shop.
func timeKeys(levels []level) []string {
	first := slices.IndexFunc(levels, func(l level) bool {
		return timeValue.MatchString(l.value) && (len(l.value) > len("2026") || yearKey.MatchString(l.key))
	})
	levels = levels[max(first, 0):]
	return lo.FilterMap(levels, func(l level, i int) (string, bool) { return l.key, i == 0 || finerKey.MatchString(l.key) })
}

func (p *periods) newestFirst(table string) []scan.Partition {
	names := lo.Keys(p.byName)
	for i := range slices.Backward(p.keys) {
		scan.NewestFirst(names, func(name string) string { return p.byName[name][i].value })
	}
	return lo.Map(names, func(name string, _ int) scan.Partition {
		// Both engines read a string as the key's own type, and open only the partitions that match.
		equal := lo.Map(p.byName[name], func(l level, _ int) string {
			return catalog.ScanAlias + "." + hivesource.Quote(l.key) + " = " + hivesource.Literal(l.value)
		})
		return scan.Partition{Name: name, From: table, Where: strings.Join(equal, " AND ")}
	})
}
