package hiveclean

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// Types of table, and parameters.
const (
	managed          = "MANAGED_TABLE"
	externalTable    = "EXTERNAL_TABLE"
	materializedView = "MATERIALIZED_VIEW"
	external         = "EXTERNAL"
	lastDDLTime      = "transient_lastDdlTime"
)

func isManaged(t *hms.Table) bool {
	return t.TableType == managed && !strings.EqualFold(t.Parameters[external], "true")
}

func isView(t *hms.Table) bool { return t.TableType == "VIRTUAL_VIEW" }

// subject is a table with all its partitions, or only one of those.
type subject struct {
	table      *hms.Table
	partitions []*hms.Partition
	partial    bool
}

func (e *Executor) subject(ctx context.Context, name connection.Table, partition string) (s subject, err error) {
	if s.table, err = e.table(ctx, name); err != nil {
		return s, err
	}
	if s.partial = partition != ""; !s.partial {
		s.partitions, err = e.partitions(ctx, s.table)
	} else if s.partitions, err = e.client.GetPartitionsByNames(ctx, name.Database, name.Name, []string{partition}); err == nil && len(s.partitions) == 0 {
		err = cleanup.ErrMissing
	}
	return s, err
}

func (e *Executor) table(ctx context.Context, name connection.Table) (*hms.Table, error) {
	answer, err := e.client.GetTableReq(ctx, &hms.GetTableRequest{DbName: name.Database, TblName: name.Name, Capabilities: metastore.Capabilities})
	if metastore.Missing(err) {
		return nil, cleanup.ErrMissing
	} else if err != nil {
		return nil, err
	}
	return answer.Table, nil
}

func (e *Executor) partitions(ctx context.Context, t *hms.Table) (all []*hms.Partition, err error) {
	if len(t.PartitionKeys) == 0 {
		return nil, nil
	}
	err = e.client.EachPartitionBatch(ctx, t.DbName, t.TableName, func(_ []string, found []*hms.Partition) error {
		all = append(all, found...)
		return nil
	})
	return all, err
}

// identity has the type too, which decides what becomes of the files. A partition that is put back gets a new time
// of creation, but keeps that of its last change.
func (s subject) identity() string {
	identity := fmt.Sprintf("%d %s", s.table.CreateTime, lo.Ternary(isManaged(s.table), "managed", "unmanaged"))
	if s.partial {
		identity += " " + version(s.partitions[0])
	}
	return identity
}

func version(p *hms.Partition) string {
	return p.Parameters[lastDDLTime] + " " + locationOf(p)
}

func (s subject) changedAt() time.Time {
	at := int64(s.table.CreateTime)
	if s.partial {
		at = max(at, lo.FromPtr(metastore.Figure(s.partitions[0].Parameters, lastDDLTime)))
	}
	return time.Unix(at, 0)
}

// bytes is nil unless the statistics cover all of it.
func (s subject) bytes() *int64 {
	if len(s.table.PartitionKeys) == 0 {
		return metastore.Bytes(s.table.Parameters)
	}
	var sum int64
	for _, p := range s.partitions {
		bytes := metastore.Bytes(p.Parameters)
		if bytes == nil {
			return nil
		}
		sum += *bytes
	}
	return &sum
}

func (s subject) isSkewed() bool {
	skewed := func(sd *hms.StorageDescriptor) bool {
		return len(lo.FromPtr(lo.FromPtr(sd).SkewedInfo).SkewedColNames) > 0
	}
	return skewed(s.table.Sd) || slices.ContainsFunc(s.partitions, func(p *hms.Partition) bool { return skewed(p.Sd) })
}

func (s subject) locations() []string {
	all := lo.Map(s.partitions, func(p *hms.Partition, _ int) string { return locationOf(p) })
	if !s.partial {
		all = append(all, locationsOf(s.table)...)
	}
	return lo.Compact(all)
}

// sparkPath is the parameter of a SerDe in which Spark keeps a table's folder. Its partitions have a copy.
const sparkPath = "path"

func locationsOf(t *hms.Table) []string {
	sd := lo.FromPtr(t.Sd)
	return []string{sd.GetLocation(), lo.FromPtr(sd.SerdeInfo).Parameters[sparkPath]}
}

func locationOf(p *hms.Partition) string { return lo.FromPtr(lo.FromPtr(p.Sd).Location) }
