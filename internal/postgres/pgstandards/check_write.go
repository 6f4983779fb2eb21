package pgstandards

import (
	"cmp"
	"context"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// replacement is the rows of those datasets of a batch that stand otherwise than they did.
type replacement struct {
	standings  []dbsqlc.StandingsInsertParams
	fields     []dbsqlc.FieldColumnsInsertParams
	violations []dbsqlc.ViolationsInsertParams
}

// replace judges a batch, which is all the datasets with ids after one and up to another, and rewrites those that differ.
func (c *check) replace(ctx context.Context, b batch, after, last catalog.DatasetID) error {
	rows, err := c.queries.StandingsShowRange(ctx, c.tenant, after, last)
	if err != nil {
		return err
	}
	outdated := lo.Associate(rows, func(row dbsqlc.StandingsShowRangeRow) (catalog.DatasetID, catalog.Digest) {
		return row.DatasetID, row.Digest
	})
	var r replacement
	for _, s := range b {
		standing := c.judge.Judge(&s.Subject)
		if s.Layer() == "" && len(standing.Fields) == 0 {
			continue
		}
		if digest := digestOf(s, standing); outdated[s.id] == digest {
			delete(outdated, s.id)
		} else {
			c.add(&r, s, standing, digest)
		}
	}
	var former []dbsqlc.StandingsDeleteRow
	if len(outdated) > 0 {
		if former, err = c.queries.StandingsDelete(ctx, c.tenant, lo.Keys(outdated)); err != nil {
			return err
		}
	}
	gone, came := carryOver(former, r.violations)
	c.news.add(gone, came)
	if err := c.sample(ctx, came); err != nil {
		return err
	}
	return c.insert(ctx, r)
}

// digestOf covers all that the dataset's rows hold.
func digestOf(s *subject, standing standards.Standing) catalog.Digest {
	parts := []string{s.Name, string(s.Source.ID[:]), s.Layer()}
	for _, f := range standing.Fields {
		parts = append(parts, f.Column, f.Field.Name, string(f.Field.TermID[:]))
	}
	for _, f := range standing.Findings {
		parts = append(parts, "", string(f.Kind), f.Column, string(f.Input[:]), string(f.Severity), f.Message, f.Field)
		for _, task := range f.Tasks {
			parts = append(parts, string(task[:]))
		}
	}
	return catalog.NewDigest(parts...)
}

func (c *check) add(r *replacement, s *subject, standing standards.Standing, digest catalog.Digest) {
	r.standings = append(r.standings, dbsqlc.StandingsInsertParams{Tenant: c.tenant, DatasetID: s.id, Layer: s.Layer(), Digest: digest})
	for _, f := range standing.Fields {
		r.fields = append(r.fields, dbsqlc.FieldColumnsInsertParams{
			Tenant: c.tenant, DatasetID: s.id, ColumnKey: f.Column, FieldKey: standards.Key(f.Field.Name), TermID: f.Field.TermID,
		})
	}
	for _, f := range standing.Findings {
		r.violations = append(r.violations, dbsqlc.ViolationsInsertParams{
			Tenant: c.tenant, DatasetID: s.id, ID: catalog.NewViolationID(c.tenant, s.id, string(f.Kind), f.Column, f.Input),
			Kind: string(f.Kind), ColumnKey: f.Column, InputID: f.Input, TaskIds: append([]catalog.TaskID{}, f.Tasks...),
			DatasetName: s.Name, SourceID: s.Source.ID, Layer: s.Layer(), Field: f.Field, Severity: string(f.Severity), Message: f.Message, Since: c.began,
		})
	}
}

// carryOver lets the violations that were there keep their age, and returns the others.
func carryOver(former []dbsqlc.StandingsDeleteRow, found []dbsqlc.ViolationsInsertParams) (gone, came []note) {
	left := lo.KeyBy(former, func(row dbsqlc.StandingsDeleteRow) catalog.ViolationID { return row.ID })
	for i, v := range found {
		if was, stays := left[v.ID]; stays {
			found[i].Since = was.Since
			delete(left, v.ID)
		} else {
			came = append(came, note{uuid.UUID(v.DatasetID), v.Kind, v.ColumnKey, v.Message})
		}
	}
	for _, v := range left {
		gone = append(gone, note{uuid.UUID(v.DatasetID), v.Kind, v.ColumnKey, v.Message})
	}
	return gone, came
}

func (c *check) insert(ctx context.Context, r replacement) error {
	if len(r.standings) == 0 {
		return nil
	}
	_, standingsErr := c.queries.StandingsInsert(ctx, r.standings)
	_, fieldsErr := c.queries.FieldColumnsInsert(ctx, r.fields)
	_, violationsErr := c.queries.ViolationsInsert(ctx, r.violations)
	return cmp.Or(standingsErr, fieldsErr, violationsErr)
}
