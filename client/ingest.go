package client

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"
)

// MaxRequestBytes is the size of the largest request that a server takes.
const MaxRequestBytes = 16 << 20

// SubmitSQL records a script as the whole current definition of a task.
func (c *Client) SubmitSQL(ctx context.Context, script SubmitSQLInput) (Submission, error) {
	// JSON would carry the text on with its bad bytes replaced.
	number := 0
	for line := range strings.Lines(script.SQL) {
		if number++; !utf8.ValidString(line) {
			return Submission{}, invalid("line %d is not valid UTF-8; save the script as UTF-8", number)
		}
	}
	response, err := submitSql(ctx, c.transport, script)
	if err != nil {
		return Submission{}, err
	}
	return response.SubmitSQL, nil
}

// RetireTask closes the edges of the task with this id. Submitting it again revives it.
func (c *Client) RetireTask(ctx context.Context, id string) error {
	_, err := retireTask(ctx, c.transport, id)
	return err
}

// EventFailure is an event that the server did not store.
type EventFailure struct {
	Index  int    `json:"index"` // In the batch, from 0.
	Reason string `json:"reason"`
}

// SendEvents sends OpenLineage events as one batch, of at most [MaxRequestBytes]. Without an error, all are stored
// but those that it returns. Sending an event again does no harm.
func (c *Client) SendEvents(ctx context.Context, events []json.RawMessage) ([]EventFailure, error) {
	body := []byte{'['}
	for i, event := range events {
		if !json.Valid(event) {
			return nil, invalid("event %d is not valid JSON", i)
		}
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, event...)
	}
	body = append(body, ']')
	var data []byte
	err := c.transport.Retry.do(ctx, always, func() (err error) {
		data, err = c.transport.post(ctx, "api/v1/lineage/batch", body)
		return err
	})
	if data == nil {
		return nil, err
	}
	var answer struct {
		Status   string         `json:"status"`
		Failures []EventFailure `json:"failed_events"`
	}
	if json.Unmarshal(data, &answer) != nil || answer.Status == "" {
		return nil, c.transport.stranger()
	}
	for _, failure := range answer.Failures {
		if failure.Index < 0 || failure.Index >= len(events) {
			return nil, fmt.Errorf("the server refused event %d of a batch of %d", failure.Index, len(events))
		}
	}
	return answer.Failures, nil
}
