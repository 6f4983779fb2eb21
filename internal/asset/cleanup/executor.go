package cleanup

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// LockTimeout is how long an executor waits for a lock, during which the table's other users may queue behind it.
const LockTimeout = 2 * time.Second

// Executor moves the tables of one source aside and back, and drops them. It is used by one goroutine.
//
// Each change goes by what it finds in the source. So one that was cut off at any point can be repeated, and a
// Quarantine can be followed by a Restore however far it came. Only Purge destroys rows, and only those in a job's
// own Place. A [*RefusalError] needs a person; any other error may pass.
type Executor interface {
	// Inspect changes nothing. It refuses what could not be moved, put back or dropped without harm to something else.
	Inspect(ctx context.Context, target Target) (Survey, error)
	// Quarantine refuses what Inspect does, and anything that no longer has the job's Identity.
	Quarantine(ctx context.Context, job Job) error
	// Restore returns [ErrGone] if it finds the target neither in the quarantine nor at home, as after a Purge.
	Restore(ctx context.Context, job Job) error
	// CheckPurge changes nothing. It refuses unless the target is in the quarantine, and only the plan's own items need it.
	CheckPurge(ctx context.Context, job Job) error
	// Purge drops what is in the quarantine, if anything. A view must go before what it reads.
	Purge(ctx context.Context, job Job) error
	Close(ctx context.Context)
}

// Target is a table or a view, or one partition of a table.
type Target struct {
	connection.Table

	Partition string    // By the name that the source's collector gives it.
	Before    time.Time // The catalog takes all of that partition's rows to be older.
	// With are the source's other whole tables in the plan, which may depend on this one.
	With []connection.Table
}

// Survey is what a source says of a target.
type Survey struct {
	// Identity tells it from anything that takes its name later. Only its executor can read it.
	Identity string
	Bytes    *int64 // What a purge frees. Nil if the source does not know.
	Note     string // What else whoever approves should know.
}

// Job is a target that was surveyed, and where it goes.
type Job struct {
	Target

	Identity string
	Place    Place
}

// Place is one item's part of a source's quarantine.
type Place struct {
	Plan   catalog.CleanUpPlanID
	Number int
}

// String is a name that needs no quotes in any source.
func (p Place) String() string { return p.prefix() + strconv.Itoa(p.Number) }

// Neighbors reports whether name is the place of an item of the same plan.
func (p Place) Neighbors(name string) bool { return strings.HasPrefix(name, p.prefix()) }

func (p Place) prefix() string { return fmt.Sprintf("%s_%x_", catalog.Quarantine, p.Plan[:8]) }

// RefusalError says why a source's state forbids a step.
type RefusalError struct{ Reason string }

func (r *RefusalError) Error() string { return r.Reason }

// Refuse returns a [*RefusalError]. Its reason calls the target "it".
func Refuse(format string, args ...any) error { return &RefusalError{fmt.Sprintf(format, args...)} }

// The refusals that all executors share.
var (
	ErrMissing   = Refuse("it is not in the source")
	ErrReplaced  = Refuse("it was dropped and created again, or rebuilt, since the plan was made")
	ErrNameTaken = Refuse("its name has been taken; rename or drop what has that name now, and restore again")
	ErrNotAside  = Refuse("it is no longer in the quarantine")
	ErrGone      = Refuse("it is neither in the quarantine nor in its old place")
)

func isRefusal(err error) bool { return errors.As(err, new(*RefusalError)) }

// Mentions returns the test of whether SQL has a name as a word, in any letter case. It is for the code whose
// dependencies a source does not keep, and errs towards yes.
func Mentions(name string) func(sql string) bool {
	return regexp.MustCompile(`(?i)(^|[^\pL\pN_])` + regexp.QuoteMeta(name) + `($|[^\pL\pN_])`).MatchString
}

// Outlast waits out the second in which something of this age was created. A source that keeps that time in whole
// seconds then gives any successor a later one.
func Outlast(ctx context.Context, age time.Duration) error {
	select {
	case <-time.After(min(time.Second-age, time.Second)):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
