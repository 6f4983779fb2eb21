package client

import "context"

// PreviewChange tells what migrations and edited scripts would break, and stores nothing. A zero UsageDays or Limit is
// the server's default.
func (c *Client) PreviewChange(ctx context.Context, input PreviewChangeInput) (ChangePreview, error) {
	response, err := previewChange(ctx, c.transport, input)
	if err != nil {
		return ChangePreview{}, err
	}
	return response.PreviewChange, nil
}
