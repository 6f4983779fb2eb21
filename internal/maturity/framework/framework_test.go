package framework_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/maturity/framework"
)

const sample = `name: house
title: {en: House rules, zh: 家规}
levels:
  - Start
  - {title: Good, description: All is well}
domains:
  - key: basics
    title: Basics
    controls:
      - key: own-1
        level: 2
        title: Owned
        guidance: Assign owners.
        measure: owner-reachable
        atLeast: 80%
`

func TestTheBuiltInFrameworks(t *testing.T) {
	for _, f := range framework.BuiltIn() {
		assert.Len(t, f.Levels, 5, f.Name)
		assert.Contains(t, f.Description.En, "Headwater's own. It is no standard")
		for control := range f.Controls() {
			assert.NotEmpty(t, control.Title.Chinese, control.Key)
			assert.Greater(t, control.Level, 1, "every team starts at the first level: %s", control.Key)
		}
	}
	security := framework.BuiltIn()[1]
	assert.Len(t, security.Domains, 12)
	assert.Len(t, slices.Collect(security.Controls()), 86)
}

func TestFilesAsPeopleWriteThem(t *testing.T) {
	clean := lo.Must(framework.Parse(sample))
	assert.Equal(t, &framework.Control{
		Key: "OWN-1", Level: 2, Title: framework.Text{En: "Owned"}, Guidance: framework.Text{En: "Assign owners."},
		MeasureName: "owner-reachable", AtLeast: new(80), ValidDays: 365,
	}, clean.Control(" Own-1"))
	for _, change := range [][]string{
		{"name", "\ufeffname", "\n", "\r\n"},
		{"house", "House", "atLeast: 80%", "at_least: '80 %'", "owner-reachable", "Owner_Reachable"},
		{"title: Owned", "Title: {zh: Owned}", "guidance: Assign", "guidance: |\n          Assign"},
	} {
		f, err := framework.Parse(strings.NewReplacer(change...).Replace(sample))
		require.NoError(t, err, change)
		f.File = sample
		assert.Equal(t, clean, f, change)
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"name: house", "name: our house", "line 1: name must be given, as 1 to 40 letters"},
		{"  - Start", "  - Start\n  - Fair\n  - Better", "line 6: level 3 has no control"},
		{"  - Start", strings.Repeat("  - Start\n", 10), "line 3: levels must list from 1 to 10"},
		{"level: 2", "level: two", "line 11: level must be a whole number from 1 to 2"},
		{"level: 2", "level: [2", "line 11: this is not YAML"},
		{"title: Owned", `title: "a\0b"`, "line 12: title contains a NUL"},
		{"title: Owned", "title: " + strings.Repeat("长", 201), "line 12: title has more than the limit of 200"},
		{"        guidance: Assign owners.\n", "", "line 10: guidance is missing"},
		{"guidance:", "guidence:", `line 13: "guidence" is no key`},
		{"        measure: owner-reachable\n", "", "line 10: the control has a threshold, but no measure"},
		{"atLeast: 80%", "", "line 14: a measure takes one threshold"},
		{"80%", "80%\n        atMost: 1", "line 14: a measure takes one threshold"},
		{"80%", "0.8", "line 15: atLeast must be a whole number from 1% to 100%"},
		{"80%", "1", "line 15: atLeast must be"},
		{"80%", "0%", "line 15: atLeast must be"},
		{"atLeast: 80%", "atMost: 5%", "line 15: atMost must be a whole number from 0 to"},
		{"80%", "80%\n        validDays: 0", "line 16: validDays must be"},
		{"80%", "80%\n      - {key: OWN-1, level: 1, title: a, guidance: b}", "line 16: line 10 already has the key OWN-1"},
		{"80%", "80%\n  - {key: more, title: More}", "line 16: controls must list at least one"},
		{sample, "", "line 1: name must be given"},
	} {
		_, err := framework.Parse(strings.Replace(sample, c.from, c.to, 1))
		assert.ErrorContains(t, err, "\n"+c.want)
		assert.Equal(t, catalog.CodeInvalid, catalog.CodeOf(err))
	}
}

func TestTheLimitOnControls(t *testing.T) {
	more := lo.Times(framework.MaxControls, func(i int) string { return fmt.Sprintf("      - {key: c%d, level: 2, title: a, guidance: b}\n", i) })
	_, err := framework.Parse(sample + strings.Join(more[1:], ""))
	require.NoError(t, err)
	_, err = framework.Parse(sample + strings.Join(more, ""))
	assert.ErrorContains(t, err, "line 515: a framework can have at most 500 controls")
}

func TestRequired(t *testing.T) {
	share, count := framework.Control{AtLeast: new(80)}, framework.Control{AtMost: new(2)}
	assert.Equal(t, []int{0, 1, 4, 5}, []int{share.Required(0), share.Required(1), share.Required(5), share.Required(6)})
	assert.Equal(t, []int{0, 1, 1, 4}, []int{count.Required(0), count.Required(2), count.Required(3), count.Required(6)})
}

func TestOnlyTermsCountAsAChange(t *testing.T) {
	compare := func(from, to string) framework.Changes {
		return framework.Compare(lo.Must(framework.Parse(sample)), lo.Must(framework.Parse(strings.Replace(sample, from, to, 1))))
	}
	assert.Zero(t, compare("title: Owned", "title: {en: Owned, zh: 有人负责}"))
	assert.Equal(t, framework.Changes{Changed: []string{"OWN-1"}}, compare("80%", "90%"))
	assert.Equal(t, framework.Changes{Added: []string{"OWN-2"}, Removed: []string{"OWN-1"}}, compare("own-1", "own-2"))
}
