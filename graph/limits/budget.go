package limits

import (
	"context"
	"reflect"
	"strings"
	"sync/atomic"

	"github.com/99designs/gqlgen/graphql"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// MaxAnswerBytes bounds an answer, in which each field counts as its key, its text as JSON, and fieldBytes more.
const MaxAnswerBytes = 64 << 20

// fieldBytes stands for the memory that a field takes until the answer is written.
const fieldBytes = 64

const typename = "__typename"

// Budget returns the middleware of one operation's fields. It calls stop once their answer has passed its limit, or is sure to.
func Budget(operation *graphql.OperationContext, stop context.CancelCauseFunc) graphql.FieldMiddleware {
	var spent, fees atomic.Int64
	hasTypenames := strings.Contains(operation.RawQuery, typename)
	return func(ctx context.Context, next graphql.Resolver) (any, error) {
		at := graphql.GetFieldContext(ctx)
		field := at.Field
		value, err := next(ctx)
		size := fieldBytes + len(field.Alias) + textBytes(value)
		if hasTypenames && len(field.Selections) > 0 {
			size += objects(value) * typenameBytes(operation, field)
		}
		var ahead outlook
		if isColumns(at) && objects(value) > usualColumns && !isForeseen(at) {
			ahead = foresee(operation, field, objects(value))
		}
		switch {
		case float64(spent.Add(int64(size)))+ahead.bytes > MaxAnswerBytes:
			err = catalog.LimitExceeded("the answer is larger than the limit of %d MB: ask for smaller pages or fewer fields", MaxAnswerBytes>>20)
			stop(err)
		case ahead.fees > 0 && fees.Add(int64(min(ahead.fees, MaxCost+1))) > MaxCost:
			err = catalog.LimitExceeded("with %d columns in one table, the query costs more than the limit of %d: ask for some of them by name", objects(value), MaxCost)
			stop(err)
		}
		return value, err
	}
}

// typenameBytes returns what __typename adds to each object of a field. No middleware runs for it.
func typenameBytes(operation *graphql.OperationContext, field graphql.CollectedField) (size int) {
	for _, below := range graphql.CollectFields(operation, field.Selections, nil) {
		if below.Name == typename {
			size += fieldBytes + len(below.Alias)
		}
	}
	return size
}

func objects(value any) int {
	if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
		return list.Len()
	}
	return 1
}

func textBytes(value any) (size int) {
	switch value := value.(type) {
	case string:
		return escapedBytes(value)
	case *string:
		if value != nil {
			return escapedBytes(*value)
		}
	case []string:
		for _, text := range value {
			size += escapedBytes(text) + len(`"",`)
		}
	}
	return size
}

func escapedBytes(text string) int {
	size := len(text)
	for i := range len(text) {
		switch char := text[i]; {
		case char == '"', char == '\\', char == '\n', char == '\r', char == '\t':
			size++
		case char < ' ':
			size += len(`\u0000`) - 1
		}
	}
	return size
}
