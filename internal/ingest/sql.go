package ingest

import (
	"cmp"
	"context"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/ingest/witness"
	"github.com/headwater-catalog/headwater/internal/report"
)

// Script is the whole definition of a task.
type Script struct {
	Source    string
	Dialect   string
	Database  string
	Namespace string // By default, Source.
	Task      string
	SQL       string
	Variables map[string]string
	At        time.Time // When this version took effect. Zero is now.
}

// Submission is what came of a Script.
type Submission struct {
	Task        catalog.TaskID
	Changed     bool // False if the script was the task's definition already.
	Diagnostics []catalog.Diagnostic
}

// SubmitSQL records a script as a task's definition, and its DDL as facts about datasets. A statement that cannot be
// read is a diagnostic, not an error: the others are recorded, and no earlier edge of the task is closed.
func (s *Service) SubmitSQL(ctx context.Context, tenant catalog.Tenant, in Script) (Submission, error) {
	parsed, err := script.Parse(script.Text{
		Source: in.Source, Dialect: in.Dialect, Database: in.Database, SQL: in.SQL, Variables: in.Variables,
	})
	if err != nil {
		return Submission{}, err
	}
	parsed.Refusable = true
	ref := catalog.TaskRef{Namespace: cmp.Or(in.Namespace, parsed.Source), Name: in.Task}
	if err := ref.Check(); err != nil {
		return Submission{}, err
	}

	var result Submission
	err = s.transact(ctx, tenant, func(w *write) error {
		definition, changed, err := w.defineScript(ctx, ref, parsed, in.At)
		if err != nil {
			return err
		}
		if err := w.registry.SuggestPlatform(ctx, parsed.Source, catalog.NewPlatform(parsed.Dialect)); err != nil {
			return err
		}
		if err := w.link(ctx, parsed.Locations()); err != nil {
			return err
		}
		reading, err := w.read(ctx, definition, parsed)
		if err != nil {
			return err
		}
		result = Submission{Task: definition.Task, Changed: changed, Diagnostics: []catalog.Diagnostic{}}
		for _, step := range reading.Steps {
			result.Diagnostics = append(result.Diagnostics, step.Diagnostics...)
		}
		if changed {
			definition.Whole = readInFull(reading.Steps)
			reading.Testify(definition.At)
			w.ledger.SetKind(definition.Task, catalog.TaskScript)
			w.ledger.Define(definition)
			w.ledger.Record(declare(definition, catalog.Declared, reading.Steps))
		}
		return nil
	})
	return result, err
}

// defineScript returns the definition that a script gives its task, and whether it is a new one.
func (w *write) defineScript(ctx context.Context, ref catalog.TaskRef, parsed *script.Script, at time.Time) (ledger.Definition, bool, error) {
	tasks, err := w.ledger.Open(ctx, ref)
	if err != nil {
		return ledger.Definition{}, false, err
	}
	if at.IsZero() {
		return w.redefine(ctx, tasks[0], body{Script: &parsed.Text})
	}
	definition, err := newDefinition(tasks[0], catalog.Instant(at), body{Script: &parsed.Text})
	if err != nil || w.ledger.Stored(tasks[0]) == nil {
		return definition, true, err
	}
	known, err := w.tx.HasDefinition(ctx, definition)
	return definition, !known, err
}

func (w *write) link(ctx context.Context, links []report.Link) error {
	ends := lo.FlatMap(links, func(link report.Link, _ int) []catalog.DatasetRef {
		return []catalog.DatasetRef{link.Alias, link.Table}
	})
	if _, err := w.registry.Register(ctx, ends...); err != nil {
		return err
	}
	return w.registry.ReportLinks(ctx, links)
}

func (w *write) read(ctx context.Context, definition ledger.Definition, parsed *script.Script) (*script.Reading, error) {
	return parsed.Read(ctx, w.registry, definition.Task, witness.Stamp{At: definition.At, Report: definition.ID})
}
