// Package pgchangecheck reads the SQL that uses datasets, for package changecheck.
package pgchangecheck

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changecheck"
	"github.com/headwater-catalog/headwater/internal/ingest/history"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgcatalog"
	"github.com/headwater-catalog/headwater/internal/postgres/pggovernance"
	"github.com/headwater-catalog/headwater/internal/postgres/pggraph"
	"github.com/headwater-catalog/headwater/internal/postgres/pgstandards"
	"github.com/headwater-catalog/headwater/internal/postgres/pgusage"
)

// New returns the stores of a check, all on the record.
func New(db *postgres.DB) changecheck.Stores {
	return changecheck.Stores{
		Catalog: pgcatalog.New(db), Graph: pggraph.New(db), Texts: texts{db.Queries()}, Labels: pggovernance.New(db), Usage: pgusage.New(db),
		Standards: pgstandards.New(db),
	}
}

// texts is a changecheck.TextStore.
type texts struct{ queries *dbsqlc.Queries }

func (t texts) ScriptsNamed(ctx context.Context, tenant catalog.Tenant, names []string) ([]changecheck.TaskScript, error) {
	return toScripts(t.queries.CheckScripts(ctx, nil, tenant, names))
}

func (t texts) Scripts(ctx context.Context, tenant catalog.Tenant, ids []catalog.TaskID) ([]changecheck.TaskScript, error) {
	return toScripts(t.queries.CheckScripts(ctx, ids, tenant, nil))
}

func toScripts(rows []dbsqlc.CheckScriptsRow, err error) ([]changecheck.TaskScript, error) {
	scripts := make([]changecheck.TaskScript, len(rows))
	for i, row := range rows {
		scripts[i] = changecheck.TaskScript{TaskRef: catalog.TaskRef{Namespace: row.Namespace, Name: row.Name}, Task: row.ID, Kind: row.Kind}
		if err := json.Unmarshal(row.Script, &scripts[i].Text); err != nil {
			return nil, fmt.Errorf("decode a stored definition: %w", err)
		}
	}
	return scripts, postgres.Error(err)
}

func (t texts) Statements(ctx context.Context, tenant catalog.Tenant, ids []catalog.StatementID) ([]changecheck.Statement, error) {
	rows, err := t.queries.CheckStatements(ctx, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.CheckStatementsRow, _ int) changecheck.Statement {
		return changecheck.Statement{
			ID: row.ID, Task: lo.Ternary(row.Origin == catalog.Manual, catalog.TaskID{}, row.TaskID), Origin: row.Origin, SQL: row.Sql,
			Unread: row.Unread, DefinesView: row.DefinesView, Reads: row.Reads, Writes: lo.Uniq(row.Writes),
		}
	}), postgres.Error(err)
}

func (t texts) Logged(ctx context.Context, tenant catalog.Tenant, query changecheck.LoggedQuery) ([]changecheck.Logged, error) {
	rows, err := t.queries.CheckLogged(ctx, dbsqlc.CheckLoggedParams{
		Tenant: tenant, Whole: query.Whole, Partly: query.Partly, ColumnKeys: query.Columns, Since: query.Since, RowLimit: int64(query.Limit),
	})
	logged := make([]changecheck.Logged, len(rows))
	for i, row := range rows {
		var text history.Text
		if err := json.Unmarshal(row.Body, &text); err != nil {
			return nil, fmt.Errorf("decode a logged statement: %w", err)
		}
		logged[i] = changecheck.Logged{
			ID: row.ID, Task: row.TaskID, Display: row.Sql, Uses: row.Datasets,
			Text:       script.Text{Source: text.Source, Dialect: string(text.Dialect), Database: text.Database, SQL: text.Script},
			Executions: changecheck.Executions{Count: row.Executions, LastSeenAt: row.LastSeenAt, LastUser: row.LastUser},
		}
	}
	return logged, postgres.Error(err)
}
