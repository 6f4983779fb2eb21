package online

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// isSameObject reports whether one side has altered what both have, where it could have made another of the name.
func (e edit) isSameObject() bool {
	if e.held == nil || e.given == nil {
		return false
	}
	held, given := &Table{Table: e.held.Table}, &Table{Table: e.given.Table}
	return held.Table == nil || given.Table != nil && held.CreateTime == given.CreateTime && slices.Equal(held.keyNames(), given.keyNames())
}

// check fails with a MetaException if an edit cannot be made. As a dry run makes it too, it expects no parent to exist.
func (m *importing) check(ctx context.Context, e edit) error {
	if e.given != nil {
		if err := m.checkRecord(e.name, e.given); err != nil {
			return err
		}
	}
	switch {
	case e.held == nil:
		return nil
	case e.held.Table != nil && e.isSameObject():
		return m.checkAlterNotHeld(ctx, &Table{Table: e.held.Table}, &Table{Table: e.given.Table})
	case e.held.Table != nil:
		if err := m.checkNotHeld(ctx, &Table{Table: e.held.Table}, "be dropped"); err != nil || m.Overwrite {
			return err
		}
		return m.checkAllImported(ctx, TableName{m.Scope.Database, e.name})
	case e.held.Partition != nil && (e.given == nil || locationOf(e.given.Partition.Sd) != locationOf(e.held.Partition.Sd)):
		return m.checkNotHeld(ctx, &Table{Table: &hms.Table{DbName: m.Scope.Database, TableName: m.Scope.Table}}, "lose a partition's files")
	default:
		return nil
	}
}

func locationOf(sd *hms.StorageDescriptor) string { return lo.FromPtr(lo.FromPtr(sd).Location) }

// checkRecord holds a record only to what Headwater relies on, since Hive has taken it once.
func (m *importing) checkRecord(name string, r *hms.Record) error {
	var location string
	var fits bool
	switch database := m.Scope.Database; m.Scope.Kind {
	case hms.RecordKind_DATABASE:
		if fits = r.Database != nil && r.Database.Name == name && isDatabaseName(name) && name == normal(name); fits {
			location = r.Database.GetLocationUri()
		}
		if fits && r.Database.GetType() == hms.DatabaseType_REMOTE {
			return meta("remote databases are not supported")
		}
	case hms.RecordKind_TABLE:
		if fits = r.Table != nil && r.Table.Sd != nil && r.Table.DbName == database && r.Table.TableName == name && isTableName(name) && name == normal(name); fits {
			location = r.Table.Sd.GetLocation()
			if err := cmp.Or(refuseTransactional(maps.Clone(r.Table.Parameters)), checkLength(TableName{database, name})); err != nil {
				return err
			}
		}
	case hms.RecordKind_PARTITION:
		if fits = r.Partition != nil; fits {
			location = locationOf(r.Partition.Sd)
		}
	case hms.RecordKind_FUNCTION:
		fits = r.Function != nil && r.Function.DbName == database && r.Function.FunctionName == name && isDatabaseName(name) && name == normal(name)
	default:
		fits = r.Constraints != nil
	}
	if !fits {
		return meta("the record is incomplete, or Headwater cannot hold its name")
	}
	if location == "" {
		return nil
	}
	folder, err := m.locate(location)
	// A drop spares files, and a rename takes partitions along, by the text of their locations.
	if err == nil && (r.Table != nil || r.Partition != nil) && m.warehouse.Holds(folder) && folder.String() != strings.TrimSuffix(location, "/") {
		return meta("its location is in the warehouse, but not spelled %s; set it to that at the origin", folder)
	}
	return err
}

// checkAllImported refuses to drop a table that has partitions or constraints which were made or changed in Headwater.
func (m *importing) checkAllImported(ctx context.Context, name TableName) error {
	table, err := findTable(ctx, m.tx, name)
	if err != nil {
		return err
	}
	if err := m.checkImported(ctx, constraintScope(name), []string{name.Table}); err != nil || len(table.PartitionKeys) == 0 {
		return err
	}
	for page, err := range search(ctx, m.tx, table, everyPartition) {
		if err != nil {
			return err
		}
		for names := range slices.Chunk(page, maxImportBatch) {
			if err := m.checkImported(ctx, partitionScope(name), names); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *importing) checkImported(ctx context.Context, scope *hms.Scope, names []string) error {
	held, err := m.own.Records(ctx, scope, names)
	if err != nil {
		return err
	}
	imported, err := m.tx.Imported(ctx, m.Origin, scope, names)
	for name, record := range held {
		if err == nil && !bytes.Equal(metastore.Digest(record), imported[name]) {
			return meta("the origin has dropped it, but its %s have changed in Headwater", lo.Ternary(record.Partition != nil, "partitions", "constraints"))
		}
	}
	return err
}

func partitionScope(name TableName) *hms.Scope {
	return &hms.Scope{Kind: hms.RecordKind_PARTITION, Database: name.Database, Table: name.Table}
}

func constraintScope(name TableName) *hms.Scope {
	return &hms.Scope{Kind: hms.RecordKind_CONSTRAINTS, Database: name.Database}
}
