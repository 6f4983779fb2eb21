package yamlfile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/mistakes"
	"github.com/headwater-catalog/headwater/internal/yamlfile"
)

// read takes a list of things, each with a full_name and values.
func read(text string) (things []string, err error) {
	var found mistakes.List
	root, err := yamlfile.Open(text, 4096, &found)
	if err != nil {
		return nil, err
	}
	for _, item := range root.Mapping("things")["things"].Items() {
		keys := item.Mapping("full_name", "values")
		things = append(things, fmt.Sprint(keys["full_name"].Text(), keys["values"].Texts()))
	}
	return things, found.Err("read")
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	const clean = "things:\n  - full_name: a\n    values: [NO, 007, 1.10]\n  - full_name: b\n    values: [NO, 007, 1.10]\n"
	for _, text := range []string{
		clean,
		"\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"---\n" + clean + "---\n",
		strings.Replace(strings.Replace(clean, "full_name", "Full-Name", 1), "full_name", "fullName", 1),
		"things:\n- &first {full_name: a, values: [NO, '007', 1.10]}\n- {full_name: b, <<: *first}",
	} {
		things, err := read(text)
		require.NoError(t, err, text)
		assert.Equal(t, []string{"a[NO 007 1.10]", "b[NO 007 1.10]"}, things, text)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	const start = "things:\n  - full_name: a\n    values: x\n  - full_name: b\n"
	for line, want := range map[string]string{
		"    values: [a-z]+":     "line 5: this is not YAML",
		"    values: *_tmp":      "line 5: this is not YAML (unknown anchor",
		"\tvalues: x":            "line 5: this is not YAML",
		"   values: x":           "line 5: this is not YAML",
		"    values: [a, b":      "line 5: this is not YAML",
		"    valeus: x":          `line 5: "valeus" is no key of an item of things, which takes full_name, values`,
		"    fullname: c":        "line 5: line 4 already has full_name",
		"    values: [a, null]":  "line 5: an item of values is empty or null",
		"    values: {a: b}":     "line 5: values must be a single value",
		"  - c":                  "line 5: an item of things must have keys with values",
		"    values: caf\ufffd":  "line 5: the line is not UTF-8",
		"---\nthings:\n  - {}\n": "line 6: a second document starts here",
	} {
		_, err := read(start + line + "\n  - full_name: z\n")
		assert.ErrorContains(t, err, "1 problem:\n"+want, line)
	}
}

func TestAliasesCannotBlowAFileUp(t *testing.T) {
	var bomb strings.Builder
	bomb.WriteString("a0: &a0 [x, x]\n")
	for i := range 40 {
		fmt.Fprintf(&bomb, "a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for _, text := range []string{bomb.String(), "things: &a [*a]", strings.Repeat("#", 4097)} {
		_, err := read(text)
		assert.Equal(t, catalog.CodeLimitExceeded, catalog.CodeOf(err), text)
	}
}
