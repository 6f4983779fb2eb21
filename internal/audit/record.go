package audit

import (
	"errors"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Record is an event with its place in a tenant's log.
type Record struct {
	Event

	Sequence       int64 // From 1, without gaps.
	RecordedAt     time.Time
	KeyID          string // Of the key that made Hash, if any did.
	Previous, Hash []byte
}

// Filter chooses the records that match all its fields that are set.
type Filter struct {
	Actor, Action string // In any letter case.
	Kinds         []Kind
	Outcomes      []Outcome
	Dataset       *catalog.DatasetID
	From, To      *time.Time // Of At. To is left out.
	Text          string     // A part of any text, in any letter case.
}

// Check refuses a filter that cannot be searched by.
func (f Filter) Check() error {
	if f.From != nil && f.To != nil && !f.From.Before(*f.To) {
		return catalog.Invalid("the period must start before it ends")
	}
	return errors.Join(catalog.CheckText("the actor", f.Actor), catalog.CheckText("the action", f.Action), catalog.CheckText("the text", f.Text))
}

// Position is a record's place in a search, which has the latest first.
type Position struct {
	At       time.Time
	Sequence int64
}
