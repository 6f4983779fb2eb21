package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/embedded"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/pginspect"
	"github.com/headwater-catalog/headwater/internal/render"
)

const (
	oldestPostgres = 15
	// connectionsOfAReplica are those of its default pool and of its outbox, the spare one and the watchdog's.
	connectionsOfAReplica = 30
	// Leases are renewed each second, and tokens and signatures carry times.
	noticeableSkew, harmfulSkew = time.Second, 30 * time.Second
	stalledBacklog              = 5 * time.Minute
)

func (f *findings) examineRecord(ctx context.Context, s *serveSettings) {
	url := s.postgresURL
	if url == "" {
		f.examinePrograms(ctx, s)
		joined, leave, err := embedded.Join(ctx, s.postgresDir())
		if errors.Is(err, embedded.ErrNotRunning) {
			f.ok("PostgreSQL", "it is not running, so the catalog itself was not examined")
			return
		} else if err != nil {
			f.problem("PostgreSQL", err.Error(), "Run as the user that owns the data folder.")
			return
		}
		defer func() { _ = leave() }()
		url = joined
	}
	conn, err := postgres.Connect(ctx, url)
	if err != nil {
		f.problem("PostgreSQL", err.Error(), "Check HEADWATER_POSTGRES_URL, that the database exists, and that its server runs and admits this machine.")
		return
	}
	defer conn.Close(ctx)
	if err := f.examineDatabase(ctx, conn, s); err != nil {
		f.problem("catalog", err.Error(), "Connect as the account that owns the catalog's tables.")
	}
}

func (f *findings) examinePrograms(ctx context.Context, s *serveSettings) {
	const check, install = "programs", "Install PostgreSQL, or set " + embedded.BinDirVariable + " to its bin folder."
	chosen := os.Getenv(embedded.BinDirVariable)
	resolved, _ := filepath.EvalSymlinks(filepath.Join(chosen, "postgres")) // It is empty if there is none.
	resolved, _ = filepath.Abs(resolved)
	switch dir, err := embedded.Programs(ctx, s.postgresDir()); {
	case err != nil:
		f.problem(check, err.Error(), lo.Ternary(errors.Is(err, os.ErrPermission), "Run as the user that owns the data folder.", install))
	case dir == "":
		f.warn(check, "no suitable PostgreSQL is installed, so the server will download one", install)
	case chosen != "" && filepath.Dir(resolved) != dir:
		f.warn(check, fmt.Sprintf("%s has no suitable PostgreSQL, so the one in %s is used", chosen, dir), "Correct or unset "+embedded.BinDirVariable+".")
	default:
		f.ok(check, "PostgreSQL is in "+dir)
	}
}

func (f *findings) examineDatabase(ctx context.Context, conn *pgx.Conn, s *serveSettings) error {
	asked := time.Now()
	server, err := pginspect.ReadServer(ctx, conn)
	if err != nil {
		return err
	}
	f.judgeClock(asked, server.Clock, time.Now())
	f.judgePostgres(server)

	stored, err := postgres.StoredFormat(ctx, conn)
	if err != nil {
		return err
	}
	switch newer := stored.Readable("it"); {
	case newer != nil:
		f.problem("catalog", newer.Error(), "Run the newer Headwater, or restore a backup from before the upgrade.")
		return nil
	case stored.Tables == 0:
		f.ok("catalog", "there is none yet; the first start makes it")
		return nil
	case stored != postgres.CurrentFormat():
		f.warn("catalog", fmt.Sprintf("it has the older format %d, which the next start migrates for good", stored.Tables), "Run 'headwater backup' first.")
		return nil
	}
	f.ok("catalog", fmt.Sprintf("it has this version's format, %d", stored.Tables))
	backlogs, err := pginspect.ReadBacklogs(ctx, conn)
	if err != nil {
		return err
	}
	f.judgeBacklogs(backlogs)
	f.examineKeysInUse(ctx, conn, s)
	return nil
}

