package executors_test

import (
	"crypto/rand"
	"fmt"
	"io"
	"net"
	"net/url"
	"regexp"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/asset/cleanup/executors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// server is what the suite needs of a real source, as its administrator. Tables are in one database or schema.
type server interface {
	table(name string) connection.Table
	// create makes a table with rows, and with indexes and grants where the source has them.
	create(t *testing.T, name string)
	// createPartitioned makes one with two partitions, and returns the name of the older.
	createPartitioned(t *testing.T, name string) string
	// refill writes other rows where that partition was.
	refill(t *testing.T, name string)
	run(t *testing.T, statements string)
	// describe returns a table's rows, definition and grants, or "" if a reader finds no such table.
	describe(t *testing.T, name string) string
	// holds reports whether anything of a job is left in the quarantine.
	holds(t *testing.T, job cleanup.Job) bool
}

type suite struct {
	server

	engine connection.Engine
	url    string // Of the account for clean-up.
}

type operation func(cleanup.Executor, *testing.T, cleanup.Job) error

func quarantine(e cleanup.Executor, t *testing.T, job cleanup.Job) error {
	return e.Quarantine(t.Context(), job)
}

func restore(e cleanup.Executor, t *testing.T, job cleanup.Job) error {
	return e.Restore(t.Context(), job)
}

func checkPurge(e cleanup.Executor, t *testing.T, job cleanup.Job) error {
	return e.CheckPurge(t.Context(), job)
}

func purge(e cleanup.Executor, t *testing.T, job cleanup.Job) error { return e.Purge(t.Context(), job) }

// try runs an operation on an executor of its own, as a replica that has just started would.
func (s suite) try(t *testing.T, op operation, job cleanup.Job) error {
	t.Helper()
	executor, err := executors.Open(s.engine, s.url)
	require.NoError(t, err)
	defer executor.Close(t.Context())
	return op(executor, t, job)
}

func (s suite) do(t *testing.T, job cleanup.Job, ops ...operation) {
	t.Helper()
	for i, op := range ops {
		require.NoError(t, s.try(t, op, job), "operation %d on %s", i, job.Name)
	}
}

func (s suite) inspect(t *testing.T, target cleanup.Target) (survey cleanup.Survey, err error) {
	t.Helper()
	err = s.try(t, func(e cleanup.Executor, t *testing.T, _ cleanup.Job) (err error) {
		survey, err = e.Inspect(t.Context(), target)
		return err
	}, cleanup.Job{})
	return survey, err
}

// plan surveys targets as the items of one plan.
func (s suite) plan(t *testing.T, targets ...cleanup.Target) (jobs []cleanup.Job) {
	t.Helper()
	id := catalog.CleanUpPlanID(catalog.NewDigest(rand.Text()))
	for i, target := range targets {
		survey, err := s.inspect(t, target)
		require.NoError(t, err)
		jobs = append(jobs, cleanup.Job{Target: target, Identity: survey.Identity, Place: cleanup.Place{Plan: id, Number: i + 1}})
	}
	return jobs
}

func (s suite) target(name string, with ...string) cleanup.Target {
	target := cleanup.Target{Table: s.table(name)}
	for _, other := range with {
		target.With = append(target.With, s.table(other))
	}
	return target
}

func (s suite) job(t *testing.T, name string) cleanup.Job {
	t.Helper()
	return s.plan(t, s.target(name))[0]
}

func (s suite) refuses(t *testing.T, name, reason string) {
	t.Helper()
	_, err := s.inspect(t, s.target(name))
	requireRefusal(t, err, reason)
}

func requireRefusal(t *testing.T, err error, reason string) {
	t.Helper()
	require.ErrorAs(t, err, new(*cleanup.RefusalError))
	require.ErrorContains(t, err, reason)
}

// kinds runs a test on a whole table and on a partition. Each call of create makes another.
func (s suite) kinds(t *testing.T, name string, test func(t *testing.T, create func() cleanup.Target)) {
	n := 0
	next := func() string { n++; return fmt.Sprintf("%s_%d", name, n) }
	t.Run("table", func(t *testing.T) {
		test(t, func() cleanup.Target {
			name := next()
			s.create(t, name)
			return s.target(name)
		})
	})
	t.Run("partition", func(t *testing.T) {
		test(t, func() cleanup.Target {
			name := next()
			return cleanup.Target{Table: s.table(name), Partition: s.createPartitioned(t, name)}
		})
	})
}

func (s suite) runShared(t *testing.T) {
	t.Run("moves that are cut off", func(t *testing.T) { s.kinds(t, "cut", s.testInterruptedMoves) })
	t.Run("a purge that is cut off", func(t *testing.T) { s.kinds(t, "halted", s.testInterruptedPurge) })
	t.Run("there and back, and gone", func(t *testing.T) { s.kinds(t, "trip", s.testRoundTrip) })
	t.Run("a name that has been taken", func(t *testing.T) { s.kinds(t, "taken", s.testNameTaken) })
	t.Run("a table that was created again", func(t *testing.T) { s.kinds(t, "again", s.testReplaced) })
	t.Run("a view that reads it", s.testView)
}

func (s suite) testRoundTrip(t *testing.T, create func() cleanup.Target) {
	job := s.plan(t, create())[0]
	before := s.describe(t, job.Name)
	require.Contains(t, before, "old row")

	requireRefusal(t, s.try(t, checkPurge, job), "no longer in the quarantine")
	_ = s.try(t, purge, job)
	require.Equal(t, before, s.describe(t, job.Name), "a purge touches only the quarantine")

	s.do(t, job, quarantine, quarantine)
	without := s.describe(t, job.Name)
	assert.NotContains(t, without, "old row")
	if job.Partition != "" {
		assert.Contains(t, without, "new row")
	}
	s.do(t, job, restore, restore)
	assert.Equal(t, before, s.describe(t, job.Name))
	assert.False(t, s.holds(t, job))

	s.do(t, job, quarantine, checkPurge)
	assert.True(t, s.holds(t, job))
	s.do(t, job, purge, purge)
	assert.False(t, s.holds(t, job))
	assert.Equal(t, without, s.describe(t, job.Name))
	assert.ErrorIs(t, s.try(t, restore, job), cleanup.ErrGone, "that is how a restore tells what a purge has dropped")
}

func (s suite) testNameTaken(t *testing.T, create func() cleanup.Target) {
	job := s.plan(t, create())[0]
	before := s.describe(t, job.Name)
	s.do(t, job, quarantine)
	if job.Partition == "" {
		s.run(t, "CREATE TABLE "+job.Name+" (other int)")
	} else {
		s.refill(t, job.Name)
	}
	successor := s.describe(t, job.Name)
	require.ErrorIs(t, s.try(t, restore, job), cleanup.ErrNameTaken)
	assert.Equal(t, successor, s.describe(t, job.Name))
	assert.True(t, s.holds(t, job))

	if job.Partition == "" {
		s.run(t, "DROP TABLE "+job.Name)
		s.do(t, job, restore)
		assert.Equal(t, before, s.describe(t, job.Name))
	}
}

func (s suite) testReplaced(t *testing.T, create func() cleanup.Target) {
	job := s.plan(t, create())[0]
	s.run(t, "DROP TABLE "+job.Name)
	require.ErrorIs(t, s.try(t, quarantine, job), cleanup.ErrMissing)
	if job.Partition == "" {
		s.create(t, job.Name)
	} else {
		s.createPartitioned(t, job.Name)
	}
	successor := s.describe(t, job.Name)

	require.ErrorIs(t, s.try(t, quarantine, job), cleanup.ErrReplaced)
	s.do(t, job, purge)
	assert.Equal(t, successor, s.describe(t, job.Name))
	assert.False(t, s.holds(t, job))
}

func (s suite) testView(t *testing.T) {
	s.create(t, "viewed")
	job := s.job(t, "viewed")
	s.run(t, "CREATE VIEW late_view AS SELECT * FROM viewed")
	s.refuses(t, "viewed", "late_view depends on it")
	requireRefusal(t, s.try(t, quarantine, job), "late_view depends on it")
	assert.Contains(t, s.describe(t, "viewed"), "old row")
}

// testViewInPlan is for the sources that can move a view.
func (s suite) testViewInPlan(t *testing.T) {
	s.create(t, "base")
	s.run(t, "CREATE VIEW over_base AS SELECT * FROM base")
	jobs := s.plan(t, s.target("over_base", "base"), s.target("base", "over_base"))
	for _, op := range []operation{quarantine, restore, quarantine, checkPurge, purge} {
		for _, job := range jobs {
			s.do(t, job, op)
		}
	}
	assert.False(t, s.holds(t, jobs[0]) || s.holds(t, jobs[1]))
}

// testForeignKeys is for the sources that enforce them.
func (s suite) testForeignKeys(t *testing.T) {
	s.run(t, `CREATE TABLE hen (id int PRIMARY KEY, egg int);
		CREATE TABLE egg (id int PRIMARY KEY, hen int, CONSTRAINT laid_by FOREIGN KEY (hen) REFERENCES hen (id));
		ALTER TABLE hen ADD CONSTRAINT hatched_from FOREIGN KEY (egg) REFERENCES egg (id);
		INSERT INTO hen VALUES (1, NULL); INSERT INTO egg VALUES (1, 1)`)
	s.refuses(t, "hen", "laid_by")
	before := s.describe(t, "hen") + s.describe(t, "egg")
	jobs := s.plan(t, s.target("hen", "egg"), s.target("egg", "hen"))
	each := func(ops ...operation) {
		for _, op := range ops {
			s.do(t, jobs[0], op)
			s.do(t, jobs[1], op)
		}
	}
	each(quarantine, restore)
	assert.Equal(t, before, s.describe(t, "hen")+s.describe(t, "egg"))

	each(quarantine)
	s.run(t, fmt.Sprintf("CREATE TABLE fox (hen int, CONSTRAINT eats FOREIGN KEY (hen) REFERENCES %s.hen (id))", jobs[0].Place))
	requireRefusal(t, s.try(t, checkPurge, jobs[0]), "eats")
	requireRefusal(t, s.try(t, purge, jobs[0]), "eats")
	s.run(t, "DROP TABLE fox")
	each(checkPurge, purge)
	assert.False(t, s.holds(t, jobs[0]) || s.holds(t, jobs[1]))
}

// testLocked takes a function that starts a transaction which has read the table, and returns its end.
func (s suite) testLocked(t *testing.T, read func(name string) (end func())) {
	s.create(t, "busy")
	job := s.job(t, "busy")
	end := read("busy")
	err := s.try(t, quarantine, job)
	require.ErrorContains(t, err, "kept it locked")
	assert.NotErrorAs(t, err, new(*cleanup.RefusalError), "it is worth another try")
	assert.Contains(t, s.describe(t, "busy"), "old row")
	end()
	s.do(t, job, quarantine)
}

func (s suite) testInterruptedMoves(t *testing.T, create func() cleanup.Target) {
	job := s.plan(t, create())[0]
	before := s.describe(t, job.Name)
	requireBack := func(step int) {
		require.Equal(t, before, s.describe(t, job.Name), "cut off at step %d", step)
		require.False(t, s.holds(t, job), "cut off at step %d", step)
	}
	steps := 0
	for ; s.interrupt(t, quarantine, job, steps); steps++ {
		s.do(t, job, restore)
		requireBack(steps)

		s.interrupt(t, quarantine, job, steps)
		s.do(t, job, quarantine, checkPurge)
		require.NotContains(t, s.describe(t, job.Name), "old row")
		s.do(t, job, restore)
	}
	require.Positive(t, steps)
	for steps = 0; s.interrupt(t, restore, job, steps); steps++ {
		s.do(t, job, restore)
		requireBack(steps)
		s.do(t, job, quarantine)
	}
	requireBack(steps)
	require.Positive(t, steps)
}

func (s suite) testInterruptedPurge(t *testing.T, create func() cleanup.Target) {
	job := s.plan(t, create())[0]
	s.do(t, job, quarantine)
	without := s.describe(t, job.Name)
	// Each attempt starts from what the last one left, and comes one step further.
	steps := 0
	for ; s.interrupt(t, purge, job, steps); steps++ {
		require.Equal(t, without, s.describe(t, job.Name))
	}
	require.Positive(t, steps)
	assert.False(t, s.holds(t, job))
	assert.Equal(t, without, s.describe(t, job.Name))
}

// interrupt runs an operation that gets only so many answers from the source, and reports whether it needed more.
// The request that it is cut off at does take effect, as for a process that is killed while it waits.
func (s suite) interrupt(t *testing.T, op operation, job cleanup.Job, answers int) bool {
	t.Helper()
	address, err := url.Parse(s.url)
	require.NoError(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	r := &relay{listener: listener, to: address.Host, idle: idleRequest[s.engine], left: answers}
	go r.serve()
	defer listener.Close()

	address.Host = listener.Addr().String()
	s.url = address.String()
	err = s.try(t, op, job)
	if !r.isCut() {
		require.NoError(t, err)
	}
	require.NotErrorAs(t, err, new(*cleanup.RefusalError), "a lost connection is no refusal")
	return r.isCut()
}

// idleRequest matches requests that change nothing. A source that is cut off at one is as the request before left it.
var idleRequest = map[connection.Engine]*regexp.Regexp{
	connection.Postgres: regexp.MustCompile(`^P`),                  // Parse.
	connection.MySQL:    regexp.MustCompile(`(?s)^.{4}[\x16\x19]`), // Preparing a statement, and closing it.
	connection.Hive:     regexp.MustCompile(`(?s)^.{8}get_`),
}

// relay passes connections on until so many answers have gone through, and then ends them all.
type relay struct {
	listener net.Listener
	to       string
	idle     *regexp.Regexp // Matches the requests that are not counted.

	mu    sync.Mutex
	left  int
	asked bool
}

func (r *relay) serve() {
	for {
		client, err := r.listener.Accept()
		if err != nil {
			return
		}
		server, err := net.Dial("tcp", r.to) //nolint:noctx // It is a test's own server.
		if err != nil {
			_ = client.Close()
			continue
		}
		go r.copy(server, client, true)
		go r.copy(client, server, false)
	}
}

func (r *relay) copy(to, from io.ReadWriteCloser, request bool) {
	defer to.Close()
	defer from.Close()
	for buffer := make([]byte, 1<<16); ; {
		n, err := from.Read(buffer)
		if err != nil || !r.admit(request, buffer[:n]) {
			return
		}
		if _, err := to.Write(buffer[:n]); err != nil {
			return
		}
	}
}

func (r *relay) admit(request bool, data []byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !request && r.asked {
		r.left--
	}
	r.asked = request && !r.idle.Match(data)
	return r.left >= 0
}

func (r *relay) isCut() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.left < 0
}
