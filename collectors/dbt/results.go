package dbt

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/internal/local"
	"github.com/headwater-catalog/headwater/internal/quality"
)

// Result is how one data test, or one source's check of freshness, ended on one table. Its Kind, Dimension, Severity
// and Verdict are values of the API's enums. It has none of dbt's own messages, which can quote a row.
type Result struct {
	Dataset, Test, Summary             string
	Kind, Dimension, Severity, Verdict string
	Columns                            []string
	At                                 time.Time
	FailingRows                        *int64
	Message                            string
}

// Results is what dbt's last commands found.
type Results struct {
	Results []Result
	// Failures are the results that cannot be tied to a table.
	Failures []collectors.Failure
	Warnings []string
}

// outcomes is run_results.json or sources.json.
type outcomes struct {
	Metadata metadata
	Args     struct{ Which string }
	Results  []outcome
}

type outcome struct {
	ID       string `json:"unique_id"`
	Status   string
	Failures *int64
	Timing   []struct {
		Completed time.Time `json:"completed_at"`
	}
}

// ReadResults reads run_results.json and sources.json, of which one may be missing, beside the manifest that a path such as
// Open's leads to. The path of one of the two reads only that.
func ReadResults(url string) (found Results, err error) {
	path, err := local.Path(url)
	if err != nil {
		return found, err
	}
	manifestPath, files := locateResults(path)
	var read []outcomes
	for _, file := range files {
		var o outcomes
		if err := readArtifact(file.path, file.kind, &o, &o.Metadata); err == nil {
			read = append(read, o)
		} else if !errors.Is(err, os.ErrNotExist) || file.path == path {
			return found, err
		}
	}
	if len(read) == 0 {
		return found, fmt.Errorf("there is neither a %s nor a %s: run `dbt build`, `dbt test` or `dbt source freshness` first", files[0].path, files[1].path)
	}
	p, m, err := readManifest(manifestPath)
	if err != nil {
		return found, err
	}
	for _, o := range read {
		found.add(p, m, o)
	}
	return found, nil
}

func readManifest(path string) (p *project, m manifest, err error) {
	if err = readArtifact(path, "manifest", &m, &m.Metadata); err == nil {
		p, err = newProject(m, warehouse{})
	}
	return p, m, err
}

type resultFile struct{ path, kind string }

// locateResults pairs files by name, so that prod_run_results.json goes with prod_manifest.json.
func locateResults(path string) (manifestPath string, files []resultFile) {
	kinds := []resultFile{{"run_results", "run-results"}, {"sources", "sources"}}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		folder, name := filepath.Split(path)
		for _, k := range kinds {
			if strings.Contains(name, k.path) {
				return folder + strings.Replace(name, k.path, "manifest", 1), []resultFile{{path, k.kind}}
			}
		}
		if !strings.Contains(name, "manifest") {
			return folder + "manifest.json", []resultFile{{path, kinds[0].kind}}
		}
	}
	manifestPath, _ = locate(path)
	folder, name := filepath.Split(manifestPath)
	return manifestPath, lo.Map(kinds, func(k resultFile, _ int) resultFile {
		return resultFile{folder + strings.Replace(name, "manifest", k.path, 1), k.kind}
	})
}

func (r *Results) add(p *project, m manifest, file outcomes) {
	ofSources := strings.Contains(file.Metadata.Schema, "/sources/")
	// Commands such as `dbt docs generate` rewrite the file, and call a test that they only compiled a success.
	if !ofSources && !slices.Contains([]string{"", "build", "test", "retry"}, file.Args.Which) {
		r.Warnings = append(r.Warnings, fmt.Sprintf("the last command to write run results was %q, which runs no tests: "+
			"import straight after `dbt build` or `dbt test`", file.Args.Which))
		return
	}
	for _, o := range file.Results {
		var results []Result
		var err error
		switch {
		case ofSources:
			results, err = p.freshness(o)
		case strings.HasPrefix(o.ID, "test."):
			results, err = p.test(m.Nodes[o.ID], o)
		}
		if errors.Is(err, errNoTable) {
			r.Warnings = append(r.Warnings, o.ID+": "+err.Error())
		} else if err != nil {
			r.Failures = append(r.Failures, collectors.Failure{Name: o.ID, Reason: err.Error()})
		}
		for _, result := range results {
			// What was skipped has no timing.
			for _, step := range o.Timing {
				result.At = lo.Latest(result.At, step.Completed)
			}
			result.At = cmp.Or(result.At, file.Metadata.Generated)
			r.Results = append(r.Results, result)
		}
	}
}

var errUnknownNode = errors.New("the manifest does not have it, and so is not of the same run")

func (p *project) freshness(o outcome) ([]Result, error) {
	source := p.nodes[o.ID]
	if source == nil {
		return nil, cmp.Or(p.faults[o.ID], errUnknownNode)
	}
	r := Result{
		Dataset: p.nameOf(source), Test: source.freshnessTest(), Summary: source.Freshness.summary(),
		Kind: string(quality.Freshness), Severity: string(lo.Ternary(source.Freshness.Error.isSet(), quality.Critical, quality.Warning)),
	}
	// Here an error is a table that is too old, and not a query that failed.
	r.judge(cmp.Or(map[string]string{"error": "fail", "runtime error": "error"}[o.Status], o.Status))
	return []Result{r}, nil
}

func (n *node) freshnessTest() string { return "freshness_" + n.SourceName + "_" + n.Name }

// judge makes a pass of nothing but a pass. A test with two thresholds is as severe as the one that it crossed.
func (r *Result) judge(status string) {
	switch r.Verdict = string(quality.Error); status {
	case "pass":
		r.Verdict = string(quality.Pass)
	case "fail":
		r.Verdict, r.Severity = string(quality.Fail), string(quality.Critical)
	case "warn":
		r.Verdict, r.Severity = string(quality.Fail), string(quality.Warning)
	case "skipped":
		r.Message = "dbt skipped it, as something before it failed"
	case "error":
		r.Message = "dbt could not run it; its own log says why"
	default:
		r.Message = fmt.Sprintf("dbt gave it the status %.40q", status)
	}
}

// freshness is how old a source may be.
type freshness struct {
	Warn  age `json:"warn_after"`
	Error age `json:"error_after"`
}

type age struct {
	Count  float64
	Period string
}

func (a age) isSet() bool { return a.Period != "" }

func (f freshness) summary() string {
	limit := lo.Ternary(f.Error.isSet(), f.Error, f.Warn)
	return fmt.Sprintf("the newest row is no older than %v %s%s", limit.Count, limit.Period, lo.Ternary(limit.Count == 1, "", "s"))
}
