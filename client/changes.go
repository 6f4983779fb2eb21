package client

import (
	"context"
	"iter"
	"slices"
	"time"
)

// followEvery is how often a feed that has nothing new is asked again.
const followEvery = time.Second

// ChangePage is a stretch of the change feed.
type ChangePage struct {
	Events []ChangeEvent `json:"events"` // The oldest first. Never nil.
	// ResumeCursor gives what follows this page. Keep it even if there are no events, as an older one can expire.
	ResumeCursor string `json:"resumeCursor"`
	More         bool   `json:"more"` // Whether the limit left events out.
}

// Changes returns up to limit events that follow a cursor or, if that is empty, the start of the feed. A limit is at
// most 1,000. A cursor whose events are past their retention is an error with [CodeConflict].
func (c *Client) Changes(ctx context.Context, filter ChangeEventFilter, limit int, after string) (ChangePage, error) {
	return c.changes(ctx, filter, ChangeEventOrderOldestFirst, limit, after)
}

// LatestChanges returns the last limit events. With a limit of 0, it only gives the cursor of the present.
func (c *Client) LatestChanges(ctx context.Context, filter ChangeEventFilter, limit int) (ChangePage, error) {
	page, err := c.changes(ctx, filter, ChangeEventOrderNewestFirst, limit, "")
	slices.Reverse(page.Events)
	return page, err
}

func (c *Client) changes(ctx context.Context, filter ChangeEventFilter, order ChangeEventOrder, limit int, after string) (ChangePage, error) {
	response, err := changeEvents(ctx, c.transport, filter, order, limit, after)
	if err != nil {
		return ChangePage{}, err
	}
	page := response.Changes
	return ChangePage{Events: page.Nodes, ResumeCursor: page.ResumeCursor, More: page.PageInfo.HasNextPage}, nil
}

// FollowChanges yields the feed after a cursor as it grows, a page whenever the cursor moves, until ctx ends. It asks
// with ordinary requests, so it works through any proxy.
//
// After an error that may pass, such as a server's restart, it goes on from the same place if the loop does. Any other
// error is the last thing that it yields, and so is that of ctx.
func (c *Client) FollowChanges(ctx context.Context, filter ChangeEventFilter, after string) iter.Seq2[ChangePage, error] {
	return func(yield func(ChangePage, error) bool) {
		for cursor := after; ; {
			page, err := c.Changes(ctx, filter, pageSize, cursor)
			if err != nil {
				if passing, _ := judge(err); !yield(page, err) || !passing || ctx.Err() != nil {
					return
				}
			} else if page.ResumeCursor != cursor {
				if cursor = page.ResumeCursor; !yield(page, nil) {
					return
				}
			}
			if !page.More {
				select {
				case <-ctx.Done(): // The next request says so.
				case <-time.After(followEvery):
				}
			}
		}
	}
}
