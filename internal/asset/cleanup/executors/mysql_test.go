package executors_test

import (
	"database/sql"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

type mysql struct{ testenv.MySQL }

func TestMySQL(t *testing.T) {
	t.Parallel()
	m := mysql{testenv.PrivateMySQL(t)}
	m.Database(t, "shop", "DO 1")
	s := suite{m, connection.MySQL, m.Account(t, "cleaner") + "?ssl-mode=disabled"}
	reader, err := mysqlsource.Open(t.Context(), m.Account(t, "reader"))
	require.NoError(t, err)
	defer reader.Close()

	m.Run(t, "GRANT ALL ON shop.* TO cleaner")
	s.refuses(t, "any", "GRANT SELECT, SHOW VIEW, TRIGGER, EVENT ON *.*")
	m.Run(t, "REVOKE ALL ON shop.* FROM cleaner; GRANT SELECT, SHOW VIEW, TRIGGER, EVENT ON *.* TO cleaner;"+
		"GRANT ALTER, CREATE, DROP, INSERT ON shop.* TO cleaner; GRANT ALTER, CREATE, DROP, INSERT ON `headwater\\_quarantine\\_%`.* TO cleaner")

	s.runShared(t)
	t.Run("foreign keys", s.testForeignKeys)
	t.Run("a lock", func(t *testing.T) {
		s.testLocked(t, func(name string) func() {
			tx, err := reader.BeginTx(t.Context(), nil)
			require.NoError(t, err)
			_, err = tx.ExecContext(t.Context(), "SELECT 1 FROM shop."+name)
			require.NoError(t, err)
			return func() { require.NoError(t, tx.Rollback()) }
		})
	})
	t.Run("access is cut", func(t *testing.T) {
		const name = "Odd `name`; --"
		s.run(t, "CREATE TABLE "+mysqlsource.Quote(name)+" (id int); GRANT SELECT ON "+mysqlsource.Quote(name)+" TO reader")
		job := s.job(t, name)
		s.do(t, job, quarantine)
		_, err := reader.ExecContext(t.Context(), "SELECT 1 FROM "+mysqlsource.Quote(job.Place.String(), name))
		assert.ErrorContains(t, err, "denied")
		s.do(t, job, restore)
		_, err = reader.ExecContext(t.Context(), "SELECT 1 FROM "+mysqlsource.Quote("shop", name))
		assert.NoError(t, err)
	})
	t.Run("another's table in its place stays", func(t *testing.T) {
		s.create(t, "host")
		job := s.job(t, "host")
		s.do(t, job, quarantine)
		s.run(t, fmt.Sprintf("CREATE TABLE %s.guest (id int)", job.Place))
		requireRefusal(t, s.try(t, purge, job), "also holds guest")
		s.run(t, fmt.Sprintf("DROP TABLE %s.guest", job.Place))
		s.do(t, job, purge)
	})
	t.Run("refusals", func(t *testing.T) {
		s.run(t, `CREATE TABLE watched (id int); CREATE TABLE trail (id int); CREATE TABLE called (id int); CREATE TABLE trail_free (id int);
			CREATE TRIGGER leave_trail AFTER INSERT ON watched FOR EACH ROW INSERT INTO trail VALUES (1);
			CREATE PROCEDURE report() SELECT * FROM called; CREATE VIEW plain AS SELECT 1`)
		for name, reason := range map[string]string{
			"watched": "it has the trigger leave_trail", "trail": "the trigger shop.leave_trail depends on it",
			"called": "the procedure shop.report depends on it", "plain": "can move only a table",
		} {
			s.refuses(t, name, reason)
		}
	})
}

func (mysql) table(name string) connection.Table {
	return connection.Table{Database: "shop", Name: name}
}

func (m mysql) run(t *testing.T, statements string) {
	t.Helper()
	m.Run(t, "USE shop; "+statements)
}

func (m mysql) create(t *testing.T, name string) {
	m.run(t, fmt.Sprintf(`CREATE TABLE %[1]s (id int AUTO_INCREMENT PRIMARY KEY, note varchar(20), INDEX (note), CHECK (note <> ''));
		INSERT INTO %[1]s (note) VALUES ('old row'), ('旧'); GRANT SELECT, UPDATE (note) ON %[1]s TO reader`, name))
}

func (m mysql) createPartitioned(t *testing.T, name string) string {
	m.run(t, fmt.Sprintf(`CREATE TABLE %[1]s (day date PRIMARY KEY, note varchar(20), INDEX (note)) PARTITION BY RANGE COLUMNS (day)
			(PARTITION p2020 VALUES LESS THAN ('2021-01-01'), PARTITION p2021 VALUES LESS THAN ('2022-01-01'));
		INSERT INTO %[1]s VALUES ('2020-05-05', 'old row'), ('2021-05-05', 'new row'); GRANT SELECT ON %[1]s TO reader`, name))
	return "p2020"
}

func (m mysql) refill(t *testing.T, name string) {
	m.run(t, "INSERT INTO "+name+" VALUES ('2020-06-06', 'late row')")
}

func (m mysql) describe(t *testing.T, name string) string {
	if m.dump(t, "SELECT 1 FROM information_schema.tables WHERE table_schema = 'shop' AND table_name = ?", name) == "" {
		return ""
	}
	return m.dump(t, "SELECT * FROM shop."+name+" ORDER BY 1") + m.dump(t, "SHOW CREATE TABLE shop."+name) +
		m.dump(t, "SELECT user, table_priv, column_priv FROM mysql.tables_priv WHERE db = 'shop' AND table_name = ?", name)
}

func (m mysql) holds(t *testing.T, job cleanup.Job) bool {
	return m.dump(t, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", job.Place.String()) != ""
}

func (m mysql) dump(t *testing.T, query string, args ...any) (text string) {
	t.Helper()
	rows, err := m.QueryContext(t.Context(), query, args...)
	require.NoError(t, err)
	defer rows.Close()
	columns, err := rows.Columns()
	require.NoError(t, err)
	for rows.Next() {
		values, fields := make([]sql.NullString, len(columns)), make([]any, len(columns))
		for i := range values {
			fields[i] = &values[i]
		}
		require.NoError(t, rows.Scan(fields...))
		text += fmt.Sprintln(values)
	}
	require.NoError(t, rows.Err())
	return text
}
