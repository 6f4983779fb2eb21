package client

import "context"

// Search lists the datasets that match, best first. An empty query browses.
func (c *Client) Search(query string, filter SearchFilter) List[SearchHit] {
	return List[SearchHit]{func(ctx context.Context, w window) (batch[SearchHit], error) {
		response, err := search(ctx, c.transport, query, filter, w.first, w.after, w.count)
		page := response.Search
		return batch[SearchHit]{page.Edges, page.PageInfo, page.TotalCount}, err
	}}
}
