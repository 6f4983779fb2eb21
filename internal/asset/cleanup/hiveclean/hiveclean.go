// Package hiveclean cleans up in a Hive metastore.
//
// A table is renamed into one database that all of the quarantine shares. The metastore moves a managed table's folder
// along, and deletes it in a purge, so neither is done to a folder that anything else uses. The files of an external
// table are never touched.
package hiveclean

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// Executor implements [cleanup.Executor].
type Executor struct {
	client *metastore.Client
	census *census
}

// New returns an executor for the metastore at a URL. It connects when it has to.
func New(url string) (*Executor, error) {
	address, err := metastore.ParseAddress(url)
	if err != nil {
		return nil, err
	}
	return &Executor{client: metastore.NewClient(address)}, nil
}

// Close implements [cleanup.Executor].
func (e *Executor) Close(context.Context) { e.client.Close() }

// Inspect implements [cleanup.Executor].
func (e *Executor) Inspect(ctx context.Context, target cleanup.Target) (cleanup.Survey, error) {
	home, err := e.checkMovable(ctx, cleanup.Job{Target: target})
	if err != nil {
		return cleanup.Survey{}, explain(err)
	}
	survey := cleanup.Survey{Identity: home.identity(), Bytes: new(int64(0))}
	switch {
	case isManaged(home.table):
		survey.Bytes = home.bytes()
	case !isView(home.table):
		survey.Note = "The table is external, so its files stay and nothing is freed."
	}
	return survey, cleanup.Outlast(ctx, time.Since(home.changedAt()))
}

// Quarantine implements [cleanup.Executor].
func (e *Executor) Quarantine(ctx context.Context, job cleanup.Job) error {
	if job.Partition != "" {
		return explain(e.detach(ctx, job))
	}
	aside, err := e.table(ctx, placeOf(job))
	if errors.Is(err, cleanup.ErrMissing) {
		var home subject
		if home, err = e.prepare(ctx, job); err != nil {
			return explain(err)
		}
		if err = e.alter(ctx, job.Table, placeOf(job), home.table); err == nil {
			aside, err = e.table(ctx, placeOf(job))
		}
	}
	if err == nil && (subject{table: aside}).identity() != job.Identity {
		return cleanup.ErrReplaced
	}
	return explain(err)
}

// Restore implements [cleanup.Executor].
func (e *Executor) Restore(ctx context.Context, job cleanup.Job) error {
	if job.Partition != "" {
		return explain(e.attach(ctx, job))
	}
	home, err := e.table(ctx, job.Table)
	if err != nil && !errors.Is(err, cleanup.ErrMissing) {
		return explain(err)
	}
	aside, err := e.subject(ctx, placeOf(job), "")
	switch {
	case errors.Is(err, cleanup.ErrMissing) && home != nil && subject{table: home}.identity() == job.Identity:
		return nil
	case errors.Is(err, cleanup.ErrMissing):
		return cleanup.ErrGone
	case err != nil:
		return explain(err)
	case home != nil:
		return cleanup.ErrNameTaken
	}
	if err := e.checkFolders(ctx, aside, placeOf(job)); err != nil {
		return explain(err)
	}
	return explain(e.alter(ctx, placeOf(job), job.Table, aside.table))
}

// CheckPurge implements [cleanup.Executor].
func (e *Executor) CheckPurge(ctx context.Context, job cleanup.Job) error {
	_, _, err := e.checkPurge(ctx, job)
	return explain(err)
}

// Purge implements [cleanup.Executor].
func (e *Executor) Purge(ctx context.Context, job cleanup.Job) error {
	aside, withFiles, err := e.checkPurge(ctx, job)
	if errors.Is(err, cleanup.ErrNotAside) {
		return nil
	} else if err != nil {
		return explain(err)
	}
	place := placeOf(job)
	if withFiles && !isManaged(aside) {
		// The holder of a partition becomes the owner of its files only now.
		aside.TableType = managed
		delete(aside.Parameters, external)
		if err := e.alter(ctx, place, place, aside); err != nil {
			return explain(err)
		}
	}
	return explain(e.client.DropTable(ctx, place.Database, place.Name, withFiles))
}

