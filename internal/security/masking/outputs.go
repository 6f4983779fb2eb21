package masking

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance/inherit"
	"github.com/headwater-catalog/headwater/internal/security/masking/viewsql"
)

// maxPartBytes is the longest name that PostgreSQL does not cut short.
const maxPartBytes = 63

// OutputKind says what an output is.
type OutputKind string

// The kinds of output.
const (
	View OutputKind = "VIEW"
	Copy OutputKind = "COPY"
)

// State is how far an output is. The schema describes each.
type State string

// The states.
const (
	Queued  State = "QUEUED"
	Running State = "RUNNING"
	Ready   State = "READY"
	Manual  State = "MANUAL"
	Failed  State = "FAILED"
	// Quarantined is never stored: it is the stage of what was made.
	Quarantined State = "QUARANTINED"
)

// Output is a masked view or copy.
type Output struct {
	Tenant    catalog.Tenant
	ID        catalog.MaskedOutputID
	Kind      OutputKind
	Input     catalog.DatasetID
	Source    catalog.SourceID
	Name      string
	PinnedKey int // The version of the hashing key. Zero is whichever is the latest.
	Author    string

	State   State
	Failure string
	Attempt int
	Made    *Made // Nil until an attempt has succeeded.
}

// Made is an output as it is in its source. Its JSON form is stored.
type Made struct {
	Columns []Column          `json:"columns"`
	SQL     string            `json:"sql,omitempty"`
	Rows    int64             `json:"rows,omitempty"`
	HashKey int               `json:"hashKey,omitempty"`
	Dataset catalog.DatasetID `json:"dataset,omitzero"`
	At      time.Time         `json:"at"`
}

// OutputPosition is an output's place in a list.
type OutputPosition struct {
	Name string
	ID   catalog.MaskedOutputID
}

// OutputStore keeps outputs. A write for any but an output's latest attempt is a Conflict.
type OutputStore interface {
	// Output returns nil for an unknown id.
	Output(context.Context, catalog.Tenant, catalog.MaskedOutputID) (*Output, error)
	OutputPage(ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID, after OutputPosition, limit int) ([]Output, error)
	OutputCount(ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID) (int, error)
	// RequestOutput starts a new attempt, which nobody can claim while its lease lasts. It is a Conflict while another is
	// running, and if the id has another kind or input.
	RequestOutput(ctx context.Context, o Output, lease time.Duration) (*Output, error)
	// ClaimOutput starts an attempt at any tenant's output that is queued or was abandoned. It returns nil if none is.
	ClaimOutput(ctx context.Context, lease time.Duration) (*Output, error)
	RenewOutput(ctx context.Context, o Output, lease time.Duration) error
	// SaveOutput also keeps the output's dataset from inheriting or being detected as what was masked in it, and no more.
	SaveOutput(ctx context.Context, o Output, masked []inherit.Slot) error
	// DeleteOutput takes that back.
	DeleteOutput(context.Context, Output) error
}

// Output returns one output, or nil.
func (s *Service) Output(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID) (*Output, error) {
	return s.with.Store.Output(ctx, tenant, id)
}

// OutputPage returns the outputs after a position, by name: those of one input, or all.
func (s *Service) OutputPage(ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID, after OutputPosition, limit int) ([]Output, error) {
	return s.with.Store.OutputPage(ctx, tenant, input, after, limit)
}

// OutputCount counts the outputs of one input, or all.
func (s *Service) OutputCount(ctx context.Context, tenant catalog.Tenant, input *catalog.DatasetID) (int, error) {
	return s.with.Store.OutputCount(ctx, tenant, input)
}

// CreateOutput makes a view at once, and queues a copy. It takes o's Tenant, Kind, Input, Name and Author, and for a copy
// its Source and PinnedKey if they are set.
func (s *Service) CreateOutput(ctx context.Context, o Output) (catalog.MaskedOutputID, error) {
	input, err := s.dataset(ctx, o.Tenant, o.Input)
	if err != nil {
		return o.ID, err
	}
	source, err := catalog.Find(ctx, o.Tenant, cmp.Or(o.Source, input.SourceID), s.with.Catalog.Sources)
	if catalog.CodeOf(err) == catalog.CodeNotFound {
		err = catalog.NotFound("there is no such source; collect it first")
	}
	if err != nil {
		return o.ID, err
	}
	if o.Name, err = fullName(o, input, source); err != nil {
		return o.ID, err
	}
	o.Input, o.Source, o.ID = input.ID, source.ID, catalog.NewMaskedOutputID(o.Tenant, source.ID, source.Platform.Key(o.Name))
	return o.ID, s.request(ctx, o)
}

// fullName takes the parts that an output's name leaves out from its input's.
func fullName(o Output, input catalog.Dataset, source catalog.Source) (string, error) {
	if _, err := connection.TableOf(input); err != nil {
		return "", err
	}
	if err := catalog.CheckName("the name", o.Name); err != nil {
		return "", err
	}
	parts, own := catalog.SplitName(strings.TrimSpace(o.Name)), catalog.SplitName(input.Name)
	if slices.ContainsFunc(parts, func(part string) bool { return part == "" || len(part) > maxPartBytes }) {
		return "", catalog.Invalid("each part of a name needs 1 to %d bytes; %.80q does not fit", maxPartBytes, o.Name)
	}
	if source.ID == input.SourceID && len(parts) < len(own) {
		parts = slices.Concat(own[:len(own)-len(parts)], parts)
	}
	name := source.Platform.Display(viewsql.Postgres.Quote(parts...))
	table, err := connection.TableOf(catalog.Dataset{Platform: source.Platform, Name: name})
	switch {
	case err != nil:
		return "", err
	case catalog.InQuarantine(name):
		return "", catalog.Invalid("names that start with %s are kept for clean-up, and no collector lists them", catalog.Quarantine)
	case source.ID == input.SourceID && source.Platform.Key(name) == source.Platform.Key(input.Name):
		return "", catalog.Conflict("%q is the dataset itself: choose another name", name)
	case o.Kind == View && table.Schema != "" && table.Database != own[0]:
		return "", catalog.Invalid("a view in PostgreSQL must be in the database of its table, %q", own[0])
	}
	return name, nil
}

