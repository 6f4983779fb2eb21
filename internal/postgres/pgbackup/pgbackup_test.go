package pgbackup_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/url"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/zstd"
	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pgbackup"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// someRows has text that looks like COPY's own, a row longer than any buffer, two partitions, a sequence that is ahead
// of its rows, and a job.
const someRows = `
	INSERT INTO tenants (name, created_at) VALUES ('acme', '2026-01-01');
	INSERT INTO audit_inbox (tenant, event) VALUES ('acme', to_jsonb(repeat('long\', 600000))), ('acme', '"\t\n\\.\n数据"');
	INSERT INTO consumers (name, follows) VALUES ('\.', 'task'), (E'\n\\.\n', 'task');
	SELECT nextval(pg_get_serial_sequence('outbox', 'id')), audit_open_month('2025-12-31'), audit_open_month('2026-02-01');
	INSERT INTO audit_records SELECT 'acme', n, at, at, at, 1, '', '', '', '', '', '', '', '{}', '{"a,b"}', '{}', '', '\x00', '\x5c2e0a'
		FROM (VALUES (1, '2025-12-31 23:59:59.999999Z'::timestamptz), (2, '2026-02-01Z')) AS r (n, at);
	INSERT INTO river_job (kind, args, max_attempts) VALUES ('pass', '{}', 3)`

func run(t *testing.T, url, statements string) {
	t.Helper()
	conn := lo.Must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	_, err := conn.Exec(t.Context(), statements)
	require.NoError(t, err)
}

func ask[T any](t *testing.T, url, query string) (answer T) {
	t.Helper()
	conn := lo.Must(pgx.Connect(t.Context(), url))
	defer conn.Close(t.Context())
	require.NoError(t, conn.QueryRow(t.Context(), query).Scan(&answer))
	return answer
}

func newRecord(t *testing.T, format postgres.Format, statements string) string {
	t.Helper()
	url := testenv.PostgresURL(t)
	require.NoError(t, postgres.MigrateSchema(t.Context(), url, "public", format))
	run(t, url, statements)
	return url
}

// newAccount makes one that is named as the database at address, and has no rights.
func newAccount(t *testing.T, address string) (name, itsURL string) {
	t.Helper()
	parsed := lo.Must(url.Parse(address))
	name = parsed.Path[1:]
	run(t, address, "CREATE ROLE "+name+" LOGIN PASSWORD 'test'")
	t.Cleanup(func() {
		conn := lo.Must(pgx.Connect(context.Background(), address))
		defer conn.Close(context.Background())
		lo.Must(conn.Exec(context.Background(), fmt.Sprintf("REASSIGN OWNED BY %s TO CURRENT_USER; DROP OWNED BY %[1]s; DROP ROLE %[1]s", name)))
	})
	parsed.User = url.UserPassword(name, "test")
	return name, parsed.String()
}

func backUp(t *testing.T, url string) []byte {
	t.Helper()
	var file bytes.Buffer
	_, err := pgbackup.Write(t.Context(), url, "test", &file)
	require.NoError(t, err)
	return file.Bytes()
}

func restore(ctx context.Context, file io.Reader, url string) (pgbackup.Summary, error) {
	backup, err := pgbackup.Open(file)
	if err != nil {
		return pgbackup.Summary{}, err
	}
	return backup.Restore(ctx, url)
}

// dump is what PostgreSQL's own tool finds in a database, but for the record's identity and the times of migrations.
func dump(t *testing.T, url string) string {
	t.Helper()
	text, err := exec.CommandContext(t.Context(), filepath.Join(testenv.PostgresBin(t), "pg_dump"), "--no-owner",
		"--exclude-table-data=record", "--exclude-table-data=goose*", "--exclude-table-data=river_migration", url).CombinedOutput()
	require.NoError(t, err, string(text))
	return regexp.MustCompile(`(?m)^\\(un)?restrict .*$`).ReplaceAllString(string(text), "")
}

