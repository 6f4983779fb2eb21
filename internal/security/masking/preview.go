package masking

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/deadline"
)

// Limits on a preview.
const (
	maxPreviewRows  = 1000
	maxPreviewBytes = 4 << 20
	maxCellBytes    = 1000
	cellOverhead    = 16 // So that a preview of many empty cells ends too.
	previewTime     = 15 * time.Second
)

// Preview is the first rows of a dataset.
type Preview struct {
	Columns   []Column
	Rows      [][]*string
	Truncated bool
}

var errFull = errors.New("the preview is full")

// Preview returns rows that are masked for the caller, once the audit log has a record of that.
func (s *Service) Preview(ctx context.Context, request Request) (*Preview, error) {
	wanted := int(request.Limit)
	switch {
	case wanted < 1:
		return nil, catalog.Invalid("rows is %d, and must be at least 1", wanted)
	case wanted > maxPreviewRows:
		return nil, catalog.LimitExceeded("rows is %d, more than the limit of %d; an export has no limit", wanted, maxPreviewRows)
	}
	request.Limit++ // To learn whether there are more.
	ctx, cancel := context.WithTimeoutCause(ctx, previewTime, unavailable(nil, "the source gave no preview within the limit of %s", previewTime))
	defer cancel()

	preview, size := &Preview{}, 0
	err := s.read(ctx, request, func(st *stream) error {
		preview.Columns = st.Columns
		err := st.each(ctx, func(cells [][]byte) error {
			if preview.Truncated = len(preview.Rows) == wanted || size >= maxPreviewBytes; preview.Truncated {
				return errFull
			}
			row := make([]*string, len(cells))
			for i, cell := range cells {
				row[i], size = shorten(cell), size+cellOverhead+min(len(cell), maxCellBytes)
			}
			preview.Rows = append(preview.Rows, row)
			return nil
		})
		if err != nil && !errors.Is(err, errFull) {
			return err
		}
		event := st.event(audit.Preview, "preview").With("rows", strconv.Itoa(len(preview.Rows)))
		if request.Pick != nil {
			event = event.With("failingRule", request.Pick.Rule)
		}
		return s.with.Audit.Record(ctx, auth.PrincipalOf(ctx).Tenant, event)
	})
	if err != nil {
		return nil, deadline.Cause(ctx, err)
	}
	return preview, nil
}

func shorten(cell []byte) *string {
	switch {
	case cell == nil:
		return nil
	case len(cell) > maxCellBytes:
		return new(strings.ToValidUTF8(string(cell[:maxCellBytes]), "") + "…")
	default:
		return new(string(cell))
	}
}
