package rules

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/quality"
	"github.com/headwater-catalog/headwater/internal/quality/scan"
	"github.com/headwater-catalog/headwater/sqllineage"
)

// subject is a dataset that rules can name, as the catalog has it.
type subject struct {
	catalog.Dataset

	table   connection.Table
	source  string
	columns []string // Empty while they are unknown.
}

func (s *Service) subject(ctx context.Context, id catalog.DatasetID) (on subject, err error) {
	tenant := tenantOf(ctx)
	if on.Dataset, err = catalog.Find(ctx, tenant, id, s.with.Catalog.Datasets); err != nil {
		return on, err
	}
	if on.table, err = connection.TableOf(on.Dataset); err != nil {
		return on, err
	}
	source, err := catalog.Find(ctx, tenant, on.SourceID, s.with.Catalog.Sources)
	if err != nil {
		return on, err
	}
	schemas, err := s.with.Catalog.Schemas(ctx, tenant, []catalog.Digest{on.Schema})
	on.source, on.columns = source.Name, lo.FilterMap(schemas[on.Schema], func(c catalog.Column, _ int) (string, bool) { return c.Name, !c.Nested })
	return on, err
}

// named finds a dataset by a name or an alias. Without a source, the name must be in only one.
func (s *Service) named(ctx context.Context, source, name string) (catalog.Dataset, error) {
	if err := cmp.Or(catalog.CheckName("a dataset's name", name), catalog.CheckText("a source's name", source)); err != nil {
		return catalog.Dataset{}, err
	}
	byName, err := s.with.Catalog.DatasetsByName(ctx, tenantOf(ctx), source, []string{name})
	bySource := byName[name]
	switch found := lo.UniqBy(lo.Values(bySource), func(d catalog.Dataset) catalog.DatasetID { return d.ID }); {
	case err != nil:
		return catalog.Dataset{}, err
	case len(found) == 0 && source != "":
		return catalog.Dataset{}, catalog.NotFound("the catalog has no dataset %.200q in the source %.200q", name, catalog.NormalizeSource(source))
	case len(found) == 0:
		return catalog.Dataset{}, catalog.NotFound("the catalog has no dataset %.200q", name)
	case len(found) > 1:
		return catalog.Dataset{}, catalog.Invalid("%d sources have a dataset %.200q: name its source", len(found), name)
	default:
		return found[0], nil
	}
}

// spell returns a column's name as the catalog has it, so that its labels are those of the column that is read.
func (on subject) spell(name string, _ int) (string, error) {
	if err := catalog.CheckName("a column's name", name); err != nil || len(on.columns) == 0 || slices.Contains(on.columns, name) {
		return name, err
	}
	spelt, found := lo.Find(on.columns, func(column string) bool { return strings.EqualFold(column, name) })
	if !found {
		return "", catalog.NotFound("%q has no column %.80q; if it is new, collect the source first", on.Name, name)
	}
	return spelt, nil
}

// resolve checks a definition against the catalog, and fills in its defaults.
func (s *Service) resolve(ctx context.Context, on subject, d Definition) (_ Definition, err error) {
	if err := d.check().Validate(); err != nil {
		return d, err
	}
	if d.Columns, err = lo.MapErr(d.Columns, on.spell); err != nil {
		return d, err
	}
	d.Where, err = lo.MapErr(d.Where, func(c scan.Condition, i int) (_ scan.Condition, err error) {
		c.Column, err = on.spell(c.Column, i)
		return c, err
	})
	d.Name, d.Severity = cmp.Or(strings.TrimSpace(d.Name), d.DefaultName()), cmp.Or(d.Severity, quality.Critical)
	d.Dimension = cmp.Or(d.Dimension, d.Kind.Dimension())
	switch err = cmp.Or(err, catalog.CheckName("a rule's name", d.Name), catalog.CheckText("a rule's description", d.Description)); {
	case err != nil:
		return d, err
	case d.Kind == quality.Reference:
		return s.resolveReference(ctx, on, d)
	case d.Kind == quality.CustomSQL:
		return d, s.checkSQL(ctx, on, d.Spec)
	default:
		return d, nil
	}
}

func (s *Service) resolveReference(ctx context.Context, on subject, d Definition) (Definition, error) {
	id := d.Reference.Dataset
	if id.IsZero() {
		named, err := s.named(ctx, on.source, d.ReferencedName)
		if id = named.ID; err != nil {
			return d, err
		}
	}
	referenced, err := s.subject(ctx, id)
	if err != nil {
		return d, err
	}
	if err := checkBeside(on.Dataset, referenced.Dataset); err != nil {
		return d, err
	}
	columns, err := lo.MapErr(d.Reference.Columns, referenced.spell)
	d.Reference, d.ReferencedName = &scan.Reference{Dataset: referenced.ID, Columns: columns}, referenced.Name
	return d, err
}

// checkBeside refuses a dataset that no query can join with another.
func checkBeside(dataset, referenced catalog.Dataset) error {
	ours, _ := connection.TableOf(dataset)
	theirs, err := connection.TableOf(referenced)
	switch {
	case referenced.SourceID != dataset.SourceID:
		return catalog.Invalid("%q is in another source than %q", referenced.Name, dataset.Name)
	case ours.Schema != "" && ours.Database != theirs.Database:
		return catalog.Invalid("%q is in another database than %q", referenced.Name, dataset.Name)
	default:
		return err
	}
}

// checkSQL keeps custom SQL to what was collected, which leaves out the source's own tables of accounts and sessions.
func (s *Service) checkSQL(ctx context.Context, on subject, spec scan.Spec) error {
	grammar, err := sqllineage.ParseDialect(string(on.Platform))
	if err != nil {
		return err
	}
	query, err := spec.ReadSQL(grammar, on.table)
	if err != nil && grammar == sqllineage.Hive { // Spark may be what serves the metastore's tables.
		query, err = spec.ReadSQL(sqllineage.Spark, on.table)
	}
	if err != nil {
		return err
	}
	for _, name := range query.Tables {
		read, err := s.named(ctx, on.source, string(name))
		if err != nil {
			return err
		}
		if read.Presence != catalog.Present && read.ID != on.ID {
			return catalog.NotFound("the SQL reads %q, which was not collected, or has been removed", read.Name)
		}
	}
	return nil
}

// permit keeps from an owner the rules whose counts could tell it what masks hide. A steward could change those masks.
func (s *Service) permit(ctx context.Context, on subject, d Definition) error {
	if auth.PrincipalOf(ctx).Permissions.Has(auth.Govern) {
		return nil
	}
	if d.Kind == quality.CustomSQL {
		return s.with.Auth.Authorize(ctx, auth.Action{Name: "a rule with custom SQL", Needs: auth.Govern})
	}
	if err := s.permitProbing(ctx, on.ID, d.probed()); err != nil || d.Reference == nil {
		return err
	}
	return s.permitProbing(ctx, d.Reference.Dataset, d.Reference.Columns)
}

func (s *Service) permitProbing(ctx context.Context, dataset catalog.DatasetID, columns []string) error {
	if len(columns) == 0 {
		return nil
	}
	isMasked, err := s.with.Masking.Masked(ctx, tenantOf(ctx), dataset)
	if err != nil {
		return err
	}
	if column, found := lo.Find(columns, isMasked); found {
		return s.with.Auth.Authorize(ctx, auth.Action{Name: "a rule on the values of the masked column " + column, Needs: auth.Govern})
	}
	return nil
}
