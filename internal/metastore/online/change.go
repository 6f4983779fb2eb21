package online

import (
	"context"
	"strconv"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/metastore/listener"
	"github.com/headwater-catalog/headwater/internal/metastore/warehouse"
)

const ddlTime = "transient_lastDdlTime"

// change is one attempt at one call that writes. The call writes its records through tx, and gathers its other effects here.
type change struct {
	*Service
	tx     Tx
	alone  bool
	now    time.Time
	caller string
	// note goes into the audit log.
	note    *audit.Note
	news    news
	events  []event
	folders warehouse.Steps
	// dropping has the tables that go with their database.
	dropping map[catalog.DatasetID]bool
}

// event is what a call did to one object, for the notification log.
type event struct {
	kind                     string
	database, databaseBefore *hms.Database
	// before is the table as it was, if it was altered.
	table, before *Table
	// partitions are those of table that were added or dropped, or the one that was altered or written to.
	partitions      []*hms.Partition
	partitionBefore *hms.Partition
	function        *hms.Function
	constraints     *hms.SQLAllTableConstraints
	constraintName  string
	// replaced says that the old rows are gone.
	replaced bool
}

// write runs a call in one transaction. The audit log gets its action, which is the plain name of Hive's method.
// As fn may run again, it must not change its arguments.
func (s *Service) write(ctx context.Context, action string, fn func(*change) error) error {
	caller := listener.CallerOf(ctx)
	ctx = audit.WithActor(ctx, audit.Actor{Channel: audit.Metastore, Name: caller.User, Address: caller.Address})
	err := s.transact(audit.Intend(ctx, s.config.Tenant, audit.Event{Kind: audit.Mutation, Action: action}), caller.User, fn)
	s.auditRefusal(ctx, action, err)
	return s.thrown(ctx, err)
}

// transact is write for any caller. Its audit record is that of ctx, and its errors are as they came.
func (s *Service) transact(ctx context.Context, caller string, fn func(*change) error) error {
	ctx, note := audit.Noting(ctx)
	var done applied
	err := ingest.Attempt(func(alone bool) error {
		return s.store.Write(ctx, alone, func(tx Tx) error {
			if err := s.moveBack(ctx, tx); err != nil {
				return err
			}
			*note = audit.Note{Details: map[string]string{}, Whole: true}
			c := &change{Service: s, tx: tx, alone: alone, now: time.Now(), caller: caller, note: note}
			if err := fn(c); err != nil {
				return err
			}
			if certificate := listener.CallerOf(ctx).Certificate; certificate != "" { // Unlike the user's name, it is proven.
				note.Details["certificate"] = certificate
			}
			if err := c.reflect(ctx); err != nil {
				return err
			}
			if err := c.notify(ctx); err != nil {
				return err
			}
			return c.applyFolders(ctx, &done)
		})
	})
	if err != nil {
		s.afterFailure(ctx, err, done)
	}
	return err
}

// seconds returns the time of the change as Hive's records have it.
func (c *change) seconds() int32 { return int32(c.now.Unix()) }

// stamp gives a table's or a partition's parameters the time of its last DDL, unless the client has.
func (c *change) stamp(parameters map[string]string) {
	if _, given := parameters[ddlTime]; !given {
		parameters[ddlTime] = strconv.FormatInt(c.now.Unix(), 10)
	}
}

// happened tells the notification log and the audit log of an event. The audit log names the last object of a call.
func (c *change) happened(e event) {
	c.events = append(c.events, e)
	clear(c.note.Details)
	if e.database != nil {
		c.note.Details["database"] = e.database.Name
	}
	if e.function != nil {
		c.note.Details["function"] = functionName(e.function)
	}
	if e.table != nil {
		c.note.Details["table"] = e.table.Name().String()
	}
	if e.before != nil && e.before.Name() != e.table.Name() {
		c.note.Details["renamedFrom"] = e.before.Name().String()
	}
}
