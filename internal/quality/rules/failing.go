package rules

import (
	"context"
	"sync"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// FailingRows reads some of the rows that break a rule now, as a preview of the caller's. Nothing keeps them.
func (s *Service) FailingRows(ctx context.Context, id catalog.QualityRuleID, limit int) (*masking.Preview, error) {
	tenant := tenantOf(ctx)
	rule, err := catalog.Find(ctx, tenant, id, s.with.Store.Rules)
	if err != nil {
		return nil, err
	}
	if !HasFailingRows(rule) {
		return nil, catalog.Invalid("the rule %q has no rows to show: it is removed, another tool's, custom SQL, or about its table as a whole", rule.Name)
	}
	d, err := DefinitionOf(rule)
	if err != nil {
		return nil, err
	}
	leave := func() {}
	defer func() { leave() }()
	from := func(ctx context.Context, dataset catalog.Dataset) (string, error) {
		if !s.searches.enter(dataset.SourceID, s.with.PerSource) {
			return "", &catalog.Error{Code: catalog.CodeUnavailable, Message: "the source is busy with other searches for failing rows; try again shortly"}
		}
		leave = func() { s.searches.leave(dataset.SourceID) }
		c, err := s.checkOf(ctx, tenant, dataset, rule)
		if err != nil {
			return "", err
		}
		scanner, err := s.scanner(ctx, tenant, dataset)
		if err != nil {
			return "", err
		}
		return scanner.FailingRows(ctx, c)
	}
	return s.with.Masking.Preview(ctx, masking.Request{Dataset: rule.Dataset, Limit: int64(limit), Pick: &masking.Pick{Rule: rule.Name, By: d.pickedBy(), From: from}})
}

// HasFailingRows reports whether [Service.FailingRows] takes a rule.
func HasFailingRows(r quality.Rule) bool {
	return r.Origin == quality.Defined && r.RemovedAt == nil && scan.HasFailingRows(r.Kind)
}

// searches counts a replica's reads of failing rows. Unlike a plain preview, each may scan a whole table.
type searches struct {
	mu       sync.Mutex
	bySource map[catalog.SourceID]int
}

func (s *searches) enter(source catalog.SourceID, limit int) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.bySource[source] >= limit {
		return false
	}
	s.bySource[source]++
	return true
}

func (s *searches) leave(source catalog.SourceID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.bySource[source]--
}
