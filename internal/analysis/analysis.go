// Package analysis reads a script against the catalog's schemas, and stores nothing.
package analysis

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// Limits on what one analysis holds in memory.
const (
	MaxStatements = 10_000
	MaxColumns    = 1_000_000 // Columns and column edges, over all statements.
)

// ScriptLimits are those of any script that a caller sends. MySQL's syntax trees take hundreds of bytes for each word.
func ScriptLimits() sqllineage.Limits {
	return sqllineage.Limits{Bytes: 16 << 20, Statements: 50_000, Words: 2_000_000, StatementWords: 250_000}
}

// EmbeddedLimits are those of the SQL in one event or one logged execution, of which a request may hold many.
func EmbeddedLimits() sqllineage.Limits {
	limits := ScriptLimits()
	limits.Statements, limits.Words = MaxStatements, limits.StatementWords
	return limits
}

// Request is a script, and what exists before it runs.
type Request struct {
	SQL string
	sqllineage.Options
	Source *string // Whose stored schemas are used, if any.
	DDL    string  // Applied on top of those.
}

// Result is the lineage of a script.
type Result struct {
	Statements []sqllineage.Statement
	// DDLErrors have their places in the request's DDL.
	DDLErrors []sqllineage.Diagnostic
	// Datasets has the script's tables that the source is known to have, or to have had.
	Datasets map[sqllineage.Name]catalog.DatasetID
}

// Complete reports whether nothing can be missing from the result.
func (r Result) Complete() bool {
	return len(r.DDLErrors) == 0 && !slices.ContainsFunc(r.Statements, func(s sqllineage.Statement) bool { return !s.Complete })
}

// Service analyses scripts.
type Service struct{ store Store }

// New returns a service that finds schemas in store.
func New(store Store) *Service { return &Service{store: store} }

// Analyze returns a script's lineage. A statement that cannot be read is a diagnostic, not an error.
func (s *Service) Analyze(ctx context.Context, tenant catalog.Tenant, request Request) (Result, error) {
	request.Limits = ScriptLimits()
	ddl, err := Parse(request.DDL, request.Options)
	if err != nil {
		return Result{}, err
	}
	request.Limits.Statements = MaxStatements
	script, err := Parse(request.SQL, request.Options)
	if err != nil {
		return Result{}, err
	}
	known := stored{schemas: sqllineage.SchemaMap{}}
	if request.Source != nil {
		if known, err = s.lookUp(ctx, tenant, *request.Source, slices.Concat(script.Tables(), ddl.Tables())); err != nil {
			return Result{}, err
		}
	}
	result := Result{Datasets: known.datasets}
	if result.DDLErrors, err = apply(ctx, ddl, known.schemas); err != nil {
		return Result{}, err
	}
	result.Statements, err = resolve(ctx, script, known.schemas)
	return result, err
}

// Parse is sqllineage.Parse, with errors that have codes.
func Parse(sql string, options sqllineage.Options) (*sqllineage.Script, error) {
	script, err := sqllineage.Parse(sql, options)
	switch {
	case errors.Is(err, sqllineage.ErrTooLarge):
		return nil, catalog.LimitExceeded("%v; split it", err)
	case err != nil:
		return nil, catalog.Invalid("%v", err)
	}
	return script, nil
}

// apply changes schemas as DDL does. It returns errors only: warnings are about lineage, which is not asked for.
func apply(ctx context.Context, ddl *sqllineage.Script, schemas sqllineage.SchemaMap) (failures []sqllineage.Diagnostic, err error) {
	columns := Tally{Advice: adviceOnSize}
	for statement := range ddl.Statements(schemas) {
		for _, change := range statement.Changes {
			schemas.Apply(change)
		}
		for _, d := range statement.Diagnostics {
			if d.Severity == sqllineage.Error {
				failures = append(failures, d)
			}
		}
		if err := cmp.Or(checkProgress(ctx, len(failures)), columns.Add(CountChanged(statement))); err != nil {
			return nil, err
		}
	}
	return failures, nil
}

func resolve(ctx context.Context, script *sqllineage.Script, schemas sqllineage.Schemas) (statements []sqllineage.Statement, err error) {
	columns := Tally{Advice: adviceOnSize}
	for statement := range script.Statements(schemas) {
		statement.Changes = nil // Their properties can hold passwords.
		statements = append(statements, statement)
		if err := cmp.Or(checkProgress(ctx, len(statements)), columns.Add(CountColumns(statement))); err != nil {
			return nil, err
		}
	}
	return statements, nil
}

const adviceOnSize = "split it, or use the command headwater parse"

func checkProgress(ctx context.Context, statements int) error {
	if statements > MaxStatements {
		return catalog.LimitExceeded("the script has more than the limit of %d statements: %s", MaxStatements, adviceOnSize)
	}
	return ctx.Err()
}
