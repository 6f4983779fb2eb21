package postgres

import (
	"context"
	"slices"

	"github.com/samber/lo"
)

// PipelineLength bounds memory: the driver encodes all of a pipeline before it sends any.
const PipelineLength = 1000

// ExecEach runs a batch query once for each set of parameters, in pipelines, and returns the first error.
func ExecEach[Params any, Results interface{ Exec(func(int, error)) }](
	ctx context.Context, query func(context.Context, []Params) Results, all []Params,
) (first error) {
	for chunk := range slices.Chunk(all, PipelineLength) {
		query(ctx, chunk).Exec(func(_ int, err error) { first = lo.CoalesceOrEmpty(first, err) })
		if first != nil {
			break
		}
	}
	return first
}
