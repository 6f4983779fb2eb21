package e2e

import (
	"context"
	"encoding/json"
	"maps"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/mcpserver"
)

// agent is the SDK's client, talking to a `headwater mcp` that it started.
type agent struct {
	*mcp.ClientSession

	t *testing.T
}

func startAgent(t *testing.T, url, token string) agent {
	t.Helper()
	cmd := command(context.WithoutCancel(t.Context()), []string{"HEADWATER_URL=" + url, "HEADWATER_TOKEN=" + token}, "mcp")
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).
		Connect(t.Context(), &mcp.CommandTransport{Command: cmd, TerminateDuration: patience}, nil)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, session.Close(), "it ends well when its input does") })
	return agent{session, t}
}

// call returns a tool's text, and holds every answer to the limit on its size.
func (a agent) call(tool string, arguments object) (text string, failed bool) {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	require.NoError(a.t, err)
	require.Len(a.t, result.Content, 1)
	text = result.Content[0].(*mcp.TextContent).Text
	require.LessOrEqual(a.t, len(text), mcpserver.MaxAnswerBytes, tool)
	if !result.IsError {
		structured, err := json.Marshal(result.StructuredContent)
		require.NoError(a.t, err)
		require.JSONEq(a.t, text, string(structured))
		require.LessOrEqual(a.t, len(structured), mcpserver.MaxAnswerBytes, tool)
	}
	return text, result.IsError
}

func (a agent) ask(tool string, arguments object) object {
	a.t.Helper()
	text, failed := a.call(tool, arguments)
	require.False(a.t, failed, text)
	var answer object
	require.NoError(a.t, json.Unmarshal([]byte(text), &answer))
	return answer
}

func (a agent) failure(tool string, arguments object) string {
	a.t.Helper()
	text, failed := a.call(tool, arguments)
	require.True(a.t, failed, text)
	return text
}

// every follows next to the end, and returns one field of each item of a list.
func (a agent) every(tool string, arguments object, list, field string) []string {
	a.t.Helper()
	var values []string
	for arguments = maps.Clone(arguments); ; {
		answer := a.ask(tool, arguments)
		require.NotEmpty(a.t, answer[list])
		for _, item := range answer[list].([]any) {
			if field != "" {
				item = item.(object)[field]
			}
			values = append(values, item.(string))
		}
		if arguments["cursor"] = answer["next"]; answer["next"] == nil {
			return values
		}
	}
}
