package e2e

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// setMaskingPolicy gives a classification a mask, such as "method: HASH".
func (s *server) setMaskingPolicy(classification, mask string) {
	s.t.Helper()
	var data struct{ Classifications []struct{ ID, Name string } }
	s.query(`{ classifications { id name } }`, nil, &data)
	for _, c := range data.Classifications {
		if c.Name == classification {
			s.query(fmt.Sprintf(`mutation { setMaskingPolicy(input: {classification: %q, mask: {%s}}) { __typename } }`, c.ID, mask), nil, nil)
			return
		}
	}
	s.t.Fatalf("there is no classification %q", classification)
}

// previewRows returns a dataset's first rows as the caller gets them. Null is empty.
func (s *server) previewRows(dataset string) [][]string {
	s.t.Helper()
	var data struct{ Preview struct{ Rows [][]string } }
	s.query(`query ($dataset: ID!) { preview(dataset: $dataset) { rows } }`, object{"dataset": dataset}, &data)
	return data.Preview.Rows
}

func TestMaskedRowsLeaveByEveryWay(t *testing.T) {
	t.Parallel()
	const value = "13800130"
	shop := newShopDatabase(t, `CREATE TABLE users AS
			SELECT n AS id, '1380013' || to_char(n, 'FM0000') AS phone, 'user' || n || '@example.com' AS email, 'User ' || n AS full_name
			FROM generate_series(1, 9000) n;
		CREATE TABLE orders AS SELECT id, email FROM users WHERE id <= 3;
		CREATE VIEW failing AS SELECT repeat(md5(id::text), 2) AS filler, CASE WHEN id = 9000 THEN ('x' || phone)::int END AS n FROM users`)
	s := startServer(t, func(t *testing.T) []string { return append(embedded(t), "SOURCE_SHOP="+shop.url) }, "--allow-env", "SOURCE_*")
	s.mustCLI("collect", "postgres", "--source", "shop", "--url", shop.url)
	s.query(`mutation { installStarterClassifications { __typename }
		read: setConnection(input: {source: "shop", use: READ, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename }
		write: setConnection(input: {source: "shop", use: WRITE, address: {via: VARIABLE, value: "SOURCE_SHOP"}}) { __typename } }`, nil, nil)
	s.setMaskingPolicy("phone", "method: PARTIAL, keepFirst: 3, keepLast: 4")
	s.setMaskingPolicy("email", "method: HASH")
	s.setMaskingPolicy("identity", "method: ENCRYPT")
	s.settle()
	table := func(name string) string { return shop.name + ".public." + name }
	id := func(name string) string {
		return s.text(fmt.Sprintf(`{ dataset(name: %q) { id } }`, table(name)), "dataset.id")
	}

	first := s.previewRows(id("users"))[0]
	require.Regexp(t, `^1 138\*{4}0001 [0-9a-f]{32} enc\.1\.[\w-]+$`, strings.Join(first, " "))
	assert.Regexp(t, `id +phone \(partial\)\n1 +138\*{4}0001\n$`, s.mustCLI("preview", table("users"), "--rows", "1", "--column", "id", "--column", "phone"))
	viewer := s.addUser("viewer", "roles: VIEWER")
	assert.Contains(t, viewer.cli("export", table("users")).stderr, "without approved access")

	folder := t.TempDir()
	file := filepath.Join(folder, "users.csv")
	assert.Equal(t, outcome{stderr: "Exported 9000 rows.\n"}, s.cli("export", table("users"), "--output", file))
	whole, err := os.ReadFile(file)
	require.NoError(t, err)
	rows, err := csv.NewReader(strings.NewReader(string(whole))).ReadAll()
	require.NoError(t, err)
	require.Len(t, rows, 9001)
	assert.Equal(t, first[:3], rows[1][:3])

	t.Run("an export that fails midway", func(t *testing.T) {
		failed := s.in(t).cli("export", table("failing"), "--output", file)
		assert.Equal(t, 1, failed.status)
		assert.Contains(t, failed.stderr, "incomplete")
		left, err := filepath.Glob(filepath.Join(folder, "*"))
		require.NoError(t, err)
		assert.Equal(t, []string{file}, left)
		kept, err := os.ReadFile(file)
		require.NoError(t, err)
		assert.Equal(t, whole, kept)

		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.url+"/api/v1/datasets/"+id("failing")+"/export", nil)
		require.NoError(t, err)
		request.Header.Set("Authorization", "Bearer "+s.token)
		response, err := http.DefaultClient.Do(request)
		require.NoError(t, err)
		defer response.Body.Close()
		part, err := io.ReadAll(response.Body)
		assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
		_, err = csv.NewReader(strings.NewReader(string(part))).ReadAll()
		assert.ErrorIs(t, err, csv.ErrQuote, "not even a reader of the saved part takes it for whole")
	})

	s.mustCLI("mask", "view", table("users"), "users_view")
	assert.Contains(t, s.mustCLI("mask", "copy", table("users"), "users_copy"), "with 9000 rows")
	s.query(`mutation { rotateMaskingKey(input: {purpose: ENCRYPTION}) { __typename } }`, nil, nil)
	s.stop()
	s.start()
	s.mustCLI("mask", "copy", table("orders"), "orders_copy")
	var joined string
	require.NoError(t, shop.conn.QueryRow(t.Context(), `SELECT string_agg(v.phone, ' ' ORDER BY v.id)
		FROM orders_copy o JOIN users_copy u USING (email) JOIN users_view v ON v.id = u.id`).Scan(&joined))
	assert.Equal(t, "138****0001 138****0002 138****0003", joined)

	decrypt := command(t.Context(), s.clientEnv(), "mask", "decrypt", table("users"), "--column", "full_name", "--reason", "A complaint")
	decrypt.Stdin = strings.NewReader(rows[1][3] + "\r\n\r\n" + s.previewRows(id("users"))[1][3])
	plain, err := decrypt.CombinedOutput()
	require.NoError(t, err, string(plain))
	assert.Equal(t, "User 1\nUser 2\n", string(plain))

	s.mustCLI("collect", "postgres", "--source", "shop", "--url", shop.url)
	s.settle()
	for _, name := range []string{"users_view", "users_copy"} {
		assert.JSONEq(t, fmt.Sprintf(`{"dataset": {"securityLevel": null, "neighbors": {"nodes": [{"name": %q}]}}}`, table("users")), string(s.query(
			`query ($id: ID) { dataset(id: $id) { securityLevel neighbors(direction: UPSTREAM) { nodes { name } } } }`, object{"id": id(name)}, nil).Data), name)
	}
	s.mustCLI("mask", "list")
	s.setMaskingPolicy("phone", "method: REDACT")
	listed := s.cli("mask", "list")
	assert.Equal(t, 1, listed.status)
	assert.Equal(t, 2, strings.Count(listed.stdout, "out of date: phone"))

	key, err := os.Stat(filepath.Join(s.dataDir, "master-key"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), key.Mode())
	assert.NotContains(t, s.output("stderr"), value)
	assert.NotContains(t, s.output("stderr"), "x138")
}
