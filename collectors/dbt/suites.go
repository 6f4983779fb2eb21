package dbt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/collectors/internal/local"
)

// Suite is the names that the Results of one table can have, which may be none.
type Suite struct {
	Dataset string
	Tests   []string
	At      time.Time // When dbt wrote the manifest.
}

// ReadSuites returns one for each table of the manifest that ReadResults reads. A test that cannot be read is an error, as
// it would pass for one that was deleted.
func ReadSuites(url string) ([]Suite, error) {
	path, err := local.Path(url)
	if err != nil {
		return nil, err
	}
	manifestPath, _ := locateResults(path)
	p, m, err := readManifest(manifestPath)
	if err != nil {
		return nil, err
	}
	tests := map[string][]string{} // By the table's key, as several nodes can stand for one.
	add := func(dataset string, names ...string) {
		key := p.adapter.platform.Key(dataset)
		tests[key] = append(tests[key], names...)
	}
	for _, n := range p.nodes {
		if n.SourceName != "" && (n.Freshness.Warn.isSet() || n.Freshness.Error.isSet()) {
			add(p.nameOf(n), n.freshnessTest())
		}
	}
	for id, text := range m.Nodes {
		if !strings.HasPrefix(id, "test.") {
			continue
		}
		results, err := p.test(text, outcome{})
		if err != nil && !errors.Is(err, errNoTable) {
			return nil, fmt.Errorf("%s: %w", id, err)
		}
		for _, r := range results {
			add(r.Dataset, r.Test)
		}
	}
	datasets := p.datasets()
	suites := make([]Suite, 0, len(datasets))
	for _, key := range slices.Sorted(maps.Keys(datasets)) {
		suites = append(suites, Suite{datasets[key].Name, slices.Sorted(slices.Values(tests[key])), m.Metadata.Generated})
	}
	return suites, nil
}
