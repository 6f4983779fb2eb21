package loaders

import (
	"context"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Node is anything that can be fetched by its id.
type Node interface {
	NodeID() string
}

// Node returns whatever has this id, or nil. Ids are opaque, so text of any other form is only an unknown id.
func (l *Loader) Node(ctx context.Context, id string) (Node, error) {
	switch kind, _, _ := strings.Cut(id, "_"); kind {
	case "source":
		return asNode(ByID(ctx, id, l.Sources))
	case "dataset":
		return asNode(ByID(ctx, id, l.Datasets))
	case columnPrefix:
		return asNode(l.column(ctx, id))
	case "task":
		return asNode(ByID(ctx, id, l.Tasks))
	case "statement":
		return asNode(ByID(ctx, id, l.statements))
	case "edge":
		return asNode(ByID(ctx, id, l.Edges))
	case "run":
		return asNode(ByID(ctx, id, l.runs))
	case "owner":
		return asNode(ByID(ctx, id, l.Owners))
	case "reorganisation":
		return asNode(ByID(ctx, id, l.Reorganisations))
	case "classification":
		return asNode(ByID(ctx, id, l.Classifications))
	case "cleanupplan":
		return asNode(ByID(ctx, id, l.CleanUpPlans))
	case "schedule":
		return asNode(ByID(ctx, id, l.Schedules))
	case "schedulerun":
		return asNode(ByID(ctx, id, l.ScheduleRuns))
	case "incident":
		return asNode(ByID(ctx, id, l.Incidents))
	case "qualityrule":
		return asNode(ByID(ctx, id, l.QualityRules))
	default:
		return nil, nil
	}
}

// ByID parses an id and loads its entity, which is nil if there is none.
func ByID[K catalog.IDKind, T any](ctx context.Context, text string, load func(context.Context, []catalog.ID[K]) ([]*T, error)) (*T, error) {
	var id catalog.ID[K]
	if id.UnmarshalText([]byte(text)) != nil {
		return nil, nil //nolint:nilerr // Nothing of this kind has such an id.
	}
	return One(ctx, id, load)
}

// One loads a single entity, which is nil if there is none.
func One[K, T any](ctx context.Context, id K, load func(context.Context, []K) ([]*T, error)) (*T, error) {
	found, err := load(ctx, []K{id})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// asNode keeps a nil entity from becoming an interface that is not nil.
func asNode[T interface {
	comparable
	Node
}](entity T, err error) (Node, error) {
	var none T
	if entity == none {
		return nil, err
	}
	return entity, err
}
