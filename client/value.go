package client

import "context"

// DatasetsByValue lists the datasets of the last valuation.
func (c *Client) DatasetsByValue(filter ValueFilter, order ValueOrder, ascending bool) List[ValuedDataset] {
	return List[ValuedDataset]{func(ctx context.Context, w window) (batch[ValuedDataset], error) {
		response, err := datasetsByValue(ctx, c.transport, filter, order, ascending, w.first, w.after, w.count)
		page := response.DatasetsByValue
		return batch[ValuedDataset]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// RefreshValues has all datasets valued, and waits until they are.
func (c *Client) RefreshValues(ctx context.Context) error {
	_, err := refreshValues(ctx, c.transport)
	return err
}

// DecideRetention accepts, changes or rejects a dataset's advice. A rejection takes no days.
func (c *Client) DecideRetention(ctx context.Context, dataset Dataset, choice RetentionChoice, days *int, note string) (ValuedDataset, error) {
	response, err := decideRetention(ctx, c.transport, dataset.ID, choice, days, note)
	if err != nil {
		return ValuedDataset{}, err
	}
	return response.DecideRetention.Dataset, nil
}
