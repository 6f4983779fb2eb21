package audit

import (
	"context"
	"encoding/hex"
	"regexp"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// NameSuffix ends the detail that repeats another with names in place of its ids.
const NameSuffix = ".name"

// Namer tells what ids of any kind stand for. It leaves out those that have no name.
type Namer interface {
	Names(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) (map[catalog.EntityID]string, error)
}

var anyID = regexp.MustCompile(`\b[a-z]+_[0-9a-f]{32}\b`)

// named returns the event with the names that its ids have before the change, so it can be read when they are gone.
// If they cannot be had, it goes without.
func (t *Trail) named(ctx context.Context, tenant catalog.Tenant, event Event) Event {
	// Datasets are in the event's own list, so most mutations need no query. A reason is a sentence.
	details := lo.OmitByKeys(event.Details, []string{"dataset", "datasets", "reason"})
	texts := lo.FlatMap(lo.Values(details), func(value string, _ int) []string { return anyID.FindAllString(value, -1) })
	if len(texts) == 0 {
		return event
	}
	names, _ := t.namer.Names(ctx, tenant, lo.Map(texts, func(text string, _ int) catalog.EntityID { return entityOf(text) }))
	for detail, value := range details {
		if named := anyID.ReplaceAllStringFunc(value, func(text string) string { return lo.ValueOr(names, entityOf(text), text) }); named != value {
			event = event.With(detail+NameSuffix, named)
		}
	}
	return event
}

// entityOf reads a match of anyID.
func entityOf(text string) catalog.EntityID {
	return catalog.EntityID(lo.Must(hex.DecodeString(text[len(text)-32:])))
}
