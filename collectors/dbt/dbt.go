// Package dbt lists the sources, seeds, models and snapshots of a dbt project, and reads the results of its tests, from
// the files that dbt writes.
//
// Those are tables of the project's warehouse and are named as it names them, so they meet what its own collector finds.
package dbt

import (
	"context"
	"maps"
	"slices"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/internal/local"
)

// source is one project, as built for one target.
type source struct {
	path string
}

// Open takes the path or file:// URL of a project's folder, its target folder, or its manifest.json or catalog.json.
// Each listing reads them anew.
func Open(_ context.Context, url string) (collectors.Source, error) {
	path, err := local.Path(url)
	if err != nil {
		return nil, err
	}
	return &source{path}, nil
}

// List implements [collectors.Source].
func (s *source) List(ctx context.Context, request collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	p, err := readProject(s.path)
	if err != nil {
		return collectors.Outcome{}, err
	}
	// These are named by their ids. A pass knows them for no table's, and so removes nothing.
	for _, id := range slices.Sorted(maps.Keys(p.faults)) {
		out.Unreadable(id, p.faults[id])
	}
	datasets := p.datasets()
	for _, key := range slices.Sorted(maps.Keys(datasets)) {
		if err := ctx.Err(); err != nil {
			return collectors.Outcome{}, err
		}
		if dataset := datasets[key]; request.Wants(dataset.Scope) {
			if err := out.Found(dataset); err != nil {
				return collectors.Outcome{}, err
			}
		}
	}
	return collectors.Outcome{}, nil
}
