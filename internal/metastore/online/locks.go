package online

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// DefaultLockTimeout is Hive's, which clients time their heartbeats by.
const DefaultLockTimeout = 5 * time.Minute

// Lock is a client's request for locks, which it gets all at once.
type Lock struct {
	*hms.LockRequest
	// ID is higher for each later request.
	ID          int64
	HeartbeatAt time.Time
	AcquiredAt  *time.Time
	// BlockedBy is the lock that it waited for when it was last checked.
	BlockedBy *int64
}

// LockTx is the locks within one turn. It goes by the record's clock, so replicas agree on what has timed out.
type LockTx interface {
	// AddLock puts a request at the end of the queue.
	AddLock(ctx context.Context, request *hms.LockRequest) (*Lock, error)
	// TouchLock takes a heartbeat. It returns nil if there is no such lock.
	TouchLock(ctx context.Context, id int64) (*Lock, error)
	// Locks returns those on anything in the databases, in the order of their ids. No database stands for all.
	Locks(ctx context.Context, databases ...string) ([]*Lock, error)
	// SettleLock says what a lock waits for. With nil, it is acquired.
	SettleLock(ctx context.Context, id int64, blockedBy *int64) error
	DeleteLock(ctx context.Context, id int64) error
}

// withLocks keeps out of the turns of writes and out of the audit log: a heartbeat must not wait for a large drop.
func (s *Service) withLocks(ctx context.Context, fn func(LockTx) error) error {
	return s.thrown(ctx, s.store.WithLocks(ctx, s.config.LockTimeout, fn))
}

// Lock implements hms.Locks. What it names need not exist.
func (s *Service) Lock(ctx context.Context, given *hms.LockRequest) (response *hms.LockResponse, err error) {
	request := *given
	request.Component = lo.Map(given.Component, func(c *hms.LockComponent, _ int) *hms.LockComponent {
		at := scopeOf(c.Dbname, c.GetTablename(), c.GetPartitionname())
		return &hms.LockComponent{
			Type: c.Type, Level: c.Level, Dbname: at.database, Tablename: lo.EmptyableToPtr(at.table), Partitionname: lo.EmptyableToPtr(at.partition),
		}
	})
	if err := cmp.Or(refuseTransaction(request.Txnid), checkComponents(request.Component)); err != nil {
		return nil, err
	}
	err = s.withLocks(ctx, func(tx LockTx) error {
		lock, err := tx.AddLock(ctx, &request)
		if err == nil {
			response, err = acquire(ctx, tx, lock)
		}
		return err
	})
	return response, err
}

func checkComponents(components []*hms.LockComponent) error {
	for _, c := range components {
		switch {
		case c.Type < hms.LockType_SHARED_READ || c.Type > hms.LockType_EXCL_WRITE:
			return fmt.Errorf("there is no type of lock %d", c.Type)
		case c.Partitionname != nil && c.Tablename == nil:
			return errors.New("a lock on a partition must name its table")
		}
	}
	return lo.Ternary(len(components) == 0, errors.New("the request names nothing to lock"), nil)
}

// CheckLock implements hms.Locks. It counts as a heartbeat.
func (s *Service) CheckLock(ctx context.Context, request *hms.LockIdRequest) (response *hms.LockResponse, err error) {
	err = s.withLocks(ctx, func(tx LockTx) error {
		lock, err := touch(ctx, tx, request.Lockid)
		if err == nil {
			response, err = acquire(ctx, tx, lock)
		}
		return err
	})
	return response, err
}

// acquire grants a lock once no earlier request conflicts with it, whether that holds its own or still waits.
func acquire(ctx context.Context, tx LockTx, lock *Lock) (*hms.LockResponse, error) {
	if lock.AcquiredAt != nil {
		return &hms.LockResponse{Lockid: lock.ID, State: hms.LockState_ACQUIRED}, nil
	}
	others, err := tx.Locks(ctx, lock.Databases()...)
	if err != nil {
		return nil, err
	}
	wanted := claimOf(lock.Component)
	if blocker, _, waits := lo.FindLastIndexOf(others, func(other *Lock) bool {
		return other.ID < lock.ID && lo.SomeBy(other.Component, wanted.conflictsWith)
	}); waits {
		return &hms.LockResponse{Lockid: lock.ID, State: hms.LockState_WAITING}, tx.SettleLock(ctx, lock.ID, &blocker.ID)
	}
	return &hms.LockResponse{Lockid: lock.ID, State: hms.LockState_ACQUIRED}, tx.SettleLock(ctx, lock.ID, nil)
}

// Databases returns those in which it locks anything.
func (l *Lock) Databases() []string {
	return lo.Uniq(lo.Map(l.Component, func(c *hms.LockComponent, _ int) string { return c.Dbname }))
}

// Heartbeat implements hms.Locks.
func (s *Service) Heartbeat(ctx context.Context, request *hms.LockIdRequest) error {
	if err := refuseTransaction(request.Txnid); err != nil || request.Lockid == 0 {
		return err
	}
	return s.withLocks(ctx, func(tx LockTx) error {
		_, err := touch(ctx, tx, request.Lockid)
		return err
	})
}

func touch(ctx context.Context, tx LockTx, id int64) (*Lock, error) {
	lock, err := tx.TouchLock(ctx, id)
	if err == nil && lock == nil {
		err = &hms.NoSuchLockException{Message: fmt.Sprintf("there is no lock %d: it was released, or it timed out", id)}
	}
	return lock, err
}

// Unlock implements hms.Locks. As a client may repeat the call, a lock that is gone is no error.
func (s *Service) Unlock(ctx context.Context, request *hms.LockIdRequest) error {
	return s.withLocks(ctx, func(tx LockTx) error { return tx.DeleteLock(ctx, request.Lockid) })
}

// ShowLocks implements hms.Locks.
func (s *Service) ShowLocks(ctx context.Context, request *hms.ShowLocksRequest) (*hms.ShowLocksResponse, error) {
	var response hms.ShowLocksResponse
	asked := scopeOf(request.GetDbname(), request.GetTablename(), request.GetPartname())
	return &response, s.withLocks(ctx, func(tx LockTx) error {
		locks, err := tx.Locks(ctx, lo.Compact([]string{asked.database})...)
		for _, lock := range locks {
			for i, c := range lock.Component {
				if at := scopeAt(c); at == (scope{cmp.Or(asked.database, at.database), cmp.Or(asked.table, at.table), cmp.Or(asked.partition, at.partition)}) {
					response.Locks = append(response.Locks, lock.shown(i))
				}
			}
		}
		return err
	})
}

func (l *Lock) shown(component int) *hms.ShowLocksResponseElement {
	c := l.Component[component]
	element := &hms.ShowLocksResponseElement{
		Lockid: l.ID, LockIdInternal: int64(component + 1), Dbname: c.Dbname, Tablename: c.Tablename, Partname: c.Partitionname, Type: c.Type,
		State: hms.LockState_WAITING, BlockedByExtId: l.BlockedBy, Lastheartbeat: l.HeartbeatAt.UnixMilli(),
		User: l.User, Hostname: l.Hostname, AgentInfo: cmp.Or(l.AgentInfo, hms.LockRequest_AgentInfo_DEFAULT),
	}
	if l.AcquiredAt != nil {
		element.State, element.Acquiredat = hms.LockState_ACQUIRED, new(l.AcquiredAt.UnixMilli())
	}
	return element
}

func refuseTransaction(id *int64) error {
	if lo.FromPtr(id) > 0 {
		return &hms.NoSuchTxnException{Message: noTransactions}
	}
	return nil
}
