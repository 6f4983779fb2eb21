package chain_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/audit/chain"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/postgres/pgaudit"
	"github.com/headwater-catalog/headwater/internal/postgres/pgtest"
)

var (
	oldKey, newKey = strings.Repeat("o", 32), strings.Repeat("n", 32)
	march          = time.Date(2026, time.March, 15, 0, 0, 0, 0, time.UTC)
)

// log is one tenant's, as a server with some keys sees it at some time.
type log struct {
	t      *testing.T
	db     *postgres.DB
	tenant catalog.Tenant
	keys   []string
	now    time.Time
}

func newLog(t *testing.T) log {
	t.Parallel()
	return log{t, pgtest.Open(t), "acme", []string{newKey}, march}
}

func (l log) of(tenant string) log       { l.tenant = catalog.Tenant(tenant); return l }
func (l log) with(keys ...string) log    { l.keys = keys; return l }
func (l log) monthsLater(months int) log { l.now = l.now.AddDate(0, months, 0); return l }

func (l log) service() *chain.Service {
	return chain.New(pgaudit.New(l.db), lo.Must(chain.ParseKeys(l.keys)), func() time.Time { return l.now })
}

func (l log) add(n int) {
	require.NoError(l.t, l.db.Record(l.t.Context(), l.tenant, lo.Times(n, func(i int) audit.Event {
		return audit.Event{Kind: audit.Preview, Action: fmt.Sprint("action ", i), Columns: []string{"a", "b"}, Datasets: []catalog.DatasetID{{1}}}.With("k", "值")
	})...))
	require.NoError(l.t, l.service().SealAll(l.t.Context()))
}

// verify returns the faults as text, and the last step.
func (l log) verify(kept ...string) (faults string, step chain.Verification) {
	heads := lo.Map(kept, func(head string, _ int) chain.Head { return lo.Must(chain.ParseHead(head)) })
	for after := new(""); after != nil; after = step.Next {
		var err error
		step, err = l.service().Verify(l.t.Context(), l.tenant, heads, *after)
		require.NoError(l.t, err)
		for _, fault := range step.Faults {
			faults += fmt.Sprint(fault)
		}
	}
	return faults, step
}

func (l log) faults(kept ...string) string { return lo.T2(l.verify(kept...)).A }

func (l log) head() string { return *lo.T2(l.verify()).B.Head }

// tamper runs SQL as the database's superuser can, past the triggers. MINE selects the tenant's rows.
func (l log) tamper(sql string) {
	sql = strings.ReplaceAll(sql, "MINE", fmt.Sprintf("tenant = '%s'", l.tenant))
	_, err := l.db.Pool().Exec(l.t.Context(), "SET LOCAL session_replication_role = replica;"+sql)
	require.NoError(l.t, err, sql)
}

const cutAfterSeven = `DELETE FROM audit_records WHERE MINE AND sequence > 7;
	UPDATE audit_chains SET head_sequence = 7, head_hash = (SELECT hash FROM audit_records WHERE MINE AND sequence = 7) WHERE MINE`

