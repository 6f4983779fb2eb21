package retention

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// MaxDays is a thousand years.
const MaxDays = 365_250

// Store keeps what people decide. Each write is one transaction, follows old ids, and is NotFound for an unknown one.
type Store interface {
	estate.Surveyor

	// Retentions returns the days that people have set, for these datasets or, given nil, for all.
	Retentions(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]int, error)
	// CurrentID returns the id of the dataset that an id stands for.
	CurrentID(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID) (catalog.DatasetID, error)
	SaveLimits(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID, limits Limits) error
	// SaveDecision also sets the dataset's retention, unless the decision has no days.
	SaveDecision(ctx context.Context, tenant catalog.Tenant, id catalog.DatasetID, decision Decision) error
	PlaceHold(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, hold Hold) error
	// ReleaseHold takes a matter's hold off these datasets or, given nil, off all. It returns how many it took off, and
	// is NotFound if there was none.
	ReleaseHold(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, matter string) (int, error)
}

// Service gives advice from the record as it is at that moment.
type Service struct {
	store Store
}

// New returns a service on store.
func New(store Store) *Service { return &Service{store: store} }

// Advice returns the advice for those of the datasets that have partitions.
func (s *Service) Advice(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]Advice, error) {
	e, err := s.store.Survey(ctx, tenant, estate.Scope{Datasets: ids})
	if err != nil {
		return nil, err
	}
	all := map[catalog.DatasetID]Advice{}
	for i := range e.Datasets {
		if advice, ok := Advise(e, &e.Datasets[i]); ok {
			all[e.Datasets[i].ID] = advice
		}
	}
	return all, nil
}

// Expiry is the partitions that a dataset's retention no longer covers.
type Expiry struct {
	Days       int         // What a person set, raised to the least that its classifications allow.
	Partitions []Partition // Oldest first.
	Advice     Advice      // With doubts, nobody can tell who reads them.
}

// Partition is an expired one. It holds no time outside From and Before.
type Partition struct {
	Name         string
	From, Before time.Time
	Bytes        *int64
	Reached      bool // A read in the window went as far back.
}

// Expired returns the datasets, among ids or given nil among all, that have partitions older than the retention that a
// person set. Nothing expires under a legal hold.
func (s *Service) Expired(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]Expiry, error) {
	retentions, err := s.store.Retentions(ctx, tenant, ids)
	if err != nil || len(retentions) == 0 {
		return nil, err
	}
	e, err := s.store.Survey(ctx, tenant, estate.Scope{Datasets: lo.Keys(retentions), Names: true})
	if err != nil {
		return nil, err
	}
	all := map[catalog.DatasetID]Expiry{}
	for i := range e.Datasets {
		d := &e.Datasets[i]
		advice, ok := Advise(e, d)
		if !ok || d.Held {
			continue
		}
		days := max(retentions[d.ID], advice.Bounds.Least.Days)
		expired := lo.FilterMap(d.Particulars().Layout.Partitions, func(p estate.Partition, _ int) (Partition, bool) {
			return Partition{
				Name: p.Name, From: p.From.Time(), Before: p.Before.Time(), Bytes: lo.Ternary(p.Bytes < 0, nil, &p.Bytes),
				Reached: advice.Furthest != nil && !olderThan(p, advice.Furthest.Days, e.Now),
			}, olderThan(p, days, e.Now)
		})
		if len(expired) > 0 {
			all[d.ID] = Expiry{Days: days, Partitions: expired, Advice: advice}
		}
	}
	return all, nil
}

// Limits is the least and the most days for which a classification's data may be kept.
type Limits struct{ MinDays, MaxDays *int }

// SetLimits bounds the retention of all that has a classification, or one below it.
func (s *Service) SetLimits(ctx context.Context, tenant catalog.Tenant, id catalog.ClassificationID, limits Limits) error {
	if err := checkDays("minDays", limits.MinDays); err != nil {
		return err
	}
	if err := checkDays("maxDays", limits.MaxDays); err != nil {
		return err
	}
	if limits.MinDays != nil && limits.MaxDays != nil && *limits.MinDays > *limits.MaxDays {
		return catalog.Invalid("minDays is %d, more than maxDays, which is %d", *limits.MinDays, *limits.MaxDays)
	}
	return s.store.SaveLimits(ctx, tenant, id, limits)
}

func checkDays(name string, days *int) error {
	if days != nil && (*days < 1 || *days > MaxDays) {
		return catalog.Invalid("%s is %d, and must be from 1 to %d", name, *days, MaxDays)
	}
	return nil
}
