package ingest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/ingest"
	"github.com/headwater-catalog/headwater/internal/openlineage"
	"github.com/headwater-catalog/headwater/internal/postgres/pgingest"
)

func TestEventsAreNotAnalysedOnceTimeHasRunOut(t *testing.T) {
	r := newRecord(t)
	_, err := r.RecordEvents(t.Context(), tenant, []openlineage.Event{run{Job: "fill", Outputs: []string{"a columns=x,y"}}.event(t)})
	require.NoError(t, err)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	store := &lateStore{Store: pgingest.New(r.db), cancel: cancel}
	copying := run{Job: "copy", SQL: "INSERT INTO b SELECT * FROM a", Inputs: []string{"a"}, Outputs: []string{"b"}}
	_, err = ingest.New(store, ingest.Options{}).RecordEvents(ctx, tenant, []openlineage.Event{copying.event(t)})
	require.ErrorIs(t, err, context.Canceled)
	assert.False(t, store.analysed)
}

// lateStore ends the request between reading schemas and analysing with them, where no query would notice.
type lateStore struct {
	ingest.Store
	ingest.Tx

	cancel   context.CancelFunc
	analysed bool
}

func (s *lateStore) Write(ctx context.Context, tenant catalog.Tenant, alone bool, fn func(ingest.Tx) error) error {
	return s.Store.Write(ctx, tenant, alone, func(tx ingest.Tx) error {
		s.Tx = tx
		return fn(s)
	})
}

func (s *lateStore) Schemas(ctx context.Context, ids []catalog.Digest) (map[catalog.Digest][]catalog.Column, error) {
	defer s.cancel()
	return s.Tx.Schemas(ctx, ids)
}

func (s *lateStore) SaveRuns(ctx context.Context, runs []ingest.Run) error {
	s.analysed = true
	return s.Tx.SaveRuns(ctx, runs)
}
