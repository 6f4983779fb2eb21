package value

import (
	"context"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// PolicyStore changes what people set.
type PolicyStore interface {
	// Edit runs fn in a transaction, perhaps again after a rollback, and asks for a valuation. A tenant's edits take turns.
	Edit(ctx context.Context, tenant catalog.Tenant, fn func(PolicyTx) error) error
}

// PolicyTx is one transaction. A read by ids follows aliases, and leaves out what it does not find.
type PolicyTx interface {
	Sources(context.Context, catalog.Tenant, []catalog.SourceID) (map[catalog.SourceID]catalog.Source, error)
	Settings(context.Context, catalog.Tenant) (estate.Settings, error)
	SaveSettings(context.Context, catalog.Tenant, estate.Settings) error
	Domains(context.Context, catalog.Tenant) ([]estate.Domain, error)
	SaveDomain(context.Context, catalog.Tenant, estate.Domain) error
	RemoveDomain(ctx context.Context, tenant catalog.Tenant, name string) (found bool, err error)
	// SavePrice removes the price if it is nil.
	SavePrice(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID, price *float64) error
	// SaveImportance removes the importance if it is empty. An unknown dataset is NotFound.
	SaveImportance(context.Context, catalog.Tenant, catalog.DatasetID, estate.Importance) error
}

// ChangeSettings applies change to the tenant's settings.
func (s *Service) ChangeSettings(ctx context.Context, tenant catalog.Tenant, change func(*estate.Settings)) error {
	return s.store.Edit(ctx, tenant, func(tx PolicyTx) error {
		settings, err := tx.Settings(ctx, tenant)
		if err != nil {
			return err
		}
		change(&settings)
		settings.Currency = strings.ToUpper(strings.TrimSpace(settings.Currency))
		if err := settings.Check(); err != nil {
			return err
		}
		return tx.SaveSettings(ctx, tenant, settings)
	})
}

// SetImportance gives a dataset an importance in place of its domain's, or takes it back if it is empty.
func (s *Service) SetImportance(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, importance estate.Importance) error {
	return s.store.Edit(ctx, tenant, func(tx PolicyTx) error { return tx.SaveImportance(ctx, tenant, id, importance) })
}

const maxPrice = 1e9

// SetPrice sets what a GiB in a source costs for a month, or takes that back given nil. It returns the source's id.
func (s *Service) SetPrice(ctx context.Context, tenant catalog.Tenant, source string, price *float64) (id catalog.SourceID, err error) {
	if price != nil && !(*price >= 0 && *price <= maxPrice) {
		return id, catalog.Invalid("the price is %g, and must be from 0 to %.0f", *price, maxPrice)
	}
	if err := catalog.CheckName("a source's name", source); err != nil {
		return id, err
	}
	err = s.store.Edit(ctx, tenant, func(tx PolicyTx) error {
		sources, err := sourcesNamed(ctx, tx, tenant, []string{source})
		if err != nil {
			return err
		}
		if id = sources[source].ID; id.IsZero() {
			return unknownSource(source)
		}
		return tx.SavePrice(ctx, tenant, id, price)
	})
	return id, err
}

// SetDomain creates a domain, or replaces the one with its name. A place can be in only one.
func (s *Service) SetDomain(ctx context.Context, tenant catalog.Tenant, domain estate.Domain) (estate.Domain, error) {
	domain.Name = strings.TrimSpace(domain.Name)
	if err := checkDomain(domain); err != nil {
		return domain, err
	}
	ctx, note := audit.Noting(ctx)
	note.Details = map[string]string{"places": strings.Join(lo.Map(domain.Places, func(p estate.Place, _ int) string {
		return strings.TrimSpace(catalog.NormalizeSource(p.Source) + " " + lo.FromPtr(p.Database))
	}), ", ")}
	return domain, s.store.Edit(ctx, tenant, func(tx PolicyTx) error {
		others, err := tx.Domains(ctx, tenant)
		if err != nil {
			return err
		}
		others = lo.Reject(others, func(d estate.Domain, _ int) bool { return strings.EqualFold(d.Name, domain.Name) })
		if len(others) >= estate.MaxListed {
			return catalog.LimitExceeded("there are %d domains, which is the limit", len(others))
		}
		if err := checkPlaces(ctx, tx, tenant, domain, others); err != nil {
			return err
		}
		return tx.SaveDomain(ctx, tenant, domain)
	})
}

// RemoveDomain removes the domain with a name, in any letter case.
func (s *Service) RemoveDomain(ctx context.Context, tenant catalog.Tenant, name string) error {
	if err := catalog.CheckName("a domain's name", name); err != nil {
		return err
	}
	return s.store.Edit(ctx, tenant, func(tx PolicyTx) error {
		found, err := tx.RemoveDomain(ctx, tenant, strings.TrimSpace(name))
		if err == nil && !found {
			return catalog.NotFound("there is no domain %q", name)
		}
		return err
	})
}

func checkDomain(domain estate.Domain) error {
	if len(domain.Places) > estate.MaxListed {
		return catalog.LimitExceeded("%d places are more than the limit of %d", len(domain.Places), estate.MaxListed)
	}
	for _, place := range domain.Places {
		if err := catalog.CheckName("a source's name", place.Source); err != nil {
			return err
		}
		if place.Database != nil {
			if err := catalog.CheckName("a database's name", *place.Database); err != nil {
				return err
			}
		}
	}
	return catalog.CheckName("a domain's name", domain.Name)
}

func checkPlaces(ctx context.Context, tx PolicyTx, tenant catalog.Tenant, domain estate.Domain, others []estate.Domain) error {
	places := lo.FlatMap(append(others, domain), func(d estate.Domain, _ int) []estate.Place { return d.Places })
	sources, err := sourcesNamed(ctx, tx, tenant, lo.Uniq(lo.Map(places, func(p estate.Place, _ int) string { return p.Source })))
	if err != nil {
		return err
	}
	keyOf := func(p estate.Place) [2]string {
		return [2]string{sources[p.Source].Name, p.Prefix(sources[p.Source].Platform)}
	}
	taken := map[[2]string]string{}
	for _, other := range others {
		for _, place := range other.Places {
			taken[keyOf(place)] = other.Name
		}
	}
	for _, place := range domain.Places {
		if sources[place.Source].ID.IsZero() {
			return unknownSource(place.Source)
		}
		if other, ok := taken[keyOf(place)]; ok {
			return catalog.Conflict("%q is in the domain %q: take it out of that first", lo.FromPtrOr(place.Database, place.Source), other)
		}
	}
	return nil
}

// sourcesNamed gives an unknown name the zero source.
func sourcesNamed(ctx context.Context, tx PolicyTx, tenant catalog.Tenant, names []string) (map[string]catalog.Source, error) {
	idOf := func(name string, _ int) catalog.SourceID {
		return catalog.NewSourceID(tenant, catalog.NormalizeSource(name))
	}
	found, err := tx.Sources(ctx, tenant, lo.Map(names, idOf))
	return lo.SliceToMap(names, func(name string) (string, catalog.Source) { return name, found[idOf(name, 0)] }), err
}

func unknownSource(name string) error { return catalog.NotFound("there is no source %q", name) }
