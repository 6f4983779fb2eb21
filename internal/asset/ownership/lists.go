package ownership

import (
	"cmp"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Gap is what the owners of a dataset or task lack.
type Gap string

// The gaps. An asset has the first that is true of it.
const (
	NoOwner     Gap = "NO_OWNER"
	OwnerLeft   Gap = "OWNER_LEFT"  // All who hold one of its roles have left.
	Unconfirmed Gap = "UNCONFIRMED" // All its owners were collected.
)

// QueueFilter selects from the queue. An empty Source or NamePart takes any.
type QueueFilter struct {
	Gaps     []Gap
	Source   string
	NamePart string
}

// Check refuses text that no asset can have.
func (f QueueFilter) Check() error {
	return cmp.Or(catalog.CheckText("the source", f.Source), catalog.CheckText("the text to match", f.NamePart))
}

// QueueItem is a dataset or task with a gap. The queue is ordered by name and id.
type QueueItem struct {
	ID   catalog.EntityID
	Name string
	Gap  Gap
}

// Period is a stretch of time in which an owner had a role in a name or a task.
type Period struct {
	Subject     catalog.EntityID
	OwnerID     catalog.OwnerID
	Role        governance.Role
	Origin      governance.Origin
	From, Until time.Time // Until is zero while it lasts.
	RemovedName string    `json:"-"` // Of an owner that has been removed.
}

// Covers reports whether a time lies in the period, which has its start but not its end.
func (p Period) Covers(at time.Time) bool {
	return !p.From.After(at) && (p.Until.IsZero() || p.Until.After(at))
}

// Compare orders periods, the latest first.
func (p Period) Compare(other Period) int {
	return -cmp.Or(p.From.Compare(other.From), p.Subject.Compare(other.Subject), cmp.Compare(p.Role, other.Role),
		cmp.Compare(p.Origin, other.Origin), p.Until.Compare(other.Until), p.OwnerID.Compare(other.OwnerID))
}
