package main

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/samber/lo"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"
	"github.com/vektah/gqlparser/v2/validator"

	"github.com/headwater-catalog/headwater/graph"
	"github.com/headwater-catalog/headwater/graph/limits"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	codeSpan    = regexp.MustCompile("`([^`]+)`")
)

// manual returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	t.Helper()
	paths := slices.Concat([]string{"../../README.md"}, lo.Must(filepath.Glob("../../docs/*.md")), lo.Must(filepath.Glob("../../docs/*/*.md")))
	require.Contains(t, paths, "../../docs/api.md")
	return lo.SliceToMap(paths, func(path string) (string, string) { return path, string(lo.Must(os.ReadFile(path))) })
}

// blocks returns the code of a page's blocks in these languages.
func blocks(page string, languages ...string) []string {
	return lo.FilterMap(fencedBlock.FindAllStringSubmatch(page, -1), func(block []string, _ int) (string, bool) {
		return block[2], slices.Contains(languages, block[1])
	})
}

func prose(page string) string { return fencedBlock.ReplaceAllString(page, "") }

func TestTheManualsOperationsFitTheSchema(t *testing.T) {
	schema, checked := graph.Schema(), 0
	for path, page := range manual(t) {
		if strings.Contains(path, "/reference/") { // Its blocks are the schema itself.
			continue
		}
		for _, block := range blocks(page, "graphql") {
			if name, _, _ := strings.Cut(block, "("); schema.Mutation.Fields.ForName(name) != nil { // A quote of the schema.
				continue
			}
			document, err := parser.ParseQuery(&ast.Source{Input: block})
			require.NoError(t, err, "%s:\n%s", path, block)
			for _, operation := range document.Operations {
				alone := &ast.QueryDocument{Operations: ast.OperationList{operation}, Fragments: document.Fragments}
				if assert.Empty(t, validator.ValidateWithRules(schema, alone, nil), "%s:\n%s", path, block) {
					_, err := limits.CheckOperation(operation, nil)
					assert.NoError(t, err, "%s:\n%s", path, block)
				}
				checked++
			}
		}
	}
	assert.Greater(t, checked, 30)
}

func TestTheManualsCommandsExist(t *testing.T) {
	invocation := regexp.MustCompile(`(?m)(?:^|[ /])headwater ((?:'[^'\n]*'|"[^"\n]*"|[^\n#|&<>'"])+)`)
	word := regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
	checked := 0
	check := func(path, line string, whole bool) {
		words := lo.Map(word.FindAllString(line, -1), func(word string, _ int) string { return strings.Trim(word, `'"`) })
		assert.NoError(t, checkCommandLine(words, whole), "%s: headwater %s", path, line)
		checked++
	}
	for path, page := range manual(t) {
		for _, block := range blocks(page, "sh", "console") {
			block = strings.NewReplacer("\\\n", "", "-n headwater", "", "deploy/headwater", "").Replace(block) // Those two are Kubernetes' names.
			for _, match := range invocation.FindAllStringSubmatch(block, -1) {
				check(path, match[1], true)
			}
		}
		for _, span := range codeSpan.FindAllStringSubmatch(prose(page), -1) {
			if line, ok := strings.CutPrefix(span[1], "headwater "); ok {
				check(path, line, false)
			}
		}
	}
	assert.Greater(t, checked, 200)
}

// checkCommandLine runs nothing. A line that is not whole may leave out arguments, and the value of its last flag.
func checkCommandLine(words []string, whole bool) error {
	cmd, rest, err := newRootCommand().Find(words)
	if err != nil {
		return err
	}
	if err := cmd.ParseFlags(rest); err != nil && (whole || !strings.Contains(err.Error(), "needs an argument")) {
		return err
	}
	args := cmd.Flags().Args()
	switch {
	case cmd.HasSubCommands() && len(args) > 0:
		return errors.New("unknown command " + args[0])
	case whole:
		return errors.Join(cmd.ValidateArgs(args), cmd.ValidateRequiredFlags(), cmd.ValidateFlagGroups())
	default:
		return nil
	}
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`]\(([^):#]*)(?:#([^)]+))?\)`) // One with a colon is to another site.
	pages, checked := manual(t), 0
	anchorsOf := lo.MapValues(pages, func(page, _ string) map[string]bool { return anchors(page) })
	for path, page := range pages {
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose(page), ""), -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, path)
			assert.True(t, match[2] == "" || anchorsOf[target][match[2]], "%s: %s has no heading #%s", path, target, match[2])
			checked++
		}
	}
	assert.Greater(t, checked, 500)
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) map[string]bool {
	punctuation := regexp.MustCompile(`[^\pL\pN _-]`)
	found := map[string]bool{}
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(prose(page), -1) {
		first := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		anchor := first
		for n := 1; found[anchor]; n++ {
			anchor = first + "-" + strconv.Itoa(n)
		}
		found[anchor] = true
	}
	return found
}
