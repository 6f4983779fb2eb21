package standards

import (
	"cmp"
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/standards/glossary"
)

// Reader reads standards, and what they refer to.
type Reader interface {
	// Standards returns none for a tenant that has never had any.
	Standards(context.Context, catalog.Tenant) (Standards, error)
	AllSources(context.Context, catalog.Tenant) ([]catalog.Source, error)
	Terms(context.Context, catalog.Tenant, []catalog.TermID) (map[catalog.TermID]glossary.Term, error)
	FieldLinks(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID][]FieldLink, error)
}

// Store keeps standards, and what checks find.
type Store interface {
	Reader
	CheckStore

	// EditStandards runs fn in a transaction. A tenant's edits of its standards and of its glossary take turns.
	EditStandards(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
}

// Tx is one edit. Saving standards or a link makes the last check stale.
type Tx interface {
	Reader
	governance.ColumnReader

	AllTerms(context.Context, catalog.Tenant) ([]glossary.Term, error)
	SaveStandards(context.Context, catalog.Tenant, Standards) error
	// SetFieldLink takes a column's link away if the field's key is empty.
	SetFieldLink(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, column, field string) error
	Violations(context.Context, catalog.Tenant, []catalog.ViolationID) (map[catalog.ViolationID]Violation, error)
	// SetWaiver ends the waivers if it is given nil.
	SetWaiver(context.Context, catalog.Tenant, []catalog.ViolationID, *Waiver) error
}

// Feed is the change feed, by whose head a check knows what it has seen.
type Feed interface {
	Publish(context.Context, catalog.Tenant) error
}

// Service edits standards, and keeps their violations current.
type Service struct {
	store Store
	feed  Feed
}

// New returns a service on store.
func New(store Store, feed Feed) *Service { return &Service{store, feed} }

// ReadJudge returns the judge of a tenant's standards as they are now.
func ReadJudge(ctx context.Context, r Reader, tenant catalog.Tenant) (*Judge, error) {
	all, err := r.Standards(ctx, tenant)
	if err != nil || len(all.Layers)+len(all.Fields) == 0 {
		return NewJudge(Standards{}, nil), err
	}
	sources, err := r.AllSources(ctx, tenant)
	return NewJudge(all, sources), err
}

// FieldColumns returns those of a dataset's columns that are standard fields now.
func (s *Service) FieldColumns(ctx context.Context, tenant catalog.Tenant, dataset catalog.Dataset, columns []string) ([]FieldColumn, error) {
	judge, err := ReadJudge(ctx, s.store, tenant)
	if err != nil {
		return nil, err
	}
	links, err := s.store.FieldLinks(ctx, tenant, []catalog.DatasetID{dataset.ID})
	subject := judge.Subject(dataset.SourceID, dataset.Name)
	subject.Columns = lo.Map(columns, func(name string, _ int) Column { return Column{Name: name} })
	subject.Link(links[dataset.ID])
	return judge.Judge(&subject).Fields, err
}

// SetLayer creates or replaces a layer. Its position is from 1; without one it keeps its place, or comes last.
func (s *Service) SetLayer(ctx context.Context, tenant catalog.Tenant, layer Layer, position *int) error {
	return s.edit(ctx, tenant, func(_ Tx, all *Standards) error {
		place := all.LayerIndex(layer.Name)
		if place >= 0 {
			all.Layers = slices.Delete(all.Layers, place, place+1)
		} else {
			place = len(all.Layers)
		}
		if place = lo.FromPtrOr(position, place+1) - 1; place < 0 || place > len(all.Layers) {
			return catalog.Invalid("the position is %d, and must be between 1 and %d", place+1, len(all.Layers)+1)
		}
		all.Layers = slices.Insert(all.Layers, place, layer)
		return nil
	})
}

// RemoveLayer removes a layer that nothing else names.
func (s *Service) RemoveLayer(ctx context.Context, tenant catalog.Tenant, name string) error {
	return s.edit(ctx, tenant, func(_ Tx, all *Standards) error {
		place := all.LayerIndex(name)
		if place < 0 {
			return noLayer(name)
		}
		spelled := all.Layers[place].Name
		all.Layers = slices.Delete(all.Layers, place, place+1)
		if reader, found := lo.Find(all.Layers, func(l Layer) bool { return slices.Contains(l.Reads, spelled) }); found {
			return catalog.Conflict("the layer %q may still read %q: change that first", reader.Name, spelled)
		}
		if field, found := lo.Find(all.Fields, func(f Field) bool { return slices.Contains(f.Layers, spelled) }); found {
			return catalog.Conflict("the standard field %q still holds in %q: change that first", field.Name, spelled)
		}
		return nil
	})
}

// SetField creates or replaces a standard field.
func (s *Service) SetField(ctx context.Context, tenant catalog.Tenant, field Field) error {
	return s.edit(ctx, tenant, func(tx Tx, all *Standards) error {
		terms, err := tx.Terms(ctx, tenant, []catalog.TermID{field.TermID})
		if err == nil && !field.TermID.IsZero() && len(terms) == 0 {
			err = catalog.NotFound("%s does not exist", field.TermID)
		}
		all.Fields = append(slices.DeleteFunc(all.Fields, func(f Field) bool { return Key(f.Name) == Key(field.Name) }), field)
		return err
	})
}

// RemoveField removes a standard field. Its links stay, so that a file which left it out by mistake loses nothing.
func (s *Service) RemoveField(ctx context.Context, tenant catalog.Tenant, name string) error {
	return s.edit(ctx, tenant, func(_ Tx, all *Standards) error {
		place := all.FieldIndex(name)
		if place < 0 {
			return noField(name)
		}
		all.Fields = slices.Delete(all.Fields, place, place+1)
		return nil
	})
}

func noSource(name string) error { return catalog.NotFound("there is no source named %.80q", name) }

func noLayer(name string) error { return catalog.NotFound("there is no layer named %.80q", name) }

func noField(name string) error {
	return catalog.NotFound("there is no standard field named %.80q", name)
}

// edit stores standards as change leaves them, unless they then have a flaw.
func (s *Service) edit(ctx context.Context, tenant catalog.Tenant, change func(Tx, *Standards) error) error {
	return s.store.EditStandards(ctx, tenant, func(tx Tx) error {
		all, err := tx.Standards(ctx, tenant)
		if err != nil {
			return err
		}
		sources, err := tx.AllSources(ctx, tenant)
		if err != nil {
			return err
		}
		if err := cmp.Or(change(tx, &all), all.checkSize()); err != nil {
			return err
		}
		if flaws := all.validate(sources); len(flaws) > 0 {
			return flaws[0].err
		}
		all.sortFields()
		return tx.SaveStandards(ctx, tenant, all)
	})
}

func (s Standards) sortFields() {
	slices.SortFunc(s.Fields, func(a, b Field) int { return cmp.Compare(Key(a.Name), Key(b.Name)) })
}

// LinkField says which standard field a column is. Without a field, the column goes by its name again.
func (s *Service) LinkField(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, column string, field *string) error {
	return s.store.EditStandards(ctx, tenant, func(tx Tx) error {
		dataset, key, err := governance.FindColumn(ctx, tx, tenant, id, column)
		if err != nil {
			return err
		}
		all, err := tx.Standards(ctx, tenant)
		if err == nil && field != nil && all.FieldIndex(*field) < 0 {
			err = noField(*field)
		}
		if err != nil {
			return err
		}
		return tx.SetFieldLink(ctx, tenant, dataset, key, Key(lo.FromPtr(field)))
	})
}
