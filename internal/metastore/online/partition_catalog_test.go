package online_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/metastore/describe"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

func volumeText(v collectors.Volume) string {
	return fmt.Sprint(lo.FromPtrOr(v.Rows, -1), lo.FromPtrOr(v.Bytes, -1))
}

// TestRunningTotalsAgreeWithARecount holds the catalog to what the Hive collector would make of all partitions.
func TestRunningTotalsAgreeWithARecount(t *testing.T) {
	r, ctx, random := start(t), t.Context(), rand.New(rand.NewPCG(3, 4))
	record := managed("sales", "dt string")
	record.Parameters, record.Sd.Location = map[string]string{"EXTERNAL": "TRUE", "numRows": "1000"}, new("s3a://bucket/sales")
	table := r.create(record)
	some := func() *hms.Partition {
		partition := part(table, fmt.Sprint(random.IntN(4)))
		partition.Sd.Parameters = map[string]string{"a": "1", "b": "2", "format": fmt.Sprint(random.IntN(3))}
		for _, key := range []string{"numRows", "totalSize"} {
			if random.IntN(5) > 0 {
				partition.Parameters[key] = fmt.Sprint(random.IntN(9))
			}
		}
		return partition
	}
	calls := []func() error{
		func() error { return errorOf(r.AddPartitions(ctx, []*hms.Partition{some(), some()})) },
		func() error { return errorOf(r.AddPartition(ctx, some())) },
		func() error { return r.AlterPartitions(ctx, "dw", table.TableName, []*hms.Partition{some(), some()}) },
		func() error { return r.RenamePartition(ctx, "dw", table.TableName, some().Values, some()) },
		func() error { return errorOf(r.DropPartition(ctx, "dw", table.TableName, some().Values, true)) },
		func() error {
			old := table.TableName
			table.TableName = fmt.Sprint("sales", random.IntN(2))
			return r.AlterTable(ctx, "dw", old, table)
		},
	}
	successes := map[int]int{}
	for range 150 {
		call := random.IntN(len(calls))
		if calls[call]() != nil {
			continue
		}
		successes[call]++
		all := lo.Must(r.GetPartitions(ctx, "dw", table.TableName, -1))
		listed := lo.Map(all, func(p *hms.Partition, _ int) collectors.Partition {
			return collectors.Partition{Volume: describe.Volume(p.Parameters)}
		})
		want := lo.Map(all, func(p *hms.Partition, i int) string {
			return fmt.Sprintf("dw.%s dt=%s %q %s %s", table.TableName, p.Values[0], p.Values, p.Sd.GetLocation(), volumeText(listed[i].Volume))
		})
		require.Equal(t, want, r.query(`
			SELECT concat_ws(' ', n.name, p.name, key_values, location, coalesce(row_count, -1), coalesce(byte_count, -1))
			FROM partitions p JOIN names n ON n.id = p.name_id ORDER BY 1`))
		require.Equal(t, []string{volumeText(describe.Total(listed, describe.Volume(table.Parameters)))}, r.query(`
			SELECT coalesce(row_count, -1) || ' ' || coalesce(byte_count, -1) FROM details d JOIN names n ON n.id = d.name_id WHERE n.name = $1`,
			"dw."+table.TableName))
		formats := lo.Uniq(lo.Map(all, func(p *hms.Partition, _ int) string { return p.Sd.Parameters["format"] }))
		require.Len(t, r.query("SELECT number FROM metastore_descriptors"), len(formats))
	}
	assert.Equal(t, lo.Range(len(calls)), slices.Sorted(maps.Keys(successes)))

	_, err := r.db.Pool().Exec(ctx, "DELETE FROM metastore_tables")
	require.NoError(t, err, "a table is purged with its partitions")
	assert.Empty(t, r.query("SELECT table_id FROM metastore_partition_totals UNION ALL SELECT table_id FROM metastore_descriptors"))
}

func TestTheAuditLogNamesThePartitions(t *testing.T) {
	r := start(t)
	table := r.create(sales("sales"))
	r.add(part(table, "b", "1"), part(table, "a", "1"))
	assert.Equal(t, []string{"dw.sales 2 dt=a/hr=1 1"}, r.query(`
		SELECT concat_ws(' ', event #>> '{details,table}', event #>> '{details,partitions}', event #>> '{details,partition}', jsonb_array_length(event -> 'datasets'))
		FROM audit_inbox WHERE event ->> 'action' = 'add_partitions'`))
}
