package ownership

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// EvidenceKind is one way to have to do with a dataset.
type EvidenceKind string

// The kinds of evidence.
const (
	OwnsTask EvidenceKind = "OWNS_TASK"
	Writes   EvidenceKind = "WRITES"
	Reads    EvidenceKind = "READS"
)

// weights add up to 1. Who makes a table is likelier to answer for it than who uses it.
var weights = map[EvidenceKind]float64{OwnsTask: 0.5, Writes: 0.35, Reads: 0.15}

const (
	usageWindow    = 90 * 24 * time.Hour
	maxSuggestions = 5
	maxReasons     = 5
)

// Evidence is one task's owner, or one account's reads or writes.
type Evidence struct {
	Kind    EvidenceKind
	OwnerID catalog.OwnerID // Of the task.
	TaskID  catalog.TaskID
	Account string
	Count   int64 // 1 for a task.
}

// Reason is evidence for a suggestion.
type Reason struct {
	Evidence
	Share float64 // Of all the dataset's evidence of this kind.
	// ThroughID is the owner whom the evidence points to, if that one has left and the suggestion is of one above.
	ThroughID catalog.OwnerID
}

// Suggestion is somebody who may answer for a dataset.
type Suggestion struct {
	OwnerID catalog.OwnerID
	Score   float64 // From 0 to 1.
	Reasons []Reason
}

// EvidenceStore reads what suggestions rest on. A read by ids leaves out those that it does not find.
type EvidenceStore interface {
	Evidence(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID, since time.Time) (map[catalog.DatasetID][]Evidence, error)
}

// OwnerStore reads owners.
type OwnerStore interface {
	Owners(ctx context.Context, tenant catalog.Tenant, ids []catalog.OwnerID) (map[catalog.OwnerID]governance.Owner, error)
	OwnersByEmail(ctx context.Context, tenant catalog.Tenant, emails []string) ([]governance.Owner, error)
}

// Suggest returns the likeliest owners of each dataset, best first. Its reads do not grow with their number.
func Suggest(
	ctx context.Context, store EvidenceStore, owners OwnerStore, tenant catalog.Tenant, ids []catalog.DatasetID,
) (map[catalog.DatasetID][]Suggestion, error) {
	now := time.Now()
	evidence, err := store.Evidence(ctx, tenant, ids, now.Add(-usageWindow))
	if err != nil {
		return nil, err
	}
	known, err := readDirectory(ctx, owners, tenant, lo.Flatten(lo.Values(evidence)))
	if err != nil {
		return nil, err
	}
	return lo.MapValues(evidence, func(all []Evidence, _ catalog.DatasetID) []Suggestion { return known.suggest(all, now) }), nil
}

// directory has the owners that evidence may point to, and all above those that have left.
type directory struct {
	tenant  catalog.Tenant
	tree    Tree
	byEmail map[string][]governance.Owner
}

func readDirectory(ctx context.Context, store OwnerStore, tenant catalog.Tenant, evidence []Evidence) (directory, error) {
	d := directory{tenant: tenant, tree: Tree{}}
	accounts := lo.Compact(lo.Uniq(lo.Map(evidence, func(e Evidence, _ int) string { return strings.ToLower(e.Account) })))
	addressed, err := store.OwnersByEmail(ctx, tenant, accounts)
	if err != nil {
		return d, err
	}
	d.byEmail = lo.GroupBy(addressed, func(o governance.Owner) string { return strings.ToLower(o.Email) })
	for wanted := lo.Uniq(lo.FlatMap(evidence, func(e Evidence, _ int) []catalog.OwnerID { return d.candidates(e) })); len(wanted) > 0; {
		found, err := store.Owners(ctx, tenant, wanted)
		if err != nil {
			return d, err
		}
		wanted = nil
		for id, owner := range found {
			if d.tree[id] = owner; !owner.LeftAt.IsZero() && !owner.ParentID.IsZero() && !lo.HasKey(d.tree, owner.ParentID) {
				wanted = append(wanted, owner.ParentID)
			}
		}
	}
	return d, nil
}

// candidates returns whom evidence may point to, best first: an account is an owner's name, one owner's address, or
// a name with a host or realm.
func (d directory) candidates(e Evidence) []catalog.OwnerID {
	if e.Kind == OwnsTask {
		return []catalog.OwnerID{e.OwnerID}
	}
	ids := []catalog.OwnerID{catalog.NewOwnerID(d.tenant, e.Account)}
	if addressed := d.byEmail[strings.ToLower(e.Account)]; len(addressed) == 1 {
		ids = append(ids, addressed[0].ID)
	}
	login, _, _ := strings.Cut(e.Account, "@")
	return append(ids, catalog.NewOwnerID(d.tenant, login))
}

func (d directory) suggest(evidence []Evidence, now time.Time) []Suggestion {
	totals := map[EvidenceKind]int64{}
	for _, e := range evidence {
		totals[e.Kind] += e.Count
	}
	reasons := map[catalog.OwnerID][]Reason{}
	for _, e := range evidence {
		pointed, _ := lo.Find(d.candidates(e), func(id catalog.OwnerID) bool { return lo.HasKey(d.tree, id) })
		reason, id := Reason{Evidence: e, Share: float64(e.Count) / float64(totals[e.Kind])}, pointed
		for climbed := 0; d.tree[id].GoneAt(now) && climbed < len(d.tree); climbed++ {
			id, reason.ThroughID = d.tree[id].ParentID, pointed
		}
		if lo.HasKey(d.tree, id) {
			reasons[id] = append(reasons[id], reason)
		}
	}
	weigh := func(r Reason) float64 { return weights[r.Kind] * r.Share }
	suggestions := lo.MapToSlice(reasons, func(id catalog.OwnerID, reasons []Reason) Suggestion {
		slices.SortFunc(reasons, func(a, b Reason) int {
			return cmp.Or(cmp.Compare(weigh(b), weigh(a)), cmp.Compare(a.Account, b.Account), a.TaskID.Compare(b.TaskID))
		})
		return Suggestion{OwnerID: id, Score: math.Round(1000*lo.SumBy(reasons, weigh)) / 1000, Reasons: lo.Slice(reasons, 0, maxReasons)}
	})
	slices.SortFunc(suggestions, func(a, b Suggestion) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(d.tree[a.OwnerID].Name, d.tree[b.OwnerID].Name))
	})
	return lo.Slice(suggestions, 0, maxSuggestions)
}