// checkPurge returns the table in the job's place, and whether its files are to be deleted.
func (e *Executor) checkPurge(ctx context.Context, job cleanup.Job) (_ *hms.Table, withFiles bool, err error) {
	place := placeOf(job)
	aside, err := e.subject(ctx, place, "")
	switch {
	case errors.Is(err, cleanup.ErrMissing):
		return nil, false, cleanup.ErrNotAside
	case err != nil:
		return nil, false, err
	case job.Partition == "" && aside.identity() != job.Identity:
		return nil, false, cleanup.ErrReplaced
	case job.Partition != "":
		withFiles, err = e.checkHolder(ctx, job, aside)
		return aside.table, withFiles, err
	}
	if err := e.checkViews(ctx, place, job); err != nil {
		return nil, false, err
	}
	return aside.table, isManaged(aside.table), e.checkFolders(ctx, aside, place)
}

// prepare checks the target as it is now, and makes sure that there is a quarantine.
func (e *Executor) prepare(ctx context.Context, job cleanup.Job) (subject, error) {
	home, err := e.checkMovable(ctx, job)
	if err != nil {
		return home, err
	} else if home.identity() != job.Identity {
		return home, cleanup.ErrReplaced
	}
	if _, err = e.client.GetDatabase(ctx, catalog.Quarantine); metastore.Missing(err) {
		err = e.client.CreateDatabase(ctx, &hms.Database{Name: catalog.Quarantine, Description: new("What Headwater's clean-up has moved aside")})
	}
	if errors.As(err, new(*hms.AlreadyExistsException)) {
		err = nil
	}
	return home, err
}

func (e *Executor) checkMovable(ctx context.Context, job cleanup.Job) (subject, error) {
	home, err := e.subject(ctx, job.Table, job.Partition)
	if err != nil {
		return home, err
	}
	switch t := home.table; {
	case t.TableType == materializedView:
		return home, cleanup.Refuse("it is a materialized view; drop it in Hive")
	case strings.EqualFold(t.Parameters["transactional"], "true"):
		return home, cleanup.Refuse("it is transactional, and only Hive itself takes the locks that such a table needs")
	case t.Parameters["storage_handler"] != "" || t.Parameters["table_type"] != "":
		return home, cleanup.Refuse("its data is kept by another system, such as HBase or Iceberg")
	case home.partial && locationOf(home.partitions[0]) == "":
		return home, cleanup.Refuse("it has no folder")
	case home.isSkewed():
		return home, cleanup.Refuse("it is skewed, which clean-up could not put back as it was")
	}
	if job.Partition == "" {
		if err := e.checkViews(ctx, job.Table, job); err != nil {
			return home, err
		}
	}
	return home, e.checkFolders(ctx, home, job.Table)
}

// alter stores a table under a name, which may be new.
func (e *Executor) alter(ctx context.Context, from, to connection.Table, table *hms.Table) error {
	table.DbName, table.TableName = to.Database, to.Name
	if table.Sd != nil {
		table.Sd.SkewedInfo = nil
	}
	keepStatistics := &hms.EnvironmentContext{Properties: map[string]string{"DO_NOT_UPDATE_STATS": "true"}}
	err := e.client.AlterTableWithEnvironmentContext(ctx, from.Database, from.Name, table, keepStatistics)
	if err != nil {
		e.census = nil // It may have happened all the same.
	} else if e.census != nil {
		e.census.rename(from, to)
	}
	return err
}

func placeOf(job cleanup.Job) connection.Table {
	return connection.Table{Database: catalog.Quarantine, Name: job.Place.String()}
}

// explain tells the errors that will come again from those of the moment. A MetaException may be either.
func explain(err error) error {
	switch {
	case errors.As(err, new(*hms.InvalidOperationException)), errors.As(err, new(*hms.InvalidObjectException)),
		errors.As(err, new(*hms.AlreadyExistsException)):
		return cleanup.Refuse("the metastore refuses: %v", metastore.Explain(err))
	case errors.As(err, new(*hms.MetaException)):
		return fmt.Errorf("the metastore: %w", metastore.Explain(err))
	default:
		return metastore.Explain(err)
	}
}
