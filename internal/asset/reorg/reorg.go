// Package reorg moves, merges and splits teams, and hands over what a leaver owns.
//
// A reorganisation is first stored as a preview of all that it would change. Applying it works the preview out again,
// and goes on only if nothing differs. What was stored is then also what an undo takes back.
package reorg

import (
	"context"
	"time"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// Kind says what a reorganisation does.
type Kind string

// The kinds.
const (
	MoveTeam Kind = "MOVE"
	Merge    Kind = "MERGE"
	Split    Kind = "SPLIT"
	HandOver Kind = "HAND_OVER"
)

// State is how far a reorganisation has come. It never goes back.
type State string

// The states.
const (
	Planned State = "PLANNED"
	Applied State = "APPLIED"
	Undone  State = "UNDONE"
)

// Request is what a steward asks for. It is stored.
type Request struct {
	Kind Kind `json:"kind"`
	// Subjects are what is moved, merged, split or handed over. Only a move and a merge have several.
	Subjects []catalog.OwnerID `json:"subjects"`
	// Target is the new parent, which is zero for the top; the team to merge into; or the successor.
	Target catalog.OwnerID `json:"target"`
	Parts  []Part          `json:"parts"`
	// Rest names the team for all that no part takes. Without one, the split team keeps that.
	Rest string `json:"rest"`
	// Stays hands an owner's assets over without marking it as having left.
	Stays bool `json:"stays"`
	// AssignCollected also assigns the roles that were only collected, which then give an owner's rights.
	AssignCollected bool   `json:"assignCollected"`
	Note            string `json:"note"`
}

// Part is what one team gets in a split. The first part that fits an asset takes it.
type Part struct {
	Team        string             `json:"team"` // It is created beside the split team if there is none.
	Datasets    ownership.Selector `json:"datasets"`
	TaskPattern string             `json:"taskPattern"`
	Members     []catalog.OwnerID  `json:"members"`
}

// Reorganisation is a request with its preview, and what has become of it. It is stored.
type Reorganisation struct {
	ID      catalog.ReorganisationID `json:"id"`
	State   State                    `json:"state"`
	Request Request                  `json:"request"`
	Preview Preview                  `json:"preview"`
	Planned Step                     `json:"planned"`
	Applied *Step                    `json:"applied"`
	Undone  *Step                    `json:"undone"`
	// Leftovers says what an undo had to leave.
	Leftovers []string `json:"leftovers"`
}

// Step is who did something, and when.
type Step struct {
	By string    `json:"by"`
	At time.Time `json:"at"`
}

// Preview is all that a reorganisation changes but its moves, which may be many. Owners are given by name, as they may
// not exist yet, or any more.
type Preview struct {
	Subjects  []string    `json:"subjects"`
	Targets   []string    `json:"targets"`
	Owners    []OwnerEdit `json:"owners"`
	Rules     []RuleEdit  `json:"rules"`
	Transfers []Transfer  `json:"transfers"`
	// Collected counts the roles that were only collected, whether or not they are assigned.
	Collected int `json:"collected"`
	// Users counts those that act for a subject itself.
	Users  int            `json:"users"`
	Moves  int            `json:"moves"`
	Digest catalog.Digest `json:"digest"` // Of the moves.
}

// OwnerEdit is a change to the tree. An empty parent is the top.
type OwnerEdit struct {
	Name         string `json:"name"`
	Created      bool   `json:"created"`
	Leaves       bool   `json:"leaves"`
	ParentBefore string `json:"parentBefore"`
	ParentAfter  string `json:"parentAfter"`
}

// RuleEdit is a rule that gets another owner, or that is cut from another for a part of a split.
type RuleEdit struct {
	Rule    ownership.Rule `json:"rule"`
	Created bool           `json:"created"`
	From    string         `json:"from"`
	To      string         `json:"to"`
}

// Transfer counts the assets that pass from one owner to another.
type Transfer struct {
	From     string `json:"from"`
	To       string `json:"to"`
	Datasets int    `json:"datasets"`
	Tasks    int    `json:"tasks"`
}

// Holding is one ownership, with what selectors see of its asset.
type Holding struct {
	Subject catalog.EntityID // The name or task that it hangs on.
	Asset   catalog.EntityID // The dataset or task that shows it.
	IsTask  bool
	OwnerID catalog.OwnerID
	Role    governance.Role
	Origin  governance.Origin
	Since   time.Time

	Name, Source string
	Platform     catalog.Platform
	// Others are the owners besides the subjects that have this role from a person or a rule.
	Others []catalog.OwnerID
}

// Move is one ownership that passes on.
type Move struct {
	Number         int // From 1.
	Subject, Asset catalog.EntityID
	Role           governance.Role
	Origin         governance.Origin
	Since          time.Time
	FromID, ToID   catalog.OwnerID
	Absorbed       bool // The new owner had been assigned the role already, so an undo leaves it that.
	Kept           bool // An undo left it as it was.
}

// Store runs transactions, as governance.Store does.
type Store interface {
	Write(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
	WriteAlone(ctx context.Context, tenant catalog.Tenant, fn func(Tx) error) error
}

// Tx is one transaction. No method makes more statements for more assets.
type Tx interface {
	ownership.Tx
	// Now is the time that the transaction writes.
	Now() time.Time
	Reorganisations(ctx context.Context, tenant catalog.Tenant, ids []catalog.ReorganisationID) (map[catalog.ReorganisationID]Reorganisation, error)
	SaveReorganisation(ctx context.Context, tenant catalog.Tenant, r Reorganisation) error
	// Discard deletes a preview, and all that were planned before a time.
	Discard(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, olderThan time.Time) error
	// Holdings returns all ownerships of some owners, always in the same order.
	Holdings(ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID) ([]Holding, error)
	// UsersActingFor counts the enabled users that are tied to one of some owners.
	UsersActingFor(ctx context.Context, tenant catalog.Tenant, owners []catalog.OwnerID) (int, error)
	SaveMoves(ctx context.Context, tenant catalog.Tenant, id catalog.ReorganisationID, moves []Move) error
	// ApplyMoves and UndoMoves come after the change of the rules, which they apply. They return the datasets, which
	// they have search read again.
	ApplyMoves(ctx context.Context, tenant catalog.Tenant, r Reorganisation) ([]catalog.DatasetID, error)
	UndoMoves(ctx context.Context, tenant catalog.Tenant, r Reorganisation) ([]catalog.DatasetID, error)
	// KeepOvertakenMoves exempts from UndoMoves those that later changes conflict with, and returns their assets' names.
	KeepOvertakenMoves(ctx context.Context, tenant catalog.Tenant, r Reorganisation) ([]string, error)
}
