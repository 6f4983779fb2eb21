package pgcatalog

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/browse"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Details returns the latest word of each dataset's source, or else the latest secondhand one.
func (r *Reader) Details(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID]browse.Details, error) {
	rows, err := r.queries.DetailsShow(ctx, tenant, ids)
	all := make(map[catalog.DatasetID]browse.Details, len(rows))
	for _, row := range rows {
		details := browse.Details{
			Name: row.NameID, Source: row.Source, Location: row.Location, URL: row.Url, Volume: collectors.Volume{Rows: row.RowCount, Bytes: row.ByteCount},
		}
		if err := json.Unmarshal(row.Keys, &details.Keys); err != nil {
			return nil, fmt.Errorf("decode stored keys: %w", err)
		}
		all[row.DatasetID] = details
	}
	return all, postgres.Error(err)
}

// PartitionPages returns for each name up to limit of its partitions that follow the name after in this order.
func (r *Reader) PartitionPages(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.NameID, descending bool, after string, limit int,
) (map[catalog.NameID][]collectors.Partition, error) {
	rows, err := r.partitionRows(ctx, tenant, ids, descending, after, int64(limit))
	all := map[catalog.NameID][]collectors.Partition{}
	for _, row := range rows {
		partition := collectors.Partition{Name: row.Name, Location: row.Location, Volume: collectors.Volume{Rows: row.RowCount, Bytes: row.ByteCount}}
		if err := json.Unmarshal(row.KeyValues, &partition.Values); err != nil {
			return nil, fmt.Errorf("decode a stored partition's values: %w", err)
		}
		all[row.NameID] = append(all[row.NameID], partition)
	}
	return all, postgres.Error(err)
}

func (r *Reader) partitionRows(
	ctx context.Context, tenant catalog.Tenant, ids []catalog.NameID, descending bool, after string, limit int64,
) ([]dbsqlc.PartitionsPageRow, error) {
	if !descending {
		return r.queries.PartitionsPage(ctx, after, limit, tenant, ids)
	}
	rows, err := r.queries.PartitionsPageDescending(ctx, after, limit, tenant, ids)
	return lo.Map(rows, func(row dbsqlc.PartitionsPageDescendingRow, _ int) dbsqlc.PartitionsPageRow {
		return dbsqlc.PartitionsPageRow(row)
	}), err
}

// PartitionCounts returns how many partitions each name has.
func (r *Reader) PartitionCounts(ctx context.Context, tenant catalog.Tenant, ids []catalog.NameID) (map[catalog.NameID]int, error) {
	rows, err := r.queries.PartitionsCount(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.PartitionsCountRow) (catalog.NameID, int) { return row.NameID, int(row.Total) }), postgres.Error(err)
}

// Collectors returns collectors by their ids.
func (r *Reader) Collectors(ctx context.Context, tenant catalog.Tenant, ids []catalog.Digest) (map[catalog.Digest]browse.Collector, error) {
	rows, err := r.queries.CollectorsShow(ctx, tenant, ids)
	return lo.Associate(rows, func(row dbsqlc.CollectorsShowRow) (catalog.Digest, browse.Collector) {
		return row.ID, browse.Collector(row)
	}), postgres.Error(err)
}

// FingerprintPage returns up to limit of a collector's fingerprints whose names sort after this one.
func (r *Reader) FingerprintPage(ctx context.Context, tenant catalog.Tenant, collector catalog.Digest, after string, limit int) ([]browse.Fingerprint, error) {
	rows, err := r.queries.FingerprintsPage(ctx, tenant, collector, after, int64(limit))
	return lo.Map(rows, func(row dbsqlc.FingerprintsPageRow, _ int) browse.Fingerprint {
		return browse.Fingerprint{Name: row.Name, Fingerprint: collectors.Fingerprint{Description: row.Description, Partitions: row.Partitions, Volume: row.Volume}}
	}), postgres.Error(err)
}

// FingerprintCount returns how many datasets a collector holds.
func (r *Reader) FingerprintCount(ctx context.Context, tenant catalog.Tenant, collector catalog.Digest) (int, error) {
	count, err := r.queries.FingerprintsCount(ctx, tenant, collector)
	return int(count), postgres.Error(err)
}
