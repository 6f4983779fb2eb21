package discovery

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// Record is what a search reads from the system of record.
type Record interface {
	projector.Reader[Document]

	// Spell returns the names that documents use for these sources, owners and classifications. Sources are normalized,
	// and may be aliases; the others may be in any letter case. Unknown names are left out.
	Spell(ctx context.Context, tenant catalog.Tenant, names map[FacetField][]string) (map[FacetField][]string, error)
}

// Service answers searches.
type Service struct {
	record Record
	stores projector.Failover[Store]
}

// New returns a Service that asks whichever of stores is fit to answer.
func New(record Record, stores projector.Failover[Store]) *Service {
	return &Service{record: record, stores: stores}
}

// Search returns one page of the tenant's datasets. A dataset's place in the order depends on that dataset and the
// query alone, so a cursor stays good while others are written, and when another store takes over.
func (s *Service) Search(ctx context.Context, tenant catalog.Tenant, request Request) (Result, error) {
	match, err := Parse(request.Query)
	if err != nil {
		return Result{}, err
	}
	filter, err := request.Filter.values()
	if err != nil {
		return Result{}, err
	}
	window, err := page.Open[Position](page.Request{First: request.First, After: request.After}, "search", tenant, request.Query, filter)
	if err != nil {
		return Result{}, err
	}
	if err := s.addSpellings(ctx, tenant, filter); err != nil {
		return Result{}, err
	}

	query := Query{
		Match: match, Filter: filter, After: window.After, Limit: window.Limit(),
		WithTotal: request.WithTotal, WithFacets: request.WithFacets,
	}
	answer, err := projector.Ask(ctx, s.stores, tenant, projector.Recent, func(ctx context.Context, store Store) (Answer, error) {
		return store.Search(ctx, tenant, query)
	})
	if err != nil {
		return Result{}, err
	}

	found := page.Cut(window, answer.Hits, answer.Total, func(p Position) Position { return p })
	result := Result{Hits: make([]Hit, len(found.Items)), HasNext: found.HasNext}
	if request.WithTotal {
		result.Total = found.Total
	}
	for i, position := range found.Items {
		result.Hits[i] = Hit{ID: position.ID, Cursor: found.Cursors[i]}
	}
	if request.WithFacets {
		for _, field := range FacetFields() {
			result.Facets = append(result.Facets, Facet{Field: field, Values: append([]FacetValue{}, answer.Facets[field]...)})
		}
	}
	if request.WithMatches && match != nil && len(result.Hits) > 0 {
		err = s.addMatches(ctx, tenant, *match, result.Hits)
	}
	return result, err
}

// values checks the filter and returns its fields that have values, in a form that does not depend on their order.
func (f Filter) values() (map[FacetField][]string, error) {
	if len(f.Presences) == 0 {
		f.Presences = []catalog.Presence{catalog.Present, catalog.Referenced}
	}
	fields := map[FacetField][]string{
		Sources: f.Sources, Databases: f.Databases, Kinds: asStrings(f.Kinds), Presences: asStrings(f.Presences),
		Owners: f.Owners, Tags: f.Tags, Classifications: f.Classifications, SecurityLevels: f.SecurityLevels, Stages: f.Stages,
		ValueBands: f.ValueBands,
	}
	filter := map[FacetField][]string{}
	for _, field := range FacetFields() {
		given := fields[field]
		if len(given) > MaxFilterValues {
			return nil, catalog.LimitExceeded("the filter has %d %s, more than the limit of %d", len(given), field, MaxFilterValues)
		}
		var values []string
		for _, value := range given {
			if err := catalog.CheckName("one of the filter's "+string(field), value); err != nil {
				return nil, err
			}
			switch field {
			case Sources:
				values = append(values, catalog.NormalizeSource(value))
			case Databases: // Entries have it in lower case where the platform ignores case.
				values = append(values, value, strings.ToLower(value))
			default:
				values = append(values, value)
			}
		}
		if len(values) > 0 {
			filter[field] = sortedSet(values)
		}
	}
	return filter, nil
}

func asStrings[S ~string](values []S) []string {
	return lo.Map(values, func(value S, _ int) string { return string(value) })
}

// addSpellings keeps the names as given too, so that a field of unknown names matches nothing rather than everything.
func (s *Service) addSpellings(ctx context.Context, tenant catalog.Tenant, filter map[FacetField][]string) error {
	names := lo.PickByKeys(filter, []FacetField{Sources, Owners, Classifications})
	if len(names) == 0 {
		return nil
	}
	spellings, err := s.record.Spell(ctx, tenant, names)
	for field, values := range spellings {
		filter[field] = sortedSet(slices.Concat(filter[field], values))
	}
	return err
}

func (s *Service) addMatches(ctx context.Context, tenant catalog.Tenant, query Expr, hits []Hit) error {
	ids := lo.Map(hits, func(hit Hit, _ int) catalog.EntityID { return catalog.EntityID(hit.ID) })
	documents, err := s.record.Read(ctx, tenant, ids)
	if half := len(hits) / 2; errors.Is(err, projector.ErrTooLarge) && half > 0 {
		if err := s.addMatches(ctx, tenant, query, hits[:half]); err != nil {
			return err
		}
		return s.addMatches(ctx, tenant, query, hits[half:])
	}
	for _, document := range documents {
		hits[slices.Index(ids, document.ID)].Matches = findMatches(query, document.Body)
	}
	return err
}
