package pgstandards

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// A batch ends at so many datasets, or once their schemas take so many bytes as PostgreSQL stores them.
const (
	batchDatasets = 1000
	batchBytes    = 1 << 20
)

type subject struct {
	standards.Subject

	id catalog.DatasetID
}

type batch []*subject

// readBatch returns the next datasets, with the facts that their standards ask for.
func (c *check) readBatch(ctx context.Context, after catalog.DatasetID) (batch, error) {
	rows, err := c.queries.StandardSubjectsPage(ctx, dbsqlc.StandardSubjectsPageParams{
		Tenant: c.tenant, After: after, WithColumns: c.judge.NeedsColumns(), RowLimit: batchDatasets, Budget: batchBytes,
	})
	if err != nil {
		return nil, err
	}
	b := make(batch, len(rows))
	for i, row := range rows {
		columns, err := decode[[]catalog.Column]([]byte(row.Columns))
		if err != nil {
			return nil, err
		}
		b[i] = &subject{c.judge.Subject(row.SourceID, row.Name), row.ID}
		b[i].Described = row.Described
		b[i].Columns = lo.FilterMap(columns, func(c catalog.Column, _ int) (standards.Column, bool) {
			return standards.Column{Name: c.Name, Type: c.Type, Described: strings.TrimSpace(c.Description) != ""}, !c.Nested
		})
		c.tally.Add(&b[i].Subject, row.HasSchema)
	}
	for _, read := range []func(context.Context, batch) error{c.readOwners, c.readLabels, c.readDescriptions, c.readLinks, c.readInputs} {
		if err := read(ctx, b); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// those returns the subjects that a fact bears on, by id.
func (b batch) those(needs func(*subject) bool) map[catalog.DatasetID]*subject {
	return lo.FilterSliceToMap(b, func(s *subject) (catalog.DatasetID, *subject, bool) { return s.id, s, needs(s) })
}

func (c *check) readOwners(ctx context.Context, b batch) error {
	wanted := b.those(func(s *subject) bool { return s.Needs(standards.Owner) })
	owned, err := c.queries.StandardSubjectsOwned(ctx, c.tenant, lo.Keys(wanted))
	for _, id := range owned {
		wanted[id].Owned = true
	}
	return err
}

func (c *check) readLabels(ctx context.Context, b batch) error {
	wanted := b.those(func(s *subject) bool { return s.Needs(standards.Classification) })
	classified, err := c.queries.StandardSubjectsClassified(ctx, c.tenant, lo.Keys(wanted))
	for _, id := range classified {
		wanted[id].Classified = true
	}
	return err
}

func (c *check) readDescriptions(ctx context.Context, b batch) error {
	wanted := b.those(func(s *subject) bool { return s.Needs(standards.Description) || s.Needs(standards.ColumnDescriptions) })
	rows, err := c.queries.StandardSubjectsDescribed(ctx, c.tenant, lo.Keys(wanted))
	for id, written := range lo.GroupBy(rows, func(row dbsqlc.StandardSubjectsDescribedRow) catalog.DatasetID { return row.DatasetID }) {
		s, key := wanted[id], wanted[id].Source.Platform.ColumnKey
		described := lo.Associate(written, func(row dbsqlc.StandardSubjectsDescribedRow) (string, bool) { return key(row.ColumnKey), true })
		s.Described = s.Described || described[""]
		for i, column := range s.Columns {
			s.Columns[i].Described = column.Described || described[key(column.Name)]
		}
	}
	return err
}

func (c *check) readLinks(ctx context.Context, b batch) error {
	wanted := b.those(func(s *subject) bool { return len(s.Columns) > 0 })
	links, err := c.FieldLinks(ctx, c.tenant, lo.Keys(wanted))
	for id, own := range links {
		wanted[id].Link(own)
	}
	return err
}

func (c *check) readInputs(ctx context.Context, b batch) error {
	wanted := b.those(func(s *subject) bool { return s.NeedsReads() })
	reads, err := c.Reads(ctx, c.tenant, lo.Keys(wanted))
	for id, own := range reads {
		wanted[id].Reads = own
	}
	return err
}
