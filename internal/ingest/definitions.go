package ingest

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest/ledger"
	"github.com/headwater-catalog/headwater/internal/ingest/script"
	"github.com/headwater-catalog/headwater/internal/ingest/timeline"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/report"
)

// body is what a definition consists of: one of its fields. Its JSON form is stored.
type body struct {
	Script     *script.Text          `json:"script,omitempty"`
	Job        *openlineage.Activity `json:"job,omitempty"`
	Manual     *manualEdge           `json:"manual,omitempty"`
	Derivation *derivation           `json:"derivation,omitempty"`
	Report     *script.ReportText    `json:"report,omitempty"`
}

func decodeBody(stored []byte) (b body, err error) {
	if err := json.Unmarshal(stored, &b); err != nil {
		return b, fmt.Errorf("decode a stored definition: %w", err)
	}
	return b, nil
}

// newDefinition returns the version of a task that b gives from at on. Its id follows from those three alone.
func newDefinition(task catalog.TaskID, at time.Time, b body) (ledger.Definition, error) {
	encoded, err := json.Marshal(b)
	if err != nil {
		return ledger.Definition{}, fmt.Errorf("encode a definition: %w", err)
	}
	content := catalog.NewDigest(string(encoded))
	id := catalog.NewDigest(string(task[:]), at.Format(time.RFC3339Nano), string(content[:]))
	return ledger.Definition{Definition: timeline.Definition{ID: id, At: at, Whole: true}, Task: task, Content: content, Body: encoded}, nil
}

// redefine returns the definition that b gives a task from now on. If that is what the task already is, it returns the
// standing definition and false.
func (w *write) redefine(ctx context.Context, task catalog.TaskID, b body) (ledger.Definition, bool, error) {
	next, err := newDefinition(task, w.ledger.Now(task, w.now), b)
	if stored := w.ledger.Stored(task); err != nil || stored == nil || stored.RetiredAt != nil {
		return next, true, err
	}
	standing, err := w.tx.LatestDefinition(ctx, task)
	if err == nil && standing != nil && standing.Content == next.Content {
		return *standing, false, nil
	}
	return next, true, err
}

// declare returns a definition's lineage as a report.
func declare(d ledger.Definition, origin catalog.EdgeOrigin, steps []report.Step) ledger.Report {
	return ledger.Report{Task: d.Task, ID: d.ID, Group: d.ID, Origin: origin, OpenedAt: d.At, ReportedAt: d.At, Steps: steps}
}

// RetireTask closes the edges of a task that no longer runs, from at on, or now if at is zero.
// Its history is kept, and a later definition or run revives it.
func (s *Service) RetireTask(ctx context.Context, tenant catalog.Tenant, id catalog.TaskID, at time.Time) error {
	return s.transact(ctx, tenant, func(w *write) error {
		if err := w.ledger.OpenExisting(ctx, id); err != nil {
			return err
		}
		switch task := w.ledger.Stored(id); {
		case task == nil || task.Hidden:
			return catalog.NotFound("there is no task %s", id)
		case !at.IsZero():
			w.ledger.Retire(id, catalog.Instant(at))
		case task.RetiredAt == nil:
			w.ledger.Retire(id, w.ledger.Now(id, w.now))
		}
		return nil
	})
}
