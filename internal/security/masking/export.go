package masking

import (
	"context"
	"io"
	"strconv"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/deadline"
	"github.com/headwater-catalog/headwater/internal/sheet"
)

// chunkBytes is how much of an export is written at once. An error within the first chunk leaves nothing written.
const chunkBytes = 256 << 10

// Export streams rows that are masked for the caller as CSV, once the audit log has a record of that. It writes whole
// rows to what open returns for the dataset's name, and counts them.
func (s *Service) Export(ctx context.Context, request Request, open func(name string) io.Writer) (rows int64, err error) {
	if request.Limit < 0 || request.HashKey < 0 {
		return 0, catalog.Invalid("neither the limit nor the version of the hashing key can be negative")
	}
	err = s.read(ctx, request, func(st *stream) error {
		event := st.event(audit.Download, "export")
		if request.Limit > 0 {
			event = event.With("limit", strconv.FormatInt(request.Limit, 10))
		}
		if err := s.with.Audit.Record(ctx, auth.PrincipalOf(ctx).Tenant, event); err != nil {
			return err
		}
		out := open(st.plan.dataset.Name)
		names := lo.Map(st.Columns, func(c Column, _ int) []byte { return []byte(c.Name) })
		numbers := lo.Map(st.Columns, func(c Column, _ int) bool { return c.Mask.Result(c.Kind).IsNumber() })
		chunk := appendRow(make([]byte, 0, chunkBytes+chunkBytes/8), names, make([]bool, len(names)))
		flush := func() error {
			_, err := out.Write(chunk)
			chunk = chunk[:0]
			return err
		}
		err := st.each(ctx, func(cells [][]byte) error {
			rows++
			if chunk = appendRow(chunk, cells, numbers); len(chunk) < chunkBytes {
				return nil
			}
			return flush()
		})
		if err != nil {
			return err
		}
		return flush()
	})
	return rows, deadline.Cause(ctx, err)
}

// appendRow writes CSV as PostgreSQL reads it: null is nothing, and empty text is "". Package encoding/csv cannot tell
// those apart.
func appendRow(dst []byte, cells [][]byte, numbers []bool) []byte {
	for i, cell := range cells {
		switch {
		case cell == nil:
		case numbers[i] && string(cell) != "-Infinity": // Which a spreadsheet takes for a name in a formula.
			dst = append(dst, cell...)
		default:
			dst = sheet.AppendText(dst, cell)
		}
		dst = append(dst, ',')
	}
	dst[len(dst)-1] = '\n'
	return dst
}
