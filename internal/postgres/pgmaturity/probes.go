package pgmaturity

import (
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/maturity/measure"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// probe is one query, which a survey makes only if it wants one of the facts that it gives.
type probe struct {
	gives measure.Facts
	read  func(context.Context, *surveyor) error
}

type (
	queries        = *dbsqlc.Queries
	query[Row any] = func(queries, context.Context, catalog.Tenant) ([]Row, error)
)

// marks is a probe whose query lists the datasets of which facts hold.
func marks(facts measure.Facts, list query[catalog.DatasetID]) probe {
	return tells(facts, list, func(id catalog.DatasetID) (catalog.DatasetID, measure.Facts) { return id, facts })
}

// tells is a probe each of whose rows says which facts hold of a dataset.
func tells[Row any](gives measure.Facts, list query[Row], say func(Row) (catalog.DatasetID, measure.Facts)) probe {
	return probe{gives, func(ctx context.Context, s *surveyor) error {
		rows, err := list(s.queries, ctx, s.tenant)
		for _, row := range rows {
			s.note(say(row))
		}
		return err
	}}
}

var probes = []probe{
	marks(measure.Answerable, queries.FactAnswerable),
	marks(measure.Described, queries.FactDescribed),
	marks(measure.ColumnsDescribed, queries.FactColumnsDescribed),
	marks(measure.Tagged, queries.FactTagged),

	marks(measure.Linked|measure.InLineage, queries.FactFeeding),
	tells(measure.Linked|measure.InLineage|measure.Fed|measure.FedByColumns, queries.FactFed, func(r dbsqlc.FactFedRow) (catalog.DatasetID, measure.Facts) {
		return r.ToID, measure.Linked | measure.InLineage | measure.Fed | measure.FedByColumns.If(r.Complete)
	}),
	marks(measure.FedByDeprecated, queries.FactFedByDeprecated),
	marks(measure.InUnreadSQL|measure.InLineage, queries.FactInUnreadSQL),

	tells(measure.Watched|measure.UseKnown|measure.Idle|measure.InDomain|measure.Rated|measure.Important|measure.Priced|measure.Advised,
		queries.FactValues, func(r dbsqlc.FactValuesRow) (catalog.DatasetID, measure.Facts) {
			return r.DatasetID, measure.Watched.If(r.Watched) | measure.UseKnown.If(r.UseKnown) | measure.Idle.If(r.Unused) | measure.InDomain.If(r.InDomain) |
				measure.Rated.If(r.Rated) | measure.Important.If(r.Important) | measure.Priced.If(r.Priced) | measure.Advised.If(r.Advised)
		}),
	tells(measure.Read|measure.ReadAnonymously, queries.FactReaders, func(r dbsqlc.FactReadersRow) (catalog.DatasetID, measure.Facts) {
		return r.DatasetID, measure.Read | measure.ReadAnonymously.If(r.Anonymous)
	}),
	marks(measure.Decided, queries.FactDecided),

	tells(measure.Labelled|measure.Confirmed|measure.Unreviewed|measure.Sensitive|measure.Unmasked|measure.Unbounded,
		labels, func(r dbsqlc.FactLabelsRow) (catalog.DatasetID, measure.Facts) {
			return r.DatasetID, measure.Labelled | measure.Confirmed.If(r.Confirmed) | measure.Unreviewed.If(r.Unreviewed) |
				measure.Sensitive.If(r.Sensitive) | measure.Unmasked.If(r.Unmasked) | measure.Unbounded.If(r.Unbounded)
		}),
	marks(measure.Unsettled, queries.FactUnsettled),
	marks(measure.OpenRows, queries.FactOpenRows),
	marks(measure.HasMaskedOutput, queries.FactMaskedOutputs),

	marks(measure.Collected, scheduled(false, 7)),
	marks(measure.Sampled, scheduled(true, 35)),
	marks(measure.GrantsListed, queries.FactGrantsListed),
	marks(measure.GrantedUnapproved, queries.FactUnapprovedGrants),
	tells(measure.Requested|measure.AccessOverdue, queries.FactRequests, func(r dbsqlc.FactRequestsRow) (catalog.DatasetID, measure.Facts) {
		return r.DatasetID, measure.Requested | measure.AccessOverdue.If(r.Overdue)
	}),
	marks(measure.StaleAlert, queries.FactStaleAlerts),

	tells(measure.HasRules|measure.Guarded|measure.RulesRun|measure.RulesPass|measure.HasTimelinessRule,
		queries.FactRules, func(r dbsqlc.FactRulesRow) (catalog.DatasetID, measure.Facts) {
			return r.DatasetID, measure.HasRules | measure.Guarded | measure.RulesRun.If(r.Run) | measure.RulesPass.If(r.Passing) |
				measure.HasTimelinessRule.If(r.Timeliness)
		}),
	tells(measure.Guarded|measure.IncidentIgnored|measure.IncidentSlow|measure.IncidentsRecur,
		queries.FactIncidents, func(r dbsqlc.FactIncidentsRow) (catalog.DatasetID, measure.Facts) {
			return r.DatasetID, measure.Guarded | measure.IncidentIgnored.If(r.Ignored) | measure.IncidentSlow.If(r.Slow) | measure.IncidentsRecur.If(r.Recurring)
		}),

	marks(measure.HasTerm, queries.FactTermed),
	marks(measure.InLayer, queries.FactInLayer),
	tells(measure.Violating|measure.Waived, queries.FactViolations, func(r dbsqlc.FactViolationsRow) (catalog.DatasetID, measure.Facts) {
		return r.DatasetID, measure.Violating.If(r.Open) | measure.Waived.If(r.Waived)
	}),
}

//nolint:revive // It has the form of a method expression.
func labels(q queries, ctx context.Context, tenant catalog.Tenant) ([]dbsqlc.FactLabelsRow, error) {
	return q.FactLabels(ctx, tenant,
		lo.FilterMap(governance.Levels(), func(l governance.Level, _ int) (string, bool) { return string(l), l.IsSensitive() }),
		lo.Map(governance.Levels(), func(l governance.Level, _ int) string { return string(l) }))
}

func scheduled(samples bool, days int) query[catalog.DatasetID] {
	return func(q queries, ctx context.Context, tenant catalog.Tenant) ([]catalog.DatasetID, error) {
		return q.FactScheduled(ctx, tenant, samples, time.Now().AddDate(0, 0, -days))
	}
}
