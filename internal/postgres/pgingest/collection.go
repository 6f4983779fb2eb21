package pgingest

import (
	"context"
	"math"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// Collected implements ingest.Store.
func (s *Store) Collected(ctx context.Context, tenant catalog.Tenant, collector catalog.Digest) (state collectors.State, err error) {
	err = s.db.Snapshot(ctx, func(q *dbsqlc.Queries) error {
		found, err := q.CollectorsShow(ctx, tenant, []catalog.Digest{collector})
		if err != nil {
			return err
		}
		rows, err := q.FingerprintsPage(ctx, tenant, collector, "", math.MaxInt64)
		state.Cursor = lo.FirstOrEmpty(found).Cursor
		state.Fingerprints = lo.Associate(rows, func(row dbsqlc.FingerprintsPageRow) (string, collectors.Fingerprint) {
			return row.Name, collectors.Fingerprint{Description: row.Description, Partitions: row.Partitions, Volume: row.Volume}
		})
		return err
	})
	return state, err
}

func (t *tx) LockCollector(ctx context.Context, c ingest.Collector) (ingest.Collector, error) {
	row, err := t.q.CollectorLock(ctx, t.tenant, c.ID, c.Source, c.Name)
	c.Cursor, c.Address = row.Cursor, row.Address
	return c, err
}

func (t *tx) SaveCollector(ctx context.Context, c ingest.Collector) error {
	return t.q.CollectorUpdate(ctx, c.Cursor, c.Address, t.tenant, c.ID)
}

func (t *tx) Holdings(ctx context.Context, collector catalog.Digest, names []string) (map[string]ingest.Holding, error) {
	rows, err := t.q.FingerprintsNamed(ctx, t.tenant, collector, names)
	return lo.Associate(rows, func(row dbsqlc.FingerprintsNamedRow) (string, ingest.Holding) {
		return row.Name, ingest.Holding{Secondhand: row.Secondhand, Task: lo.FromPtr(row.TaskID)}
	}), err
}

func (t *tx) HeldNames(ctx context.Context, collector catalog.Digest, datasets []catalog.DatasetID) ([]catalog.NameID, error) {
	return t.q.FingerprintsOfDatasets(ctx, t.tenant, datasets, collector)
}

func (t *tx) HeldTasks(ctx context.Context, tasks []catalog.TaskID) ([]catalog.TaskID, error) {
	return t.q.FingerprintsWithTasks(ctx, t.tenant, tasks)
}

func (t *tx) SaveFindings(ctx context.Context, collector catalog.Digest, at time.Time, findings []ingest.Finding) error {
	if len(findings) == 0 {
		return nil
	}
	// One statement cannot write a row twice, so a name's second finding goes in a second round.
	var rounds [][]ingest.Finding
	seen := map[catalog.NameID]int{}
	for _, f := range findings {
		round := seen[f.NameID]
		if seen[f.NameID]++; round == len(rounds) {
			rounds = append(rounds, nil)
		}
		rounds[round] = append(rounds[round], f)
	}
	for _, round := range rounds {
		for _, alike := range lo.PartitionBy(round, func(f ingest.Finding) bool { return f.Brief }) {
			if err := t.saveFingerprints(ctx, collector, alike); err != nil {
				return err
			}
			if err := t.saveDetails(ctx, at, alike); err != nil {
				return err
			}
		}
	}
	return t.savePartitions(ctx, findings)
}

// saveFingerprints takes findings of which all or none are brief.
func (t *tx) saveFingerprints(ctx context.Context, collector catalog.Digest, findings []ingest.Finding) error {
	rows := dbsqlc.FingerprintsUpsertParams{Tenant: t.tenant, CollectorID: collector, Brief: findings[0].Brief}
	for _, f := range findings {
		rows.Names, rows.NameIds = append(rows.Names, f.Dataset.Name), append(rows.NameIds, f.NameID)
		rows.Secondhand, rows.TaskIds = append(rows.Secondhand, f.Dataset.Secondhand), append(rows.TaskIds, f.Task)
		// A brief change vouches for no description, should the row be new.
		rows.Descriptions = append(rows.Descriptions, lo.Ternary(f.Brief, "", f.Fingerprint.Description))
		rows.Partitions, rows.Volumes = append(rows.Partitions, f.Fingerprint.Partitions), append(rows.Volumes, f.Fingerprint.Volume)
	}
	return t.q.FingerprintsUpsert(ctx, rows)
}

// saveDetails takes findings of which all or none are brief.
func (t *tx) saveDetails(ctx context.Context, at time.Time, findings []ingest.Finding) error {
	rows := dbsqlc.DetailsUpsertParams{Tenant: t.tenant, ReportedAt: at, Brief: findings[0].Brief}
	for _, f := range findings {
		d := f.Dataset
		rows.NameIds, rows.Secondhand = append(rows.NameIds, f.NameID), append(rows.Secondhand, d.Secondhand)
		rows.Keys, rows.Locations = append(rows.Keys, encode(orEmpty(d.Keys))), append(rows.Locations, d.Location)
		rows.Urls = append(rows.Urls, d.URL)
		rows.RowCounts, rows.ByteCounts = append(rows.RowCounts, lo.FromPtrOr(d.Rows, -1)), append(rows.ByteCounts, lo.FromPtrOr(d.Bytes, -1))
	}
	return t.q.DetailsUpsert(ctx, rows)
}

// savePartitions spends no statement on a dataset that neither has partitions nor had any.
func (t *tx) savePartitions(ctx context.Context, findings []ingest.Finding) error {
	stored, err := t.q.PartitionedNames(ctx, convert(findings, func(f ingest.Finding) catalog.NameID { return f.NameID }), t.tenant)
	if err != nil {
		return err
	}
	partitioned := lo.Keyify(stored)
	findings = lo.Filter(findings, func(f ingest.Finding, _ int) bool {
		if len(f.Dataset.Partitions) > 0 {
			partitioned[f.NameID] = struct{}{}
		}
		return !f.Dataset.Secondhand && lo.HasKey(partitioned, f.NameID)
	})
	return each(t.q.PartitionsReplace, findings, func(f ingest.Finding) dbsqlc.PartitionsReplaceParams {
		names := lo.FromPtr(f.PartitionRange)
		return dbsqlc.PartitionsReplaceParams{
			Tenant: t.tenant, NameID: f.NameID, FromName: names.From, BeforeName: names.Before, Partitions: encode(orEmpty(f.Dataset.Partitions)),
		}
	})(ctx)
}

func (t *tx) ReleaseHoldings(ctx context.Context, collector catalog.Digest, names []string) error {
	return t.q.FingerprintsDelete(ctx, t.tenant, collector, names)
}

func (t *tx) EmptyDatasets(ctx context.Context, names []catalog.NameID) error {
	return t.q.DetailsEmpty(ctx, t.tenant, names)
}

func (t *tx) VoidFingerprints(ctx context.Context, datasets []catalog.DatasetID, spared catalog.Digest) error {
	return t.q.FingerprintsVoid(ctx, t.tenant, datasets, spared)
}
