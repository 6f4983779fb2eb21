package file_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/collectors/file"
	"github.com/headwater-catalog/headwater/collectors/internal/sourcetest"
)

func save(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func list(t *testing.T, url string, excluded ...string) sourcetest.Listed {
	t.Helper()
	var listed sourcetest.Listed
	require.NoError(t, listed.List(t.Context(), file.Open, url, excluded...))
	return listed
}

func utf16(t *testing.T, text string, mark unicode.BOMPolicy) string {
	t.Helper()
	encoded, err := unicode.UTF16(unicode.LittleEndian, mark).NewEncoder().String(text)
	require.NoError(t, err)
	return encoded
}

func TestCSV(t *testing.T) {
	listed := list(t, "testdata/erp.csv")
	require.Equal(t, []string{"erp.invoices", "erp.payers", "erp.rates"}, listed.Names())
	require.Equal(t, collectors.Dataset{
		Scope: "erp", Name: "erp.invoices", Platform: "oracle", Kind: "TABLE", Description: "One row for each invoice",
		Tags: []string{"money", "daily"}, Owners: []collectors.Owner{{Name: "billing"}},
		Columns: []collectors.Column{
			{Name: "id", Type: "integer"},
			{Name: "payer", Type: "varchar2(40)", Description: "Café or person"},
			{Name: "total", Type: "number(10,2)", Description: `In euros, with "VAT"`},
		},
		Keys: []collectors.Key{{Kind: collectors.PrimaryKey, Columns: []string{"id"}}},
	}, listed.Datasets["erp.invoices"])
	require.Empty(t, list(t, "testdata/erp.csv", "erp").Datasets)
}

func TestCSVAsUsersSaveIt(t *testing.T) {
	const clean = "table,column,type,description\ndw.a,x,int,\"5\"\" wide\"\ndw.a,y,text,\ndw.b,z,date,Größe\n"
	want := list(t, save(t, "clean.csv", clean))
	require.Equal(t, `5" wide`, want.Datasets["dw.a"].Columns[0].Description)
	for name, text := range map[string]string{
		"semicolons":        strings.ReplaceAll(clean, ",", ";"),
		"Excel's sep line":  "sep=|\n" + strings.ReplaceAll(clean, ",", "|"),
		"UTF-16 with tabs":  utf16(t, strings.ReplaceAll(clean, ",", "\t"), unicode.UseBOM),
		"byte order mark":   "\uFEFF" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(clean, "\n", "\r"),
		"no last line end":  strings.TrimSpace(clean),
		"spaces":            strings.ReplaceAll(clean, ",", " , "),
		"other headings":    strings.Replace(clean, "table,column,type,description", "TABLE_NAME,Column Name,dataType,Comment", 1),
		"title":             "Tables, \"as of today\n,,,\n\n" + clean,
		"empty rows":        strings.ReplaceAll(clean, "\n", "\n,,,\n\n"),
		"an empty column":   "," + strings.ReplaceAll(clean, "\n", ",\n,"),
		"short rows":        strings.ReplaceAll(clean, ",\n", "\n"),
		"an unquoted quote": strings.Replace(clean, `"5"" wide"`, `5" wide`, 1),
		"joined files":      strings.Replace(clean, "dw.b", "\uFEFFtable,column,type,description\ndw.b", 1),
		"other columns":     "notes,schema,type,column,table,comment\n-,dw,int,x,a,5\" wide\n-,dw,date,z,b,Größe\n-,dw,text,y,a,\n",
	} {
		require.Equal(t, want, list(t, save(t, "saved.csv", text)), name)
	}
}

func TestBadRowHoldsBackItsTable(t *testing.T) {
	const before, after = "table,column,type,pk,kind\na,x,int,,\nb,x,int,,view\n", "c,x,int,,\nd,x,int,,\n"
	for _, c := range []struct{ rows, listed, name, cause string }{
		{"b,y,decimal(1,2),,,no\n" + after, "a c d", "b", "line 4: the row has 7 cells and the header 5"},
		{"b,y,decimal(1,2),,\n" + after, "a c d", "b", `the type "decimal(1" is cut short`},
		{"b,x,int,,\n" + after, "a c d", "b", `line 4: line 3 already has the column "x"`},
		{"B,y,int,,\n" + after, "a c d", "line 4", `spelled "B" here and "b" earlier`},
		{"b,y,int,maybe,\n" + after, "a c d", "b", "must be yes, no or empty"},
		{"b,y,int,,table\n" + after, "a c d", "b", `the table has one "kind"`},
		{"e,y,int,,cube\n" + after, "a b c d", "e", `the kind "cube" is not`},
		{"b,caf\xe9,int,,\n" + after, "a c d", "b", "not UTF-8"},
		{",y,int,,\n" + after, "a d", "line 4", "names no table"},
		{",y,int,,\n" + after + "a,y,int,,\n", "", "line 4", "names no table"},
		{"b,y,\"int,,\n" + after, "a", "line 4", "a quoted cell is not closed"},
		{"b,y,in", "a", "b", "the file ends after 3 of the row's 5 cells"},
		{"b", "a", "line 4", "the file ends after 1"},
		{after + "4 columns in all\n", "a b c d", "line 6", "names no column"},
	} {
		listed := list(t, save(t, "f.csv", before+c.rows))
		require.Equal(t, c.listed, strings.Join(listed.Names(), " "), c.rows)
		require.Contains(t, listed.Faults[c.name], c.cause, c.rows)
	}
}

func TestPositions(t *testing.T) {
	listed := list(t, save(t, "f.csv", "table;column;position\na;z;1E+01\na;y;2,00\na;x;1\nb;x;1.000\nc;x;NaN\n"))
	require.Equal(t, []collectors.Column{{Name: "x"}, {Name: "y"}, {Name: "z"}}, listed.Datasets["a"].Columns)
	require.Equal(t, map[string]string{
		"b": `line 5: the position "1.000" is not a plain whole number`, "c": `line 6: the position "NaN" is not a plain whole number`,
	}, listed.Faults)
}

func TestJSONLines(t *testing.T) {
	want := collectors.Dataset{
		Scope: "erp", Name: "erp.open", Platform: "oracle", Kind: "VIEW", Volume: collectors.Volume{Rows: new(int64(7))},
		Columns:    []collectors.Column{{Name: "id", Type: "int", Description: "Größe"}},
		Definition: &collectors.Definition{Upstream: []string{"erp.invoices"}},
	}
	line, err := json.Marshal(want)
	require.NoError(t, err)
	text := string(line) + "\r\n\r\n" + `{"name": "erp.invoices"}`
	for _, saved := range []string{text, "\uFEFF" + text, utf16(t, text, unicode.UseBOM)} {
		listed := list(t, "file://"+save(t, "export.txt", saved))
		require.Equal(t, map[string]collectors.Dataset{"erp.open": want, "erp.invoices": {Scope: "erp", Name: "erp.invoices"}}, listed.Datasets)
	}
}

func TestBadJSONLineCostsOnlyItself(t *testing.T) {
	for _, c := range []struct{ line, name, cause string }{
		{`{"name": "b", "columns": [`, "line 2", "the line is cut short"},
		{`{"name": "b", "colums": []}`, "b", `line 2: unknown field "colums"`},
		{`{"name": "b", "rows": "7"}`, "b", `line 2: "rows" cannot be a JSON string`},
		{`{"name": "b"} {"name": "d"}`, "line 2", "the line goes on after its object: end each with LF or CRLF"},
		{`{"name": "a"}`, "a", "line 2: line 1 already describes it"},
		{`{"kind": "VIEW"}`, "line 2", `"name" is empty`},
		{`["b"]`, "line 2", "the line is a JSON array, not an object"},
		{"{\"name\": \"caf\xe9\"}", "line 2", "the line is not UTF-8: save the file as UTF-8"},
	} {
		listed := list(t, save(t, "f.jsonl", "{\"name\": \"a\"}\n"+c.line+"\n{\"name\": \"c\"}\n"))
		require.Equal(t, []string{"a", "c"}, listed.Names(), c.line)
		require.Equal(t, map[string]string{c.name: c.cause}, listed.Faults)
	}
}

func TestRefusals(t *testing.T) {
	for url, want := range map[string]string{
		save(t, "f.csv", "\n"):                                        "it is empty",
		save(t, "f.csv", "table,column\n"):                            "it describes no dataset",
		save(t, "f.csv", "name,type\na,b\n"):                          "no header with both `table` and `column`",
		save(t, "f.csv", "table,column,data_type,column_type\n"):      `"data_type" and "column_type" both mean the type`,
		save(t, "f.csv", utf16(t, "table,column", unicode.IgnoreBOM)): "not UTF-8",
		save(t, "f.xlsx", "PK\x03\x04\x00"):                           "save it as CSV",
		save(t, "f.json", "[\n{\"name\": \"a\"}\n]"):                  "not with one object on each line",
		t.TempDir():                      "is a folder",
		"testdata/missing.csv":           "does not exist",
		"https://u:s3cr@127.0.0.1/f.csv": "must be a path",
	} {
		err := new(sourcetest.Listed).List(t.Context(), file.Open, url)
		require.ErrorContains(t, err, want)
		require.NotContains(t, err.Error(), "s3cr")
	}
}

func TestATitleHasUpTo99Lines(t *testing.T) {
	titled := func(lines int) string {
		return save(t, "titled.csv", strings.Repeat("Tables\n", lines)+"table,column\ndw.a,x\n")
	}
	require.Contains(t, list(t, titled(99)).Datasets, "dw.a")
	require.ErrorContains(t, new(sourcetest.Listed).List(t.Context(), file.Open, titled(100)), "it has no header")
}
