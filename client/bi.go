package client

import (
	"context"
	"slices"

	"github.com/headwater-catalog/headwater/collectors"
)

// adviceBatch keeps the answer for wide tables well within the server's limit.
const adviceBatch = 200

// Advice returns what the readers of each dataset should know, in order. It makes the client a [collectors.Advisor].
func (c *Client) Advice(ctx context.Context, datasets []collectors.Ref) (all []collectors.Advice, err error) {
	for chunk := range slices.Chunk(datasets, adviceBatch) {
		tables := make([]TableInput, len(chunk))
		for i, ref := range chunk {
			tables[i] = TableInput{Connection: ref.Source, Name: ref.Name}
		}
		response, err := advice(ctx, c.transport, tables)
		if err != nil {
			return nil, err
		}
		for _, dataset := range response.LookUpTables {
			one := collectors.Advice{Description: dataset.Description}
			for _, column := range dataset.Columns {
				if column.Description != "" {
					one.Columns = append(one.Columns, collectors.Column{Name: column.Name, Description: column.Description})
				}
			}
			for _, warning := range dataset.Warnings {
				one.Warnings = append(one.Warnings, collectors.Warning{Kind: string(warning.Kind), Message: warning.Message})
			}
			all = append(all, one)
		}
	}
	return all, nil
}