// RefreshOutput is CreateOutput for one that exists.
func (s *Service) RefreshOutput(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID, author string) error {
	o, err := s.output(ctx, tenant, id)
	if err != nil {
		return err
	}
	o.Author = author
	return s.request(ctx, *o)
}

// checkReplaceable refuses an output that is in quarantine. A new one would block its restore, and a removal miss it.
func (s *Service) checkReplaceable(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID) error {
	o, err := s.with.Store.Output(ctx, tenant, id)
	if o == nil || o.Made == nil || o.Made.Dataset.IsZero() {
		return err
	}
	return s.CheckInPlace(ctx, tenant, o.Made.Dataset)
}

func (s *Service) request(ctx context.Context, o Output) error {
	if err := s.checkReplaceable(ctx, o.Tenant, o.ID); err != nil {
		return err
	}
	if o.Kind == Copy {
		return s.queue(ctx, o)
	}
	o.State = Running
	held, err := s.with.Store.RequestOutput(ctx, o, lease)
	if err != nil {
		return err
	}
	// A view that the source refused for good was never there, and leaves no trace.
	err = s.attempt(ctx, held)
	if held.State == Failed && held.Made == nil && catalog.CodeOf(err) != catalog.CodeUnavailable {
		return errors.Join(err, s.with.Store.DeleteOutput(ctx, *held))
	}
	return err
}

// queue refuses at once what is known to fail later.
func (s *Service) queue(ctx context.Context, o Output) error {
	input, err := s.dataset(ctx, o.Tenant, o.Input)
	if err == nil {
		_, err = s.with.Connections.Open(ctx, o.Tenant, input.SourceID, connection.Read)
	}
	if err == nil {
		_, err = s.with.Connections.Open(ctx, o.Tenant, o.Source, connection.Write)
	}
	if err == nil && o.PinnedKey != 0 {
		_, err = s.key(ctx, o.Tenant, Hashing, o.PinnedKey)
	}
	if err != nil {
		return err
	}
	o.State = Queued
	_, err = s.with.Store.RequestOutput(ctx, o, 0)
	return err
}

// RemoveOutput drops an output from its source and forgets it. While it is being made, that is a Conflict.
func (s *Service) RemoveOutput(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID) error {
	o, err := s.output(ctx, tenant, id)
	if err == nil {
		err = s.checkReplaceable(ctx, tenant, id)
	}
	if err != nil {
		return err
	}
	// It is held as failed and not as running, so that no replica makes it again if this one dies.
	o.State = Failed
	if o, err = s.with.Store.RequestOutput(ctx, *o, 0); err != nil {
		return err
	}
	if err := s.drop(ctx, *o); err != nil {
		o.Failure = "it could not be removed: " + failureOf(err)
		return cmp.Or(err, s.save(ctx, *o))
	}
	return s.with.Store.DeleteOutput(ctx, *o)
}

func (s *Service) drop(ctx context.Context, o Output) error {
	_, target, err := s.target(ctx, o)
	if err != nil || o.Made != nil && o.Made.Dataset.IsZero() { // A person applied it, if anybody did.
		return err
	}
	session, err := s.open(ctx, o.Tenant, o.Source, connection.Write, target.Database)
	switch {
	case err != nil && o.Made == nil:
		return nil // A source that cannot be reached may be why it was never made.
	case err != nil:
		return err
	}
	defer session.Close()
	gone, err := session.Drop(ctx, target)
	if err == nil && gone && o.Made != nil {
		_, err = s.with.Ingest.RemoveDatasets(ctx, o.Tenant, []catalog.DatasetID{o.Made.Dataset})
	}
	return err
}

func (s *Service) output(ctx context.Context, tenant catalog.Tenant, id catalog.MaskedOutputID) (*Output, error) {
	o, err := s.with.Store.Output(ctx, tenant, id)
	if o == nil && err == nil {
		err = catalog.NotFound("%s does not exist", id)
	}
	return o, err
}

func (s *Service) target(ctx context.Context, o Output) (catalog.Source, Target, error) {
	source, err := catalog.Find(ctx, o.Tenant, o.Source, s.with.Catalog.Sources)
	if err != nil {
		return source, Target{}, err
	}
	table, err := connection.TableOf(catalog.Dataset{Platform: source.Platform, Name: o.Name})
	digest := catalog.NewDigest(o.ID.String(), o.Input.String(), string(o.Kind))
	return source, Target{Table: table, Mark: fmt.Sprintf("Masked by Headwater (%x)", digest[:8])}, err
}

// save stores an output, with the labels that masking took off what was made.
func (s *Service) save(ctx context.Context, o Output) error {
	source, err := catalog.Find(ctx, o.Tenant, o.Source, s.with.Catalog.Sources)
	if err != nil {
		return err
	}
	var masked []inherit.Slot
	for _, c := range lo.Reject(lo.FromPtr(o.Made).Columns, func(c Column, _ int) bool { return c.isClear() }) {
		for _, name := range c.Classifications {
			masked = append(masked, inherit.Slot{Column: source.Platform.ColumnKey(c.Name), Classification: catalog.NewClassificationID(o.Tenant, name)})
		}
	}
	return s.with.Store.SaveOutput(ctx, o, masked)
}
