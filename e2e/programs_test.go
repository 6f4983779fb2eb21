package e2e

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/testenv"
)

const programs = "../examples/programs/"

func TestTheExamplePrograms(t *testing.T) {
	t.Parallel()
	s := startServer(t, embedded)
	readers := s.loadHub(230)
	first, err := s.api().Dataset(t.Context(), "", readers[0])
	require.NoError(t, err)
	s.query(`mutation ($id: ID!) { setLifecycle(input: {dataset: $id, stage: DEPRECATED}) { __typename } }`, object{"id": first.ID}, nil)
	s.settle()
	inGo := filepath.Join(t.TempDir(), "example")
	built, err := exec.CommandContext(t.Context(), "go", "build", "-o", inGo, programs+"go").CombinedOutput()
	require.NoError(t, err, "%s", built)

	for language, example := range map[string]struct {
		command []string
		reached string
		also    []string
	}{
		"Go":     {[]string{inGo}, `(?m)^(\S+) VALUES$`, []string{"complete: true", "deprecated: big.reader0000\n", "feeds big.reader0229, read 0 times"}},
		"Python": {[]string{testenv.Python(t), programs + "python/impact.py"}, `(?m)^(\S+) VALUES$`, []string{"complete: true"}},
		"curl":   {[]string{programs + "curl/impact.sh"}, `"name":"([^"]+)"},"effect":"VALUES"`, []string{`"complete":true`}},
	} {
		t.Run(language, func(t *testing.T) {
			try := func(url, token string, args ...string) (string, error) {
				cmd := exec.CommandContext(t.Context(), example.command[0], append(example.command[1:], args...)...)
				cmd.Env = append(os.Environ(), "HEADWATER_URL="+url, "HEADWATER_TOKEN="+token)
				output, err := cmd.CombinedOutput()
				return string(output), err
			}
			output, err := try(s.gateway(t, noMishap, turnAway(http.StatusTooManyRequests, "1")).url, s.token, "big.hub", "x")
			require.NoError(t, err, output)
			var reached []string
			for _, found := range regexp.MustCompile(example.reached).FindAllStringSubmatch(output, -1) {
				reached = append(reached, found[1])
			}
			assert.ElementsMatch(t, readers, reached)
			for _, text := range example.also {
				assert.Contains(t, output, text)
			}

			for _, mistake := range []struct{ token, name, column, message string }{
				{s.token, "big.nothing", "x", "big.nothing"},
				{s.token, "big.hub", "nothing", "has no column"},
				{"wrong", "big.hub", "x", "token|401"},
			} {
				output, err := try(s.url, mistake.token, mistake.name, mistake.column)
				assert.Error(t, err, output)
				assert.Regexp(t, mistake.message, output)
				assert.NotContains(t, output, "Traceback")
			}
		})
	}
}

func TestThePageOnProgramsQuotesTheExamples(t *testing.T) {
	t.Parallel()
	unindented := func(path string) string {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		return regexp.MustCompile(`(?m)^[ \t]+`).ReplaceAllString(string(text), "")
	}
	page := unindented("../docs/programs.md")
	for language, file := range map[string]string{"go": "go/main.go", "python": "python/impact.py", "bash": "curl/impact.sh"} {
		quotes := regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(page, -1)
		require.NotEmpty(t, quotes, language)
		for _, quote := range quotes {
			assert.Contains(t, unindented(programs+file), strings.TrimSpace(quote[1]))
		}
	}
}
