package client

import "context"

// ValueList is the first datasets of a list, and how many it has in all.
type ValueList struct {
	Datasets   []ValuedDataset `json:"datasets"`
	TotalCount int             `json:"totalCount"`
}

// DatasetsByValue returns up to limit datasets of the last valuation.
func (c *Client) DatasetsByValue(ctx context.Context, filter ValueFilter, order ValueOrder, ascending bool, limit int) (ValueList, error) {
	list := ValueList{Datasets: []ValuedDataset{}}
	for after := ""; ; {
		response, err := datasetsByValue(ctx, c.transport, filter, order, ascending, min(limit-len(list.Datasets), pageSize), after)
		if err != nil {
			return ValueList{}, err
		}
		page := response.DatasetsByValue
		list.Datasets, list.TotalCount = append(list.Datasets, page.Nodes...), page.TotalCount
		if !page.PageInfo.HasNextPage || len(list.Datasets) >= limit {
			return list, nil
		}
		after = page.PageInfo.EndCursor
	}
}

// RefreshValues has all datasets valued, and waits until they are.
func (c *Client) RefreshValues(ctx context.Context) error {
	_, err := refreshValues(ctx, c.transport)
	return err
}

// DecideRetention accepts, changes or rejects a dataset's advice. A rejection takes no days.
func (c *Client) DecideRetention(ctx context.Context, dataset Dataset, choice RetentionChoice, days *int, note string) (ValuedDataset, error) {
	response, err := decideRetention(ctx, c.transport, dataset.Id, choice, days, note)
	if err != nil {
		return ValuedDataset{}, err
	}
	return response.DecideRetention.Dataset, nil
}
