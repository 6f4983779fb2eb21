package schedule

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
	"github.com/headwater-catalog/headwater/internal/schedule/address"
)

// What sampling asks of a source.
const (
	sampleRows      = 1000
	sampleTime      = 10 * time.Second
	columnsPerQuery = 200
)

// SampleKind returns a kind that tries the tenant's rules on the first rows of the tables that the catalog has of a
// source. Values are counted as they arrive, and go nowhere else.
func SampleKind(
	platform string, reach address.Reach,
	open func(context.Context, string, collectors.SampleLimits) (collectors.Sampler, error), labels *governance.Service,
) Kind {
	return Kind{
		Name: "sample:" + platform, Reach: reach,
		Check: func(job Job) error {
			if job.Fold != "" {
				return catalog.Invalid("sampling folds no tables")
			}
			return nil
		},
		Collect: func(ctx context.Context, job Job, location string) (Summary, error) {
			survey, err := labels.Survey(ctx, job.Tenant, job.Source)
			if err != nil {
				return Summary{}, err
			}
			if !survey.Rules.ReadsValues() {
				return Summary{Warnings: []string{"no classification has a detector or a pattern for values, so nothing was read"}}, nil
			}
			sampler, err := open(ctx, location, collectors.SampleLimits{Rows: sampleRows, Characters: detect.MaxTextLength, Time: sampleTime})
			if err != nil {
				return Summary{}, err
			}
			defer func() { _ = sampler.Close(ctx) }() // It only read.
			return sampleSource(ctx, job, survey, sampler)
		},
	}
}

// sampleSource counts a table as changed if it has a new finding.
func sampleSource(ctx context.Context, job Job, survey *governance.Survey, sampler collectors.Sampler) (summary Summary, err error) {
	admits := collectors.Admits(job.Include, job.Exclude)
	var changed []string
	for _, id := range survey.Tables {
		table, columns, err := survey.Table(ctx, id)
		if err != nil {
			return summary, err
		}
		parts := catalog.SplitName(table.Name)
		if len(columns) == 0 || !admits(table.Name) || !sampler.Reaches(parts) {
			continue
		}
		found, err := sampleTable(ctx, sampler, survey.Rules, parts, columns)
		if _, refused := errors.AsType[*collectors.TableError](err); refused {
			summary.Unreadable++
			summary.Problems = append(summary.Problems, Problem{table.Name, err.Error()})
			continue
		} else if err != nil {
			return summary, fmt.Errorf("sample %s: %w", table.Name, err)
		}
		if isNew, err := survey.Record(ctx, id, found, job.DryRun); err != nil {
			return summary, err
		} else if isNew {
			changed = append(changed, table.Name)
		} else {
			summary.Unchanged++
		}
	}
	summary.Changed = len(changed)
	summary.Note(Changed, changed)
	if summary.Changed+summary.Unchanged+summary.Unreadable == 0 {
		summary.Warnings = []string{"the catalog has no table of this source to sample; collect its schemas first, and check the patterns"}
	}
	return summary, nil
}

func sampleTable(ctx context.Context, sampler collectors.Sampler, rules detect.Rules, table, columns []string) (map[string]detect.Findings, error) {
	found := map[string]detect.Findings{}
	for part := range slices.Chunk(columns, columnsPerQuery) {
		tallies := lo.Times(len(part), func(int) *detect.Tally { return rules.Tally() })
		if err := sampler.Sample(ctx, table, part, func(column int, text string) { tallies[column].Add(text) }); err != nil {
			return nil, err
		}
		for i, tally := range tallies {
			if findings := tally.Findings(); len(findings) > 0 {
				found[part[i]] = findings
			}
		}
	}
	return found, nil
}