// edit returns a backup with other text, and a checksum that fits.
func edit(t *testing.T, file []byte, pattern, replacement string) []byte {
	t.Helper()
	text := unpack(file)
	require.Regexp(t, pattern, text)
	return lo.Must(zstd.NewWriter(nil)).EncodeAll([]byte(regexp.MustCompile(pattern).ReplaceAllString(text, replacement)), nil)
}

func unpack(file []byte) string {
	return string(lo.Must(lo.Must(zstd.NewReader(nil)).DecodeAll(file, nil)))
}

func TestARestoredDatabaseIsTheSameUnderANewIdentity(t *testing.T) {
	t.Parallel()
	original, target := newRecord(t, postgres.CurrentFormat(), someRows), testenv.PostgresURL(t)
	// The restore is an ordinary owner's, and both sides have their own ways to write a time.
	name, owner := newAccount(t, target)
	run(t, target, "ALTER DATABASE "+name+" OWNER TO "+name)

	file := backUp(t, original+"&datestyle=SQL,DMY&timezone=Asia/Shanghai")
	summary, err := restore(t.Context(), bytes.NewReader(file), owner+"&datestyle=SQL,MDY&timezone=America/Denver")

	require.NoError(t, err)
	assert.Empty(t, summary.LeftOut)
	assert.Equal(t, strings.Split(dump(t, original), "\n"), strings.Split(dump(t, target), "\n"))
	const identity = `SELECT replace(id::text, '-', '') FROM record`
	assert.Equal(t, ask[string](t, original, identity), summary.Record)
	assert.NotEqual(t, summary.Record, ask[string](t, target, identity))

	before := dump(t, target)
	_, err = restore(t.Context(), bytes.NewReader(file), target)
	assert.ErrorIs(t, err, pgbackup.ErrOccupied)
	assert.True(t, before == dump(t, target)) //nolint:testifylint // A difference would print megabytes.
}

func TestAnAccountThatOnlyReadsMustSeeTheSequences(t *testing.T) {
	t.Parallel()
	original := newRecord(t, postgres.CurrentFormat(), `SELECT setval(pg_get_serial_sequence('outbox', 'id'), 4711)`)
	name, reader := newAccount(t, original)

	run(t, original, "GRANT SELECT ON ALL TABLES IN SCHEMA public TO "+name)
	_, err := pgbackup.Write(t.Context(), reader, "test", io.Discard)
	require.ErrorContains(t, err, "outbox_id_seq")

	run(t, original, "GRANT pg_read_all_data TO "+name)
	assert.Contains(t, unpack(backUp(t, reader)), `"outbox_id_seq":4711`)
}

// writerFunc is told of each write, and so of how far a backup has come.
type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func TestABackupIsOneMomentAndHoldsUpNoWrite(t *testing.T) {
	t.Parallel()
	original := newRecord(t, postgres.CurrentFormat(), `INSERT INTO audit_inbox (tenant, event)
		SELECT 'acme', to_jsonb(md5(n::text)) FROM generate_series(1, 20000) n`)
	var file bytes.Buffer
	meanwhile := sync.OnceFunc(func() {
		run(t, original, `INSERT INTO tenants (name, created_at) VALUES ('late', now()); SELECT audit_open_month('2030-01-01')`)
		db, err := postgres.Open(t.Context(), original) // A server can start, too.
		require.NoError(t, err)
		db.Close()
		assert.Equal(t, "false", ask[string](t, original, fmt.Sprintf(`SELECT pg_try_advisory_lock(%d)::text`, postgres.MigrationLock)), "a migration waits")
	})
	_, err := pgbackup.Write(t.Context(), original, "test", io.MultiWriter(&file, writerFunc(func([]byte) { meanwhile() })))
	require.NoError(t, err)

	text := unpack(file.Bytes())
	assert.NotContains(t, text, "\nlate\t")
	assert.Contains(t, unpack(backUp(t, original)), "\nlate\t")
}