func TestVerifyFindsEachKindOfTampering(t *testing.T) {
	all := newLog(t)
	const copyFive = `CREATE TEMP TABLE copy ON COMMIT DROP AS SELECT * FROM audit_records WHERE MINE AND sequence = 5;
		UPDATE copy SET %s; INSERT INTO audit_records SELECT * FROM copy`
	cases := map[string]string{
		`SELECT`: "",
		`DELETE FROM audit_records WHERE MINE AND sequence IN (4, 5)`: "{MISSING 4 5}",
		`DELETE FROM audit_records WHERE MINE AND sequence = 1`:       "{MISSING 1 1}",
		`DELETE FROM audit_records WHERE MINE AND sequence > 7`:       "{MISSING 8 10}",
		`DELETE FROM audit_records WHERE MINE`:                        "{MISSING 1 10}",
		`DELETE FROM audit_chains WHERE MINE`:                         "{INSERTED 1 10}",
		cutAfterSeven:                                                 "{FALSE_END 7 7}",

		fmt.Sprintf(copyFive, "recorded_at = recorded_at + '1 s'"): "{INSERTED 5 5}",
		fmt.Sprintf(copyFive, "sequence = -3"):                     "{INSERTED -3 -3}",
		fmt.Sprintf(copyFive, "sequence = 11"):                     "{INSERTED 11 11}",

		`UPDATE audit_records SET sequence = -sequence WHERE MINE AND sequence IN (4, 5);
			UPDATE audit_records SET sequence = 9 + sequence WHERE MINE AND sequence < 0`: "{CHANGED 4 5}{UNLINKED 5 6}",
		`UPDATE audit_records SET key_id = '' WHERE MINE AND sequence = 5`: "{UNKEYED 5 5}",
		`DELETE FROM audit_records WHERE MINE AND sequence < 4; UPDATE audit_chains SET start_sequence = 3, start_proof = head_proof,
			start_hash = (SELECT previous FROM audit_records WHERE MINE AND sequence = 4) WHERE MINE`: "{FALSE_START 1 3}",
	}
	for _, change := range []string{
		`at = at + '1 us'`, `last_at = last_at + '1 us'`, `recorded_at = recorded_at + '1 us'`, `count = 2`, `kind = 'READ'`, `action = 'x'`,
		`outcome = 'FAILED'`, `channel = 'API'`, `actor = 'x'`, `token = 'x'`, `address = 'x'`, `datasets = '{}'`, `columns = '{ab}'`,
		`details = '{"k": "x"}'`, `details = '{"k": 1}'`, `previous = hash`,
	} {
		cases[`UPDATE audit_records SET `+change+` WHERE MINE AND sequence = 5`] = "{CHANGED 5 5}"
	}
	for i, sql := range lo.Keys(cases) {
		l := all.of(fmt.Sprint("t", i))
		l.add(10)
		l.tamper(sql)
		assert.Equal(t, cases[sql], l.faults(), sql)
	}
}

func TestTheServerDoesNotCoverUpACut(t *testing.T) {
	l := newLog(t)
	l.add(10)
	l.tamper(cutAfterSeven)
	l.add(5)
	assert.Equal(t, "{CHANGED 8 8}", l.faults())
}

func TestAChainThatWasMadeAnewNeedsAKeyOrAKeptHead(t *testing.T) {
	l := newLog(t).with()
	l.add(10)
	kept := l.head()
	l.add(2)
	assert.Empty(t, l.faults(kept))

	l.tamper(`DELETE FROM audit_records; DELETE FROM audit_chains`)
	assert.Equal(t, "{MISSING 1 10}", l.faults(kept))
	l.add(12)
	assert.Empty(t, l.faults(), "nothing tells it from the first")
	assert.Equal(t, "{REWRITTEN 1 10}", l.faults(kept))
	assert.Equal(t, "{UNKEYED 1 12}{FALSE_END 12 12}", l.with(newKey).faults())
}

func TestKeysCanBeAddedAndRotated(t *testing.T) {
	l := newLog(t)
	l.with().add(2)
	l.with(oldKey, chain.NoKey).add(2)
	l.with(newKey, oldKey, chain.NoKey).add(2)
	faults, step := l.with(newKey, oldKey, chain.NoKey).verify()
	assert.Empty(t, faults)
	assert.Equal(t, 2, step.WithoutKey)
	assert.Contains(t, l.with(newKey, chain.NoKey).faults(), "{UNKNOWN_KEY 3 4}")

	_, err := chain.ParseKeys([]string{newKey, "hunter2"})
	assert.EqualError(t, err, "key 2 is shorter than 32 characters; make one with `openssl rand -hex 32`")
}

func TestVerifyGoesOnFromStepToStep(t *testing.T) {
	l := newLog(t)
	l.add(5100)
	assert.Empty(t, l.faults(l.head()))
	l.tamper(`DELETE FROM audit_records WHERE sequence = 5001`)
	assert.Equal(t, "{MISSING 5001 5001}", l.faults())
}

