// Package deadline explains work that a time limit cut off.
package deadline

import (
	"context"
	"errors"
	"time"
)

// Cause says which limit ran out, where a driver would say only that it was interrupted. Other errors stay as they are.
func Cause(ctx context.Context, err error) error {
	if err == nil {
		return nil
	}
	if end, limited := ctx.Deadline(); limited && !time.Now().Before(end) {
		<-ctx.Done() // A socket or the source may notice before ctx's own timer has fired.
	}
	if ctx.Err() != nil && !errors.Is(err, context.Cause(ctx)) {
		return context.Cause(ctx)
	}
	return err
}
