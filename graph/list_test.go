package graph

import (
	"context"
	"errors"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/vektah/gqlparser/v2/ast"
)

func responding(t *testing.T) context.Context {
	t.Helper()
	return graphql.WithResponseContext(t.Context(), graphql.DefaultErrorPresenter, func(context.Context, any) error { return errors.New("panicked") })
}

func written(items graphql.Array) string {
	var text strings.Builder
	items.MarshalGQL(&text)
	return text.String()
}

func TestSlowItemsRunSideBySideAndKeepTheirOrder(t *testing.T) {
	var meeting sync.WaitGroup
	meeting.Add(2)
	items := marshalList(responding(t), 4, func(_ context.Context, i int) graphql.Marshaler {
		switch i {
		case 0:
			time.Sleep(2 * slowItem)
		case 1, 2: // Neither ends before the other has begun.
			meeting.Done()
			meeting.Wait()
		}
		return graphql.MarshalInt(i)
	})
	assert.Equal(t, "[0,1,2,3]", written(items))
}

func TestAPanicCostsOnlyItsItem(t *testing.T) {
	ctx := responding(t)
	items := marshalList(ctx, 3, func(_ context.Context, i int) graphql.Marshaler { return graphql.MarshalInt(2 / (i - 1)) })
	assert.Equal(t, "[-2,null,2]", written(items))
	require.Len(t, graphql.GetErrors(ctx), 1)
	assert.Equal(t, ast.Path{ast.PathIndex(1)}, graphql.GetErrors(ctx)[0].Path)
}

func TestAListThatIsCutOffSaysSo(t *testing.T) {
	ctx, stop := context.WithCancel(responding(t))
	defer stop()
	items := marshalList(ctx, 3, func(_ context.Context, i int) graphql.Marshaler {
		stop()
		return graphql.MarshalInt(i)
	})
	assert.Equal(t, "[0,null,null]", written(items))
	assert.Len(t, graphql.GetErrors(ctx), 1)
}
