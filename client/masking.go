package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// ErrIncomplete is in the chain of an export's error if some of the export was written.
var ErrIncomplete = errors.New("the export broke off and is incomplete")

// Preview returns a dataset's first rows, masked for the caller. Without columns, it has all.
func (c *Client) Preview(ctx context.Context, of Dataset, rows int, columns ...string) (Preview, error) {
	answer, err := preview(ctx, c.transport, of.ID, columns, rows)
	if err != nil {
		return Preview{}, err
	}
	return answer.Preview, nil
}

// ExportOptions narrow an export. The zero value is all columns and rows, and the latest hashing key.
type ExportOptions struct {
	Columns        []string
	Limit          int64
	HashKeyVersion int
}

// Export streams a dataset's rows to w as CSV, masked for the caller. It returns their number, or -1 if a proxy dropped that.
func (c *Client) Export(ctx context.Context, of Dataset, options ExportOptions, w io.Writer) (int64, error) {
	query := url.Values{"column": options.Columns}
	for name, value := range map[string]int64{"limit": options.Limit, "hashKeyVersion": int64(options.HashKeyVersion)} {
		if value != 0 {
			query.Set(name, strconv.FormatInt(value, 10))
		}
	}
	address := c.transport.base.JoinPath("api/v1/datasets", url.PathEscape(of.ID), "export")
	address.RawQuery = query.Encode()
	var response *http.Response
	err := c.transport.Retry.do(ctx, always, func() (err error) {
		response, err = c.transport.open(ctx, http.MethodGet, address, nil) //nolint:bodyclose // It is closed below.
		return err
	})
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if !strings.HasPrefix(response.Header.Get("Content-Type"), "text/csv") {
		return 0, c.transport.stranger()
	}
	if _, err := io.Copy(w, response.Body); err != nil {
		return 0, fmt.Errorf("%w: %w", ErrIncomplete, err)
	}
	if rows, err := strconv.ParseInt(response.Trailer.Get("Headwater-Rows"), 10, 64); err == nil {
		return rows, nil
	}
	return -1, nil
}

// MaskedOutputs lists the masked views and copies, by name.
func (c *Client) MaskedOutputs() List[MaskedOutput] {
	return List[MaskedOutput]{func(ctx context.Context, w window) (batch[MaskedOutput], error) {
		response, err := maskedOutputs(ctx, c.transport, w.first, w.after, w.count)
		page := response.MaskedOutputs
		return batch[MaskedOutput]{page.Nodes, page.PageInfo, page.TotalCount}, err
	}}
}

// CreateMaskedView makes a masked view of a dataset, or brings it up to date.
func (c *Client) CreateMaskedView(ctx context.Context, of Dataset, name string) (MaskedOutput, error) {
	answer, err := createMaskedView(ctx, c.transport, of.ID, name)
	if err != nil {
		return MaskedOutput{}, err
	}
	return answer.CreateMaskedView.Output, nil
}

// CopyOptions say where a masked copy goes. The zero value is the dataset's own source, and the latest hashing key.
type CopyOptions struct {
	Source         string
	HashKeyVersion int
}

// CreateMaskedCopy queues a masked copy of a dataset, and waits until it is ready or has failed. It goes on if ctx ends.
func (c *Client) CreateMaskedCopy(ctx context.Context, of Dataset, name string, options CopyOptions) (MaskedOutput, error) {
	answer, err := createMaskedCopy(ctx, c.transport, of.ID, name, options.Source, options.HashKeyVersion)
	if err != nil {
		return MaskedOutput{}, err
	}
	output := answer.CreateMaskedCopy.Output
	for ticks := time.Tick(250 * time.Millisecond); output.State == MaskedOutputStateQueued || output.State == MaskedOutputStateRunning; {
		select {
		case <-ctx.Done():
			return output, ctx.Err()
		case <-ticks:
		}
		latest, err := maskedOutput(ctx, c.transport, output.ID)
		if err != nil {
			return output, err
		}
		if latest.MaskedOutput.ID == "" {
			return output, notFound("the copy %q was removed", output.Name)
		}
		output = latest.MaskedOutput
	}
	return output, nil
}

// Decrypt returns what is behind up to 1,000 values that were encrypted from one column. The reason is audited.
func (c *Client) Decrypt(ctx context.Context, of Dataset, column, reason string, values []string) ([]string, error) {
	answer, err := decryptValues(ctx, c.transport, of.ID, column, values, reason)
	if err != nil {
		return nil, err
	}
	return answer.DecryptValues.Values, nil
}
