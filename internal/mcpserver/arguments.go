package mcpserver

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/samber/lo"
)

// rule narrows an argument. The SDK enforces it, and fills in its default.
type rule func(*jsonschema.Schema)

func upTo(most float64, byDefault int) rule {
	return func(s *jsonschema.Schema) {
		s.Minimum, s.Maximum, s.Default = new(1.0), &most, fmt.Append(nil, byDefault)
	}
}

func oneOf[T ~string](values ...T) rule {
	return func(s *jsonschema.Schema) { s.Enum = lo.Map(values, func(value T, _ int) any { return string(value) }) }
}

func notEmpty(s *jsonschema.Schema) { s.MinLength = new(1) }

func argumentSchema[In any](rules map[string]rule) *jsonschema.Schema {
	schema := lo.Must(jsonschema.For[In](nil))
	for name, narrow := range rules {
		narrow(schema.Properties[name])
	}
	for _, argument := range schema.Properties {
		if argument.Items != nil { // A slice may be null too, but some models take only one type for an argument.
			argument.Type, argument.Types = "array", nil
		}
	}
	return schema
}

// dropNulls takes null for an argument that is left out, which is how models that must give every argument leave one out.
func dropNulls(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		var arguments map[string]json.RawMessage
		if call, ok := request.(*mcp.CallToolRequest); ok && call.Params != nil && json.Unmarshal(call.Params.Arguments, &arguments) == nil {
			call.Params.Arguments = lo.Must(json.Marshal(lo.OmitBy(arguments, func(_ string, value json.RawMessage) bool { return string(value) == "null" })))
		}
		return next(ctx, method, request)
	}
}
