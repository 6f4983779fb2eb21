package history

import (
	"context"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/registry"
)

// readingVersion is part of every basis. Raise it to have stored statements resolved again when they next run.
const readingVersion = "1"

// schemas resolves statements against the catalog.
type schemas struct {
	registry *registry.Registry
	tables   map[catalog.DatasetRef]table
	room     int // For the columns and column edges of new readings.
}

type table struct {
	columns []catalog.Column // Nil if unknown.
	digest  catalog.Digest
}

func newSchemas(names *registry.Registry, room int) *schemas {
	return &schemas{registry: names, tables: map[catalog.DatasetRef]table{}, room: room}
}

// refresh resolves the statements that are new or whose schemas have changed, and registers what they all name.
// It locks those datasets, so no schema changes before the commit without the statement's task being marked.
func (s *schemas) refresh(ctx context.Context, statements []*Statement) (resolved, unchanged []*Statement, err error) {
	var wanted []catalog.DatasetRef
	for _, statement := range statements {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		if statement.Reading.Basis.IsZero() {
			statement.Reading.LookUps = statement.Text.lookUps()
		}
		wanted = append(wanted, statement.Reading.LookUps...)
	}
	if err := s.load(ctx, lo.Uniq(wanted)); err != nil {
		return nil, nil, err
	}

	var certain, guessed []catalog.DatasetRef
	for _, statement := range statements {
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
		lookUps := statement.Reading.LookUps
		if basis := s.basis(lookUps); basis == statement.Reading.Basis {
			unchanged = append(unchanged, statement)
		} else {
			statement.Reading = statement.Text.read(lookUps, s.columns)
			statement.Reading.LookUps, statement.Reading.Basis = lookUps, basis
			if s.room -= statement.Reading.columns(); s.room < 0 {
				statement.Reading.dropColumns()
			}
			resolved = append(resolved, statement)
		}
		for _, use := range statement.Reading.Uses {
			if statement.Reading.Unread {
				guessed = append(guessed, use.Ref)
			} else {
				certain = append(certain, use.Ref)
			}
		}
	}
	if _, err := s.registry.Reserve(ctx, lo.Uniq(guessed)...); err != nil {
		return nil, nil, err
	}
	_, err = s.registry.Register(ctx, lo.Uniq(certain)...)
	return resolved, unchanged, err
}

func (s *schemas) load(ctx context.Context, refs []catalog.DatasetRef) error {
	ids, err := s.registry.Reserve(ctx, refs...)
	if err != nil {
		return err
	}
	if err := s.registry.LoadSchemas(ctx, ids...); err != nil {
		return err
	}
	for i, ref := range refs {
		columns := s.registry.Columns(s.registry.Facts(ids[i]).Verdict().Schema)
		s.tables[ref] = table{columns, catalog.SchemaDigest(columns)}
	}
	return nil
}

func (s *schemas) columns(ref catalog.DatasetRef) []catalog.Column { return s.tables[ref].columns }

func (s *schemas) basis(refs []catalog.DatasetRef) catalog.Digest {
	parts := []string{readingVersion}
	for _, ref := range refs {
		digest := s.tables[ref].digest
		parts = append(parts, string(digest[:]))
	}
	return catalog.NewDigest(parts...)
}
