package hiveclean

import (
	"context"
	"errors"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// A partition's files stay where they are. Its record goes to a holder: an external table in the quarantine, at the
// partition's own location. It is added in one place before it is dropped in the other, so one always has it.

func (e *Executor) detach(ctx context.Context, job cleanup.Job) error {
	place := placeOf(job)
	_, err := e.subject(ctx, place, job.Partition)
	held := err == nil
	if !held && !errors.Is(err, cleanup.ErrMissing) {
		return err
	}
	home, err := e.prepare(ctx, job)
	if held && errors.Is(err, cleanup.ErrMissing) {
		return nil
	} else if err != nil {
		return err
	}
	partition := home.partitions[0]
	if !held {
		err := e.client.CreateTable(ctx, holderOf(home, place))
		if err != nil && !errors.As(err, new(*hms.AlreadyExistsException)) {
			return err
		}
		if err := e.add(ctx, place, *partition); err != nil {
			return err
		}
	}
	_, err = e.client.DropPartition(ctx, job.Database, job.Name, partition.Values, false)
	return err
}

func (e *Executor) attach(ctx context.Context, job cleanup.Job) error {
	place := placeOf(job)
	home, err := e.subject(ctx, job.Table, job.Partition)
	atHome := err == nil
	if !atHome && !errors.Is(err, cleanup.ErrMissing) {
		return err
	}
	aside, err := e.subject(ctx, place, job.Partition)
	held := err == nil
	switch {
	case !held && !errors.Is(err, cleanup.ErrMissing):
		return err
	case held && atHome && folderKey(locationOf(home.partitions[0])) != folderKey(locationOf(aside.partitions[0])):
		return cleanup.ErrNameTaken
	case held && atHome && version(home.partitions[0]) != version(aside.partitions[0]):
		return cleanup.Refuse("it was added again over its own files, and dropping it could delete them; "+
			"keep it, drop the external table %s.%s, and restore again", place.Database, place.Name)
	case held && !atHome && !isTableOf(job, home.table):
		return cleanup.Refuse("the table that it was a partition of has been dropped")
	case held && !atHome:
		if err := e.add(ctx, job.Table, *aside.partitions[0]); err != nil {
			return err
		}
	}
	if aside.table != nil {
		if err := e.client.DropTable(ctx, place.Database, place.Name, false); err != nil {
			return err
		}
	}
	if !held && (!atHome || home.identity() != job.Identity) {
		return cleanup.ErrGone
	}
	return nil
}

// checkHolder reports whether the partition's files are its table's to delete, and refuses if anything else uses them.
func (e *Executor) checkHolder(ctx context.Context, job cleanup.Job, holder subject) (withFiles bool, err error) {
	if len(holder.partitions) != 1 || !strings.HasSuffix(job.Identity, " "+version(holder.partitions[0])) {
		return false, cleanup.ErrReplaced
	}
	table, err := e.table(ctx, job.Table)
	if err != nil && !errors.Is(err, cleanup.ErrMissing) {
		return false, err
	}
	if !isTableOf(job, table) {
		return false, cleanup.Refuse("its table has been dropped, or made external or managed, since the plan was made")
	}
	return isManaged(table), e.checkPartitionFolders(ctx, table, holder, job)
}

// isTableOf reports whether a table, which may be nil, is the one that had the job's partition.
func isTableOf(job cleanup.Job, table *hms.Table) bool {
	return table != nil && strings.HasPrefix(job.Identity, subject{table: table}.identity()+" ")
}

func holderOf(home subject, place connection.Table) *hms.Table {
	storage := lo.FromPtr(home.partitions[0].Sd)
	serDe := lo.FromPtr(storage.SerdeInfo)
	serDe.Parameters = lo.OmitByKeys(serDe.Parameters, []string{sparkPath})
	storage.SerdeInfo, storage.SkewedInfo = &serDe, nil
	return &hms.Table{
		DbName: place.Database, TableName: place.Name, Owner: home.table.Owner, TableType: externalTable,
		Parameters: map[string]string{external: "TRUE"}, Sd: &storage, PartitionKeys: home.table.PartitionKeys,
	}
}

func (e *Executor) add(ctx context.Context, to connection.Table, partition hms.Partition) error {
	partition.DbName, partition.TableName, partition.Sd.SkewedInfo = to.Database, to.Name, nil
	_, err := e.client.AddPartition(ctx, &partition)
	return err
}
