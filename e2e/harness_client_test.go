package e2e

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// object is a JSON object, such as an operation's variables.
type object = map[string]any

// reply is an HTTP response.
type reply struct {
	status int
	header http.Header
	body   string
}

// send makes a JSON request with the server's token, if it has one. The given headers, Host too, replace those.
func (s *server) send(method, path string, header http.Header, body []byte) reply {
	s.t.Helper()
	ctx, cancel := context.WithTimeout(s.t.Context(), patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.url+path, bytes.NewReader(body))
	require.NoError(s.t, err)
	request.Header.Set("Content-Type", "application/json")
	if s.token != "" {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	maps.Copy(request.Header, header)
	request.Host = cmp.Or(header.Get("Host"), request.Host)

	response, err := cmp.Or(s.client, http.DefaultClient).Do(request)
	require.NoError(s.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(s.t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

// answer is a GraphQL response.
type answer struct {
	Data   json.RawMessage
	Errors []struct {
		Message    string
		Extensions struct{ Code string }
	}
	Extensions struct {
		Notices []struct{ Code, Store, Message string }
	}
}

// graphql runs an operation, which may fail.
func (s *server) graphql(operation string, variables object) answer {
	s.t.Helper()
	body, err := json.Marshal(object{"query": operation, "variables": variables})
	require.NoError(s.t, err)
	reply := s.send(http.MethodPost, "/graphql", nil, body)
	var result answer
	require.NoError(s.t, json.Unmarshal([]byte(reply.body), &result), reply.body)
	return result
}

// query runs an operation that must succeed, and decodes its data into result unless that is nil.
func (s *server) query(operation string, variables object, result any) answer {
	s.t.Helper()
	answer := s.graphql(operation, variables)
	require.Empty(s.t, answer.Errors, operation)
	if result != nil {
		require.NoError(s.t, json.Unmarshal(answer.Data, result))
	}
	return answer
}

// submitSQL makes a MySQL script the definition of a task in the source "dw".
func (s *server) submitSQL(task, sql string) {
	s.t.Helper()
	s.query(`mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { __typename } }`,
		object{"input": object{"source": "dw", "dialect": "MYSQL", "task": task, "sql": sql}}, nil)
}

type status struct {
	GraphStore, SearchStore string
	PendingChanges          int
	Copies                  []struct {
		Name, State    string
		PendingChanges int
	}
}

func (s *server) status() status {
	s.t.Helper()
	var data struct{ Status status }
	s.query(`{ status { graphStore searchStore pendingChanges copies { name state pendingChanges } } }`, nil, &data)
	return data.Status
}

// settle waits until nothing is pending and every copy answers.
func (s *server) settle() {
	s.t.Helper()
	s.until("nothing is pending", func() bool {
		status := s.status()
		for _, c := range status.Copies {
			if c.State != "READY" {
				return false
			}
		}
		return status.PendingChanges == 0
	})
}

// outcome is how a command ended.
type outcome struct {
	status         int
	stdout, stderr string
}

// cli runs a command that is told of this server.
func (s *server) cli(args ...string) outcome {
	s.t.Helper()
	return run(s.t, s.clientEnv(), args...)
}

func (s *server) clientEnv() []string {
	return []string{"HEADWATER_URL=" + s.url, "HEADWATER_TOKEN=" + s.token}
}

// mustCLI runs a command that must succeed, and returns its standard output.
func (s *server) mustCLI(args ...string) string {
	s.t.Helper()
	result := s.cli(args...)
	require.Zero(s.t, result.status, "headwater %s\n%s%s", strings.Join(args, " "), result.stdout, result.stderr)
	return result.stdout
}

// run runs headwater to its end.
func run(t *testing.T, env []string, args ...string) outcome {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	var stdout, stderr strings.Builder
	cmd := command(ctx, env, args...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); err != nil {
		require.ErrorAs(t, err, new(*exec.ExitError))
	}
	return outcome{cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}
