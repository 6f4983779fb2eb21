package rules

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/internal/security/masking/mask"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// Evidence that a profile must have.
const (
	minRows         = 20 // In fewer, anything can be chance.
	minRowsPerValue = 10
)

// Suggestion is a rule that a dataset could have.
type Suggestion struct {
	Definition

	Reason string
}

// Suggest returns what a dataset's keys, its standard fields and its profile speak for, and its rules do not cover.
func (s *Service) Suggest(ctx context.Context, id catalog.DatasetID) ([]Suggestion, error) {
	on, err := s.subject(ctx, id)
	if err != nil {
		return nil, err
	}
	details, err := s.with.Catalog.Details(ctx, tenantOf(ctx), []catalog.DatasetID{on.ID})
	if err != nil {
		return nil, err
	}
	profile, err := s.Profile(ctx, on.ID)
	if err != nil {
		return nil, err
	}
	existing, err := s.defined(ctx, tenantOf(ctx), on.ID)
	if err != nil {
		return nil, err
	}
	fields, err := s.with.Standards.FieldColumns(ctx, tenantOf(ctx), on.Dataset, on.columns)
	if err != nil {
		return nil, err
	}
	var all []Suggestion
	for _, candidate := range slices.Concat(suggestFromKeys(details[on.ID].Keys), suggestFromFields(fields), suggestFromProfile(profile)) {
		switch candidate.Definition, err = s.resolve(ctx, on, candidate.Definition); catalog.CodeOf(err) {
		case catalog.CodeNotFound, catalog.CodeInvalid, catalog.CodeLimitExceeded: // It names what the catalog lacks.
		default:
			if err != nil {
				return nil, err
			}
			if !lo.SomeBy(existing, candidate.isCoveredBy) {
				all = append(all, candidate)
			}
		}
	}
	return lo.UniqBy(all, func(s Suggestion) string { return strings.ToLower(s.Name) }), nil
}

func (s Suggestion) isCoveredBy(r quality.Rule) bool {
	return strings.EqualFold(r.Name, s.Name) ||
		r.Kind == s.Kind && lo.Every(r.Columns, s.Columns) && (s.Kind == quality.NotNull || len(r.Columns) == len(s.Columns))
}

// Adopt defines the suggestions that have these names, or with none all of them.
func (s *Service) Adopt(ctx context.Context, dataset catalog.DatasetID, names []string) ([]catalog.QualityRuleID, error) {
	suggestions, err := s.Suggest(ctx, dataset)
	if err == nil && names != nil {
		all := lo.KeyBy(suggestions, func(s Suggestion) string { return strings.ToLower(s.Name) })
		suggestions, err = lo.MapErr(lo.UniqBy(names, strings.ToLower), func(name string, _ int) (Suggestion, error) {
			suggestion, found := all[strings.ToLower(name)]
			return suggestion, lo.Ternary(found, nil, catalog.NotFound("no rule named %.80q is suggested now", name))
		})
	}
	if err != nil {
		return nil, err
	}
	return s.Define(ctx, dataset, lo.Map(suggestions, func(s Suggestion, _ int) Definition { return s.Definition }), false)
}

func suggest(kind quality.Kind, columns []string, spec scan.Spec, reason string, args ...any) Suggestion {
	return Suggestion{Definition{Kind: kind, Columns: columns, Settings: Settings{Spec: spec}}, fmt.Sprintf(reason, args...)}
}

// suggestFromKeys is of most use in Hive, which declares keys and holds no row to them.
func suggestFromKeys(keys []collectors.Key) (all []Suggestion) {
	for _, key := range keys {
		switch key.Kind {
		case collectors.PrimaryKey:
			all = append(all, suggest(quality.NotNull, key.Columns, scan.Spec{}, "the primary key"), suggest(quality.Unique, key.Columns, scan.Spec{}, "the primary key"))
		case collectors.UniqueKey:
			all = append(all, suggest(quality.Unique, key.Columns, scan.Spec{}, "a unique key"))
		case collectors.ForeignKey:
			reference := suggest(quality.Reference, key.Columns, scan.Spec{Reference: &scan.Reference{Columns: key.ReferencedColumns}}, "a foreign key")
			reference.ReferencedName = key.References
			all = append(all, reference)
		}
	}
	return all
}

// suggestFromFields is how a standard's allowed values come to be checked, as the catalog cannot see any.
func suggestFromFields(columns []standards.FieldColumn) []Suggestion {
	return lo.FilterMap(columns, func(c standards.FieldColumn, _ int) (Suggestion, bool) {
		spec := scan.Spec{Values: slices.Clone(c.Field.Values)}
		return suggest(quality.AcceptedValues, []string{c.Column}, spec, "the standard field %s", c.Field.Name), len(spec.Values) > 0
	})
}

func suggestFromProfile(p *Profile) []Suggestion {
	if p == nil || p.Rows < minRows {
		return nil
	}
	rows := humanize.Comma(p.Rows) + " rows"
	all := []Suggestion{
		suggest(quality.RowCount, nil, scan.Spec{Min: "1"}, "it has rows"),
		suggest(quality.RowCountDrift, nil, scan.Spec{MaxChangePercent: 50}, "a load that is lost or doubled would show"),
	}
	for _, c := range p.Columns {
		column, filled, distinct := []string{c.Name}, p.Rows-c.Nulls, lo.FromPtr(c.Distinct)
		if c.Nulls == 0 {
			all = append(all, suggest(quality.NotNull, column, scan.Spec{}, "no null in %s", rows))
		}
		// Amounts and times differ by chance.
		if distinct == p.Rows && (c.Kind == mask.Integer || c.Kind == mask.Text) {
			all = append(all, suggest(quality.Unique, column, scan.Spec{}, "no value twice in %s", rows))
		}
		low, err := strconv.ParseFloat(lo.FromPtr(c.Min), 64)
		switch {
		case len(c.Values) > 1 && filled >= minRowsPerValue*distinct:
			all = append(all, suggest(quality.AcceptedValues, column, scan.Spec{Values: slices.Clone(c.Values)}, "only %d values in %s", distinct, rows))
		case c.Kind.IsNumber() && err == nil && low >= 0 && !isID(c):
			all = append(all, suggest(quality.Range, column, scan.Spec{Min: "0"}, "nothing negative in %s", rows))
		case isRecent(c, p.At) && !p.Partial:
			all = append(all, suggest(quality.Freshness, column, scan.Spec{MaxAge: "3d"}, "it has times of the last two days"))
		}
	}
	return all
}

func isID(c scan.ColumnProfile) bool {
	return c.Kind == mask.Integer && strings.HasSuffix("_"+strings.ToLower(c.Name), "_id")
}

func isRecent(c scan.ColumnProfile, now time.Time) bool {
	day, err := time.Parse(time.DateOnly, lo.Substring(lo.FromPtr(c.Max), 0, uint(len(time.DateOnly))))
	return err == nil && now.Sub(day).Abs() < 48*time.Hour
}
