package pgmasking

import (
	"context"
	"encoding/json"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
	"github.com/headwater-catalog/headwater/internal/postgres"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

// rulingReason tells the rulings that masking made from those of stewards. It is stored.
const rulingReason = "Headwater masked this column"

// Output implements masking.OutputStore.
func (s *Store) Output(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID) (*masking.Output, error) {
	return firstOutput(s.queries.MaskedOutputShow(ctx, tenant, catalog.EntityID(id)))
}

// OutputPage implements masking.OutputStore.
func (s *Store) OutputPage(
	ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID, after masking.OutputPosition, limit int,
) ([]masking.Output, error) {
	return toOutputs(s.queries.MaskedOutputsPage(ctx, dbsqlc.MaskedOutputsPageParams{
		Tenant: tenant, Input: input, AfterName: after.Name, AfterID: catalog.EntityID(after.ID), MaxRows: int64(limit),
	}))
}

// OutputCount implements masking.OutputStore.
func (s *Store) OutputCount(ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID) (int, error) {
	count, err := s.queries.MaskedOutputsCount(ctx, tenant, input)
	return int(count), postgres.Error(err)
}

// RequestOutput implements masking.OutputStore.
func (s *Store) RequestOutput(ctx context.Context, o masking.Output, lease time.Duration) (*masking.Output, error) {
	var rows []dbsqlc.MaskedOutput
	err := s.db.WriteUnlocked(ctx, o.Tenant, func(q *dbsqlc.Queries) (err error) {
		rows, err = q.MaskedOutputRequest(ctx, dbsqlc.MaskedOutputRequestParams{
			Tenant: o.Tenant, ID: catalog.EntityID(o.ID), Kind: string(o.Kind), InputID: o.Input, SourceID: o.Source, Name: o.Name,
			PinnedKey: int32(o.PinnedKey), Author: o.Author, State: string(o.State), LeaseSeconds: lease.Seconds(),
		})
		if err == nil && len(rows) == 0 {
			return catalog.Conflict("%q is being made just now, or is the name of another masked view or copy", o.Name)
		}
		return err
	})
	return firstOutput(rows, err)
}

// ClaimOutput implements masking.OutputStore.
func (s *Store) ClaimOutput(ctx context.Context, lease time.Duration) (*masking.Output, error) {
	return firstOutput(s.queries.MaskedOutputClaim(ctx, lease.Seconds()))
}

// RenewOutput implements masking.OutputStore.
func (s *Store) RenewOutput(ctx context.Context, o masking.Output, lease time.Duration) error {
	return postgres.Error(held(s.queries.MaskedOutputRenew(ctx, lease.Seconds(), o.Tenant, catalog.EntityID(o.ID), int32(o.Attempt))))
}

// SaveOutput implements masking.OutputStore.
func (s *Store) SaveOutput(ctx context.Context, o masking.Output, masked []inherit.Slot) error {
	row := dbsqlc.MaskedOutputSaveParams{Tenant: o.Tenant, ID: catalog.EntityID(o.ID), Attempt: int32(o.Attempt), State: string(o.State), Failure: o.Failure}
	if o.Made != nil {
		row.Made = lo.Must(json.Marshal(o.Made))
	}
	return s.db.Write(ctx, o.Tenant, func(q *dbsqlc.Queries) error {
		if err := held(q.MaskedOutputSave(ctx, row)); err != nil {
			return err
		}
		return rule(ctx, q, o, masked)
	})
}

// DeleteOutput implements masking.OutputStore.
func (s *Store) DeleteOutput(ctx context.Context, o masking.Output) error {
	return s.db.Write(ctx, o.Tenant, func(q *dbsqlc.Queries) error {
		if err := held(q.MaskedOutputDelete(ctx, o.Tenant, catalog.EntityID(o.ID), int32(o.Attempt))); err != nil {
			return err
		}
		return rule(ctx, q, o, nil)
	})
}

// Forget is DeleteOutput in q's transaction, for whatever was made as a dataset that is gone.
func Forget(ctx context.Context, q *dbsqlc.Queries, tenant catalog.Tenant, dataset catalog.DatasetID) error {
	outputs, err := toOutputs(q.MaskedOutputsForget(ctx, tenant, dataset))
	for _, o := range outputs {
		if err := rule(ctx, q, o, nil); err != nil {
			return err
		}
	}
	return err
}

// rule replaces the rulings that masking made on an output, and has the labeller follow them.
func rule(ctx context.Context, q *dbsqlc.Queries, o masking.Output, masked []inherit.Slot) error {
	if o.Made == nil || o.Made.Dataset.IsZero() {
		return nil
	}
	add := dbsqlc.MaskingRulingsAddParams{Tenant: o.Tenant, NameID: catalog.NameID(o.Made.Dataset), Reason: rulingReason, Author: o.Author}
	for _, slot := range masked {
		add.ColumnKeys, add.Classifications = append(add.ColumnKeys, slot.Column), append(add.Classifications, slot.Classification)
	}
	if err := q.MaskingRulingsDelete(ctx, o.Tenant, add.NameID, rulingReason); err != nil {
		return err
	}
	if err := q.MaskingRulingsAdd(ctx, add); err != nil {
		return err
	}
	return q.LabellerMark(ctx, o.Tenant, nil, []catalog.NameID{add.NameID})
}

func held(rows int64, err error) error {
	if err == nil && rows == 0 {
		return catalog.Conflict("another request has taken over this masked view or copy")
	}
	return err
}

func firstOutput(rows []dbsqlc.MaskedOutput, err error) (*masking.Output, error) {
	outputs, err := toOutputs(rows, err)
	if len(outputs) == 0 {
		return nil, err
	}
	return &outputs[0], nil
}

func toOutputs(rows []dbsqlc.MaskedOutput, err error) ([]masking.Output, error) {
	if err != nil {
		return nil, postgres.Error(err)
	}
	return lo.MapErr(rows, func(row dbsqlc.MaskedOutput, _ int) (o masking.Output, err error) {
		o = masking.Output{
			Tenant: row.Tenant, ID: catalog.MaskedOutputID(row.ID), Kind: masking.OutputKind(row.Kind), Input: row.InputID, Source: row.SourceID,
			Name: row.Name, PinnedKey: int(row.PinnedKey), Author: row.Author, State: masking.State(row.State), Failure: row.Failure,
			Attempt: int(row.Attempt),
		}
		if row.Made != nil {
			err = json.Unmarshal(row.Made, &o.Made)
		}
		return o, err
	})
}
