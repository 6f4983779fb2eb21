package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryLinkLeadsToOneEntry(t *testing.T) {
	r, err := load("../..")
	require.NoError(t, err)
	headings, targets := map[string]int{}, map[string]bool{}
	for name, text := range r.pages() {
		for _, heading := range regexp.MustCompile("(?m)^### (\\w+) `(\\w+)`$").FindAllStringSubmatch(text, -1) {
			headings[name+"#"+heading[1]+"-"+strings.ToLower(heading[2])]++
		}
		for _, target := range regexp.MustCompile(`\]\(([\w-]+\.md#[^)]+)\)`).FindAllStringSubmatch(text, -1) {
			targets[target[1]] = true
		}
	}
	require.Contains(t, targets, "core.md#type-dataset")
	for target := range targets {
		assert.Equal(t, 1, headings[target], target)
	}
}

func TestAnAreasPage(t *testing.T) {
	repository := t.TempDir()
	require.NoError(t, os.CopyFS(repository, fstest.MapFS{
		"docs/reference/gone.md": {},
		"schema.graphqls": {Data: []byte(`
			directive @requires(permission: String!, orOwnerOf: String) on FIELD_DEFINITION | OBJECT
			type Query { table: Table }
			type Table { name: String }`)},
		"graph/row_counts.graphqls": {Data: []byte("# How large\n# tables are.\n" + `
			extend type Table { "As a | b, or <none>." rows(exact: Boolean! = false): Int @deprecated(reason: "Use size.") }
			extend type Query { "Counts." count("Which." id: ID!): Table! @requires(permission: "GOVERN", orOwnerOf: "id") }`)},
	}))
	folder := filepath.Join(repository, "docs", "reference")
	require.NoError(t, generate(repository, folder))
	page := func(name string) string {
		text, err := os.ReadFile(filepath.Join(folder, name))
		require.NoError(t, err)
		return strings.ReplaceAll(string(text), "`", "'")
	}

	assert.NoFileExists(t, filepath.Join(folder, "gone.md"))
	assert.Contains(t, page("README.md"), "| [Row counts](row-counts.md) | How large tables are. |")
	assert.Contains(t, page("core.md"), `| 'rows' | 'Int' | As a \| b, or &lt;none>. **Deprecated.** Use size.<br>• 'exact': 'Boolean!' = 'false' |`)
	assert.Contains(t, page("row-counts.md"), `### query 'count'

Counts.

Returns ['Table!'](core.md#type-table). Needs 'GOVERN', or an owner's rights over 'id'.

| Argument | Type | Description |
| --- | --- | --- |
| 'id' | 'ID!' | Which. |

## Fields of other areas' types

| Type | Fields |
| --- | --- |
| ['Table'](core.md#type-table) | 'rows' |
`)
}
