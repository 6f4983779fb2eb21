package server

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/openlineage"
)

// MaxBatchEvents is more events than fit into a request, unless they are too small to be real.
const MaxBatchEvents = 100_000

// batchResult is the answer to a batch of which some events were not stored, in OpenLineage's form.
type batchResult struct {
	Status  string `json:"status"`
	Summary struct {
		Received     int `json:"received"`
		Successful   int `json:"successful"`
		Failed       int `json:"failed"`
		Retriable    int `json:"retriable"`
		NonRetriable int `json:"non_retriable"`
	} `json:"summary"`
	FailedEvents []failedEvent `json:"failed_events"`
}

type failedEvent struct {
	Index     int          `json:"index"`
	Reason    string       `json:"reason"`
	Retriable bool         `json:"retriable"`
	Code      catalog.Code `json:"code"`
}

// ingesting gives post a request's body in its turn, and has it leave its record. A request that gets no turn leaves
// none, as writing that would add to the load.
func (s *server) ingesting(post func(http.ResponseWriter, *http.Request, []byte) error) apiHandler {
	return func(w http.ResponseWriter, r *http.Request) error {
		body, upload, unreadable := s.readBody(w, r)
		defer upload.leave()
		if errors.Is(unreadable, errOverloaded) {
			return unreadable
		}
		turn, err := s.lanes.ordinary.enter(r.Context(), 1)
		if err != nil {
			return err
		}
		defer turn.leave()
		event := audit.Event{Kind: audit.Mutation, Action: r.Pattern}
		return s.Services.Trail.Attempt(r.Context(), auth.PrincipalOf(r.Context()).Tenant, event, func(ctx context.Context) error {
			if unreadable != nil {
				return unreadable
			}
			return post(w, r.WithContext(ctx), body)
		})
	}
}

func (s *server) postEvent(w http.ResponseWriter, r *http.Request, body []byte) error {
	failures, err := s.record(r.Context(), []json.RawMessage{body})
	if err != nil {
		return err
	}
	return failures[0]
}

func (s *server) postEvents(w http.ResponseWriter, r *http.Request, body []byte) error {
	batch, err := splitBatch(body)
	if err != nil {
		return err
	}
	failures, err := s.record(r.Context(), batch)
	if err != nil {
		return err
	}

	result := batchResult{Status: "partial_success"}
	var presented gqlerror.List
	for i, failure := range failures {
		if failure == nil {
			continue
		}
		retriable := isServerFault(failure)
		if retriable {
			result.Summary.Retriable++
		}
		result.FailedEvents = append(result.FailedEvents, failedEvent{i, message(failure), retriable, catalog.CodeOf(failure)})
		presented = append(presented, present(failure))
	}
	if len(presented) == 0 {
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	s.report(r.Context(), presented)
	summary := &result.Summary
	summary.Received, summary.Failed = len(batch), len(presented)
	summary.Successful, summary.NonRetriable = summary.Received-summary.Failed, summary.Failed-summary.Retriable
	writeJSON(w, http.StatusOK, result)
	return nil
}

func splitBatch(body []byte) ([]json.RawMessage, error) {
	const what = "the batch"
	decoder := json.NewDecoder(bytes.NewReader(body))
	if start, _ := decoder.Token(); start != json.Delim('[') {
		return nil, catalog.Invalid("%s must be a JSON array of events", what)
	}
	var batch []json.RawMessage
	for decoder.More() {
		if len(batch) == MaxBatchEvents {
			return nil, catalog.LimitExceeded("%s has more than the limit of %d events", what, MaxBatchEvents)
		}
		batch = append(batch, nil)
		if err := decoder.Decode(&batch[len(batch)-1]); err != nil {
			return nil, malformedJSON(what, err)
		}
	}
	if _, err := decoder.Token(); err != nil {
		return nil, malformedJSON(what, err)
	}
	return batch, checkEnd(what, decoder)
}

// record stores the events that can be read, and returns by index why the others were not stored. If the record is
// down it fails as a whole, so that the client sends all of them again, which does no harm.
func (s *server) record(ctx context.Context, batch []json.RawMessage) ([]error, error) {
	failures := make([]error, len(batch))
	var events []openlineage.Event
	var indexes []int
	for i, raw := range batch {
		var event openlineage.Event
		if event, failures[i] = openlineage.Decode(raw); failures[i] == nil {
			events, indexes = append(events, event), append(indexes, i)
		}
	}
	refused, err := s.Services.Ingest.RecordEvents(ctx, auth.PrincipalOf(ctx).Tenant, events)
	if err != nil {
		return nil, err
	}
	for i, failure := range refused {
		if failure != nil && (catalog.CodeOf(failure) == catalog.CodeUnavailable || ctx.Err() != nil) {
			return nil, failure
		}
		failures[indexes[i]] = failure
	}
	return failures, nil
}
