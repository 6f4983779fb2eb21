package superset

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
)

// The values of the option write-back.
const (
	writeDescriptions = "descriptions"
	writeWarnings     = "warnings"
	writeNothing      = "clear" // It only takes back what was written before.
)

const warningKey = "warning_markdown"

func parseWrites(values []string) (writes []string, err error) {
	for _, value := range values {
		writes = append(writes, strings.Split(value, ",")...)
	}
	if len(lo.Without(writes, writeDescriptions, writeWarnings)) > 0 && !slices.Equal(writes, []string{writeNothing}) {
		return nil, errors.New("the URL's write-back must be descriptions, warnings, both with a comma, or clear")
	}
	return writes, nil
}

// Annotates implements collectors.Annotator.
func (s *source) Annotates() bool { return len(s.writes) > 0 }

// Annotate implements collectors.Annotator.
func (s *source) Annotate(ctx context.Context, job collectors.Annotation) error {
	defer s.api.client.CloseIdleConnections()
	// What is managed externally would be put back, and Superset lets nobody edit it.
	datasets := lo.Filter(s.listed, func(d *dataset, _ int) bool { return job.Wants(d.name()) && !d.Managed })
	advice, err := job.Advice(ctx, lo.FlatMap(datasets, func(d *dataset, _ int) []collectors.Ref {
		own := collectors.Ref{Source: job.Source, Name: d.name()}
		return []collectors.Ref{own, lo.Ternary(d.virtual(), own, collectors.Ref{Source: d.engine.Source, Name: collectors.Name(d.table()...)})}
	}))
	if err != nil {
		return fmt.Errorf("ask the catalog what to write back: %w", err)
	}
	for i, d := range datasets {
		wrote, err := s.annotate(ctx, d, s.wording(d, advice[2*i], advice[2*i+1]))
		if err != nil && statusOf(err) == 0 && !errors.Is(err, errExtra) {
			return fmt.Errorf("write back: %w", err)
		}
		if wrote || err != nil {
			job.Done(d.name(), err)
		}
	}
	return nil
}

// wording is what Headwater has to say beside one dataset.
type wording struct {
	description string
	columns     map[string]string // By Superset's names.
	warnings    []string
}

// wording prefers what the catalog has on the dataset itself to what it has on the table behind it.
func (s *source) wording(d *dataset, own, table collectors.Advice) (w wording) {
	if slices.Contains(s.writes, writeDescriptions) {
		w.description, w.columns = cmp.Or(own.Description, table.Description), map[string]string{}
		describe := func(advice collectors.Advice, key func(string) string) map[string]string {
			return lo.Associate(advice.Columns, func(c collectors.Column) (string, string) { return key(c.Name), c.Description })
		}
		key := d.engine.Platform.ColumnKey
		here, behind := describe(own, func(name string) string { return name }), describe(table, key)
		for _, c := range d.Columns {
			w.columns[c.Name] = cmp.Or(here[d.names().columns[c.Name]], lo.Ternary(c.calculated(), "", behind[key(c.Name)]))
		}
	}
	if slices.Contains(s.writes, writeWarnings) {
		// That the catalog knows too little is nothing that a chart's author can mend.
		w.warnings = lo.FilterMap(own.Warnings, func(w collectors.Warning, _ int) (string, bool) { return asText(w.Message), w.Kind != "UNKNOWN" })
	}
	return w
}

func (s *source) annotate(ctx context.Context, listed *dataset, w wording) (wrote bool, err error) {
	if edit, err := w.edit(listed); len(edit) == 0 {
		return false, err
	}
	// Superset has no conditional write, so the edit is made from the dataset as it is at the last moment.
	path, current := fmt.Sprint("dataset/", listed.ID), &dataset{}
	if err := s.api.get(ctx, path, "("+datasetFields+")", current); err != nil {
		return false, err
	}
	edit, err := w.edit(current)
	if len(edit) == 0 {
		return false, err
	}
	edit["always_filter_main_dttm"] = current.AlwaysFilterTime // Superset switches it off if it is left out.
	return true, s.api.put(ctx, path, edit)
}

var errExtra = errors.New("the dataset's extra, which holds its warning, is not the JSON that Superset writes")

// edit returns the fields to change.
func (w wording) edit(d *dataset) (map[string]any, error) {
	edit := map[string]any{}
	if text := withDescription(d.Description, w.description); text != d.Description {
		edit["description"] = lo.EmptyableToPtr(text)
	}
	// Superset deletes the columns that such a list lacks, and keeps the fields that an entry lacks.
	columns := make([]map[string]any, len(d.Columns))
	for i, c := range d.Columns {
		columns[i] = map[string]any{"id": c.ID, "column_name": c.Name}
		if text := withDescription(c.Description, w.columns[c.Name]); text != c.Description {
			columns[i]["description"], edit["columns"] = lo.EmptyableToPtr(text), columns
		}
	}
	var extra map[string]json.RawMessage
	var warning string
	err := json.Unmarshal([]byte(cmp.Or(strings.TrimSpace(d.Extra), "{}")), &extra)
	if err == nil && extra[warningKey] != nil {
		err = json.Unmarshal(extra[warningKey], &warning)
	}
	switch text := withLines(warning, w.warnings...); {
	case text == warning:
	case err != nil:
		return nil, errExtra
	case text == "":
		delete(extra, warningKey)
		edit["extra"] = string(lo.Must(json.Marshal(extra)))
	default:
		edit["extra"] = string(lo.Must(json.Marshal(lo.Assign(extra, map[string]json.RawMessage{warningKey: lo.Must(json.Marshal(text))}))))
	}
	return edit, nil
}