func TestAnOlderBackupIsMigrated(t *testing.T) {
	t.Parallel()
	old := postgres.Format{Tables: 11, Queue: 5}
	original, target := newRecord(t, old, `INSERT INTO tenants (name, created_at) VALUES ('acme', now());
		CREATE TABLE not_ours AS SELECT 1 AS n`), testenv.PostgresURL(t)

	summary, err := restore(t.Context(), bytes.NewReader(backUp(t, original)), target)

	require.NoError(t, err)
	assert.Equal(t, []string{"not_ours"}, summary.LeftOut)
	assert.Equal(t, "acme labeller,resolver", ask[string](t, target,
		`SELECT name || ' ' || (SELECT string_agg(name, ',' ORDER BY name) FROM consumers) FROM tenants`))
	for url, want := range map[string]postgres.Format{original: old, target: postgres.CurrentFormat()} {
		conn := lo.Must(pgx.Connect(t.Context(), url))
		assert.Equal(t, want, lo.Must(postgres.StoredFormat(t.Context(), conn)))
		require.NoError(t, conn.Close(t.Context()))
	}
}

func TestBadFilesAreRefusedAndLeaveNothing(t *testing.T) {
	t.Parallel()
	file, target := backUp(t, newRecord(t, postgres.CurrentFormat(), someRows)), testenv.PostgresURL(t)
	check := func(file []byte) error {
		backup, err := pgbackup.Open(bytes.NewReader(file))
		if err == nil {
			_, err = backup.Check()
		}
		return err
	}
	require.NoError(t, check(file))
	small := edit(t, file, `(long\\+)+`, "")
	for at := 0; at < len(small); at += lo.Ternary(at < 16 || at > len(small)-64, 1, 37) {
		require.Error(t, check(small[:at]), "cut at %d", at)
		flipped := bytes.Clone(small)
		flipped[at] ^= 0x10
		if check(flipped) == nil { // Some bits mean nothing, and a match can be pointed at equal text.
			require.Equal(t, unpack(small), unpack(flipped), "flipped at %d", at)
		}
	}
	assert.ErrorIs(t, check(append(bytes.Clone(file), file...)), pgbackup.ErrDamaged)
	assert.ErrorIs(t, check(edit(t, file, `(?m)^resolver\t.*\n`, "")), pgbackup.ErrDamaged)
	assert.ErrorContains(t, check(edit(t, file, `"tables":\d+`, `"tables":99999`)), "the backup has format 99999")
	assert.ErrorContains(t, check(edit(t, file, `^headwater backup 1`, `headwater backup 2`)), "upgrade it")

	empty := dump(t, target)
	for want, bad := range map[string][]byte{
		"cut off or damaged":    file[:len(file)-1],
		"restore table tenants": edit(t, file, `(?m)^acme\t2026-01-01`, "acme\tno date"),
	} {
		_, err := restore(t.Context(), bytes.NewReader(bad), target)
		assert.ErrorContains(t, err, want)
		assert.Equal(t, empty, dump(t, target))
	}

	run(t, target, `CREATE TABLE users AS SELECT 'theirs' AS name`)
	shared := dump(t, target)
	_, err := restore(t.Context(), bytes.NewReader(file), target)
	assert.ErrorContains(t, err, `"users" already exists`)
	assert.Equal(t, shared, dump(t, target))
}

// readerFunc is told when a restore has read all that comes before it.
type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) { f(); return 0, io.EOF }

func TestARestoreKeepsServersOutAndCleansUpWhenInterrupted(t *testing.T) {
	t.Parallel()
	file, target := backUp(t, newRecord(t, postgres.CurrentFormat(), someRows)), testenv.PostgresURL(t)
	empty := dump(t, target)
	run(t, target, `CREATE SCHEMA headwater_unfinished_restore; CREATE TABLE headwater_unfinished_restore.datasets ()`) // As a kill leaves it.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()

	var started error
	_, err := restore(ctx, io.MultiReader(bytes.NewReader(file), readerFunc(func() {
		_, started = postgres.Open(t.Context(), target)
		interrupt()
	})), target)

	assert.ErrorIs(t, err, context.Canceled)
	assert.ErrorContains(t, started, "a backup is being restored")
	assert.Equal(t, empty, dump(t, target))
}
