package pgvalue

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/usage"
)

const partitionsScan = `
SELECT name_id, key_values, byte_count, CASE WHEN $3 THEN name END
FROM partitions WHERE tenant = $1 AND ($2::name_id[] IS NULL OR name_id = ANY ($2))`

// readPartitions dates each distinct list of values once for each set of keys, as most tables have the same days.
func (s *surveyor) readPartitions(ctx context.Context) error {
	type listing struct {
		layout estate.Layout
		values []int32 // Of each partition, in distinct.
	}
	listings, numbers := map[int32]*listing{}, map[string]int32{}
	var distinct []string
	if err := scan(ctx, s.tx, func(r row) {
		i, ok := s.index.find(r.id(0))
		if !ok || !s.sized[i] || lo.ValueOr(s.sizedBy, i, r.id(0)) != r.id(0) {
			return
		}
		l := listings[i]
		if l == nil {
			l = new(listing)
			listings[i] = l
		}
		number, seen := numbers[string(r.json(1))]
		if !seen {
			number, distinct = int32(len(distinct)), append(distinct, string(r.json(1)))
			numbers[distinct[number]] = number
		}
		p := estate.Partition{Name: string(r[3]), Bytes: -1}
		if r[2] != nil {
			p.Bytes = r.bigint(2)
		}
		l.layout.Partitions, l.values = append(l.layout.Partitions, p), append(l.values, number)
	}, partitionsScan, s.tenant, s.names, s.scope.Names); err != nil || len(listings) == 0 {
		return err
	}

	calendars, err := s.readCalendars(ctx, lo.MapToSlice(listings, func(i int32, _ *listing) catalog.DatasetID { return s.Datasets[i].ID }))
	if err != nil {
		return err
	}
	for i, l := range listings {
		dated, calendar := l.layout.Partitions[:0], calendars[s.Datasets[i].ID]
		for j, p := range l.layout.Partitions {
			if span := calendar.span(l.values[j], distinct); span.From != 0 {
				p.From, p.Before, p.Late = span.From, span.Before, span.Late
				dated = append(dated, p)
			}
		}
		l.layout.Partitions, l.layout.Undated = dated, len(l.values)-len(dated)
		l.layout.Settle()
		s.Datasets[i].Note().Layout, l.values = &l.layout, nil
	}
	return nil
}

// calendar dates the partitions of tables with the same keys. A nil one dates none.
type calendar struct {
	keys  []catalog.Column
	spans map[int32]estate.Partition
}

func (s *surveyor) readCalendars(ctx context.Context, ids []catalog.DatasetID) (map[catalog.DatasetID]*calendar, error) {
	rows, err := s.queries.EstatePartitionKeys(ctx, s.tenant, ids)
	if err != nil {
		return nil, err
	}
	byDataset, byKeys := map[catalog.DatasetID]*calendar{}, map[string]*calendar{}
	for _, row := range rows {
		if byKeys[string(row.Keys)] == nil {
			keys, err := decode(row.Keys, []catalog.Column{})
			if err != nil {
				return nil, err
			}
			byKeys[string(row.Keys)] = &calendar{keys, map[int32]estate.Partition{}}
		}
		byDataset[row.ID] = byKeys[string(row.Keys)]
	}
	return byDataset, nil
}

// span returns the days of a partition with one of the distinct lists of values, or zeros if it has no date.
func (c *calendar) span(number int32, distinct []string) estate.Partition {
	if c == nil {
		return estate.Partition{}
	}
	p, known := c.spans[number]
	if known {
		return p
	}
	if values, err := decode([]byte(distinct[number]), []string{}); err == nil && len(values) == len(c.keys) {
		span, ok := usage.CalendarOf(c.keys).SpanOf(func(key string) string {
			return lo.NthOrEmpty(values, lo.Ternary(key == "", len(values), slices.IndexFunc(c.keys, func(k catalog.Column) bool { return k.Name == key })))
		})
		if ok {
			p = estate.Partition{From: estate.DayOf(span.Start), Before: estate.DayOf(span.Until), Late: span.Late}
		}
	}
	c.spans[number] = p
	return p
}

// readOutflows finds the tasks whose reach is unknown. A script and the log of its runs each give an edge between the
// same two datasets, so one that was watched answers for the others.
func (s *surveyor) readOutflows(ctx context.Context) error {
	var partitioned []catalog.DatasetID
	for i := range s.Datasets {
		if d := &s.Datasets[i]; d.Particulars().Layout != nil {
			partitioned = append(partitioned, d.ID)
		}
	}
	if len(partitioned) == 0 {
		return nil
	}
	rows, err := s.queries.EstateOutflows(ctx, s.since, s.tenant, partitioned)
	watched := map[[2]catalog.DatasetID]bool{}
	for _, row := range rows {
		if row.Watched {
			watched[[2]catalog.DatasetID{row.FromID, row.ToID}] = true
		}
	}
	rows = lo.Reject(rows, func(row dbsqlc.EstateOutflowsRow, _ int) bool {
		return watched[[2]catalog.DatasetID{row.FromID, row.ToID}]
	})
	slices.SortFunc(rows, func(a, b dbsqlc.EstateOutflowsRow) int {
		return cmp.Or(a.FromID.Compare(b.FromID), a.ToID.Compare(b.ToID), a.TaskID.Compare(b.TaskID))
	})
	for _, row := range slices.Compact(rows) {
		layout := s.dataset(row.FromID).Particulars().Layout
		layout.Unwatched = append(layout.Unwatched, estate.Outflow{To: row.ToID, Task: row.TaskID})
	}
	return err
}