func TestTheDatabaseRefusesAllButAppending(t *testing.T) {
	l := newLog(t)
	l.add(1)
	statements := []string{`DELETE FROM audit_chains`, `TRUNCATE audit_chains`, `UPDATE audit_inbox SET event = '{}'`, `DELETE FROM audit_inbox`, `TRUNCATE audit_inbox`}
	for _, table := range []string{"audit_records", "audit_records_2026_03"} {
		statements = append(statements, `UPDATE `+table+` SET actor = ''`, `DELETE FROM `+table, `TRUNCATE `+table)
	}
	for _, sql := range statements {
		_, err := l.db.Pool().Exec(t.Context(), sql)
		var refusal *pgconn.PgError
		require.ErrorAs(t, err, &refusal, sql)
		assert.Equal(t, pgerrcode.InsufficientPrivilege, refusal.Code, sql)
	}
}

func TestRetentionDropsMonthsAndLeavesTheChainWhole(t *testing.T) {
	const keep = 30 * 24 * time.Hour
	l := newLog(t)
	idle := l.of("idle")
	idle.add(2)
	l.add(3)
	inMarch := l.head()
	l.monthsLater(1).add(3)
	inApril := l.head()

	require.NoError(t, l.monthsLater(1).service().Expire(t.Context(), keep))
	assert.Equal(t, inApril, l.head(), "March ended too recently")
	for range 2 {
		require.NoError(t, l.monthsLater(2).service().Expire(t.Context(), keep))
	}
	faults, step := l.verify(inApril)
	assert.Empty(t, faults)
	assert.Equal(t, [3]int64{4, 7, 4}, [3]int64{step.First, step.Last, int64(step.Checked)}, "April's three, and the record of retention")
	assert.Equal(t, "{HEAD_EXPIRED 3 3}", l.faults(inMarch))
	faults, step = idle.verify()
	assert.Empty(t, faults)
	assert.Equal(t, 1, step.Checked)

	l.add(1) // By a replica whose clock is still in March.
	assert.Empty(t, l.faults())

	l.tamper(`UPDATE audit_records SET recorded_at = '2026-04-20' WHERE MINE AND sequence = 8`)
	assert.ErrorContains(t, l.monthsLater(3).service().Expire(t.Context(), keep), "record 8 of the tenant acme has the fault CHANGED")
	assert.Equal(t, "{CHANGED 8 8}", l.faults())
}

func TestAnOpenTransactionHoldsUpNobody(t *testing.T) {
	l := newLog(t)
	recorded, commit := make(chan struct{}), make(chan struct{})
	var slow sync.WaitGroup
	slow.Go(func() {
		assert.NoError(t, l.db.Write(t.Context(), l.tenant, func(q *dbsqlc.Queries) error {
			defer func() { close(recorded); <-commit }()
			return postgres.Audit(t.Context(), q, l.tenant, audit.Event{Kind: audit.Approval, Action: "slow"})
		}))
	})
	<-recorded

	var replicas sync.WaitGroup
	for range 6 {
		replicas.Go(func() {
			ctx := audit.Intend(t.Context(), l.tenant, audit.Event{Kind: audit.Mutation, Action: "quick"})
			for range 10 {
				assert.NoError(t, l.db.Write(ctx, l.tenant, func(*dbsqlc.Queries) error { return nil }))
				assert.NoError(t, l.service().SealAll(t.Context()))
			}
		})
	}
	replicas.Wait()
	kept := l.head()
	assert.Regexp(t, "^60:", kept)

	close(commit)
	slow.Wait()
	l.add(0)
	assert.Regexp(t, "^61:", l.head(), "the first to start is the last in the chain")
	assert.Empty(t, l.faults(kept))
}

func TestAWriteThatRunsTwiceLeavesOneRecord(t *testing.T) {
	l := newLog(t)
	ctx, tries := audit.Intend(t.Context(), l.tenant, audit.Event{Kind: audit.Mutation, Action: "retried"}), 0
	require.NoError(t, l.db.Write(ctx, l.tenant, func(*dbsqlc.Queries) error {
		tries++
		return lo.Ternary[error](tries == 1, &pgconn.PgError{Code: pgerrcode.LockNotAvailable}, nil)
	}))
	require.Error(t, l.db.Write(ctx, l.tenant, func(*dbsqlc.Queries) error { return catalog.Conflict("rolled back") }))
	l.add(0)
	assert.Equal(t, 2, tries)
	assert.Regexp(t, "^1:", l.head())
}