func (f *findings) judgePostgres(server pginspect.Server) {
	const check = "PostgreSQL"
	if server.Major < oldestPostgres {
		f.problem(check, "version "+server.Version+" is too old", fmt.Sprintf("Use PostgreSQL %d or later.", oldestPostgres))
	} else {
		f.ok(check, "version "+server.Version+" answers")
	}
	if server.Standby {
		f.problem(check, "it takes no writes", "Give the URL of the primary, and switch default_transaction_read_only off.")
	}
	if !server.HasPLpgSQL {
		f.problem(check, "the account cannot use plpgsql, the one extension that is needed", "Run: CREATE EXTENSION plpgsql, and GRANT USAGE ON LANGUAGE plpgsql.")
	}
	const recreate = "Create a database with ENCODING 'UTF8' LC_CTYPE 'C.UTF-8' TEMPLATE template0, and move any catalog by backup and restore."
	if server.Encoding != "UTF8" {
		f.problem("encoding", "the database has "+server.Encoding, recreate)
	} else if !server.FoldsUnicode {
		f.warn("encoding", "the database knows no letter case beyond ASCII", recreate)
	}
	if !server.MayCreate {
		f.problem("rights", "the account may create no tables, as migrations and the audit log must", "Make it the owner of the database.")
	} else if foreign := server.ForeignTables; len(foreign) > 0 {
		f.warn("rights", fmt.Sprintf("another account owns %s in schema %s, such as %s", render.Count(len(foreign), "table"), server.Schema, foreign[0]),
			"Give the catalog a database of its own, and its tables to this account.")
	}
	if off := lo.Without(server.SwitchedOff, "autovacuum"); len(off) > 0 {
		f.problem("durability", "a crash can lose acknowledged writes, as these are off: "+strings.Join(off, ", "), "Switch them on in PostgreSQL's settings.")
	} else {
		f.ok("durability", "a commit is on disk before it is acknowledged")
	}
	if slices.Contains(server.SwitchedOff, "autovacuum") {
		f.problem(check, "autovacuum is off, so the outbox grows and slows without end", "Switch it on.")
	}
	if server.FreeConnections < connectionsOfAReplica {
		f.warn("connections", fmt.Sprintf("%d are free, and one more replica can need %d", server.FreeConnections, connectionsOfAReplica),
			"Raise max_connections, or lower pool_max_conns in the URL.")
	}
}

// judgeClock counts only the skew that the time of the question cannot explain.
func (f *findings) judgeClock(asked, theirs, answered time.Time) {
	skew := max(asked.Sub(theirs), theirs.Sub(answered), 0)
	message := fmt.Sprintf("this machine's and PostgreSQL's differ by %s", skew.Round(100*time.Millisecond))
	const remedy = "Keep both machines' time by NTP."
	switch {
	case skew >= harmfulSkew:
		f.problem("clock", message, remedy)
	case skew >= noticeableSkew:
		f.warn("clock", message, remedy)
	default:
		f.ok("clock", "this machine's agrees with PostgreSQL's")
	}
}

func (f *findings) judgeBacklogs(backlogs []pginspect.Backlog) {
	const check = "backlog"
	for _, b := range backlogs {
		waiting := fmt.Sprintf("%s has yet to get %s, the oldest for %s", b.Consumer, render.Count(b.Marks, "change"), b.Age)
		switch {
		case b.Failing > 0:
			f.problem(check, fmt.Sprintf("%s has failed on %s", b.Consumer, render.Count(b.Failing, "change")), "The server's log names each, with the cause.")
		case b.Age >= stalledBacklog:
			f.warn(check, waiting, "Unless a bulk load is under way, see that a server runs and reaches that store.")
		default:
			f.ok(check, waiting)
		}
	}
	if len(backlogs) == 0 {
		f.ok(check, "every change has reached the copies")
	}
}
