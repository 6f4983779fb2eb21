package bi

import (
	"cmp"
	"context"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/bi/link"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Table is a table as a BI tool knows it. With a Database or a Schema, Name is one part without quotes.
type Table struct {
	Connection       string
	Database, Schema string
	Name             string
}

// Locate returns the id that each table has if the catalog knows it, in one query. It is zero for an unknown source.
func (s *Service) Locate(ctx context.Context, tenant catalog.Tenant, tables []Table) ([]catalog.DatasetID, error) {
	if len(tables) > catalog.MaxPageSize {
		return nil, catalog.LimitExceeded("%d tables are more than the limit of %d", len(tables), catalog.MaxPageSize)
	}
	links := make([]link.Link, len(tables))
	var wanted []catalog.SourceID
	for i, table := range tables {
		links[i] = link.Parse(table.Connection)
		if err := table.check(links[i]); err != nil {
			return nil, &catalog.Error{Code: catalog.CodeOf(err), Message: fmt.Sprintf("tables[%d]: %v", i, err)}
		}
		wanted = append(wanted, table.sources(tenant, links[i])...)
	}
	sources, err := s.catalog.Sources(ctx, tenant, lo.Uniq(wanted))
	return lo.Map(tables, func(table Table, i int) catalog.DatasetID {
		for _, id := range table.sources(tenant, links[i]) {
			if source, known := sources[id]; known {
				return catalog.NewDatasetID(tenant, source.Name, source.Platform.Key(table.nameIn(links[i], source.Platform)))
			}
		}
		return catalog.DatasetID{}
	}), err
}

// sources returns those that the connection may be: the one of that very name, or else the server that it leads to.
func (t Table) sources(tenant catalog.Tenant, l link.Link) []catalog.SourceID {
	return []catalog.SourceID{catalog.NewSourceID(tenant, catalog.NormalizeSource(t.Connection)), catalog.NewSourceID(tenant, l.Source)}
}

func (t Table) check(l link.Link) error {
	return cmp.Or(
		catalog.CheckName("the connection", l.Source), catalog.CheckName("the name", t.Name),
		catalog.CheckText("the database", t.Database), catalog.CheckText("the schema", t.Schema))
}

func (t Table) nameIn(l link.Link, platform catalog.Platform) string {
	if t.Database == "" && t.Schema == "" {
		return l.Qualify(platform, t.Name)
	}
	return collectors.Name(append(l.Scope(platform, t.Database, t.Schema), t.Name)...)
}
