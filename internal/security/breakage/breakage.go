// Package breakage tells, from usage and lineage, which tasks and users it would break if accounts lost the right to
// read a table. It does not know what other rights they have.
package breakage

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/lineage"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// Store reads the catalog.
type Store interface {
	// Readers returns the statements in force that read a dataset, once for each output.
	Readers(context.Context, catalog.Tenant, catalog.DatasetID) ([]Reader, error)
	Datasets(context.Context, catalog.Tenant, []catalog.DatasetID) (map[catalog.DatasetID]catalog.Dataset, error)
}

// Usage reads what query logs have told. Package pgusage implements it.
type Usage interface {
	Feeds(context.Context, catalog.Tenant) ([]usage.Feed, error)
	Sums(context.Context, catalog.Tenant, []catalog.DatasetID, usage.Period, usage.Grouping) (map[catalog.DatasetID][]usage.Sum, error)
	ColumnSums(context.Context, catalog.Tenant, []catalog.DatasetID, usage.Period, usage.Grouping) (map[catalog.DatasetID][]usage.ColumnSum, error)
}

// Reader is a statement that reads a dataset.
type Reader struct {
	Task     catalog.TaskID
	Columns  []string
	Complete bool              // False if it may name other columns.
	Account  string            // The one that last ran it, if a log has said.
	Output   catalog.DatasetID // Zero if it writes nothing.
}

// Loss is what would be taken away.
type Loss struct {
	Dataset  catalog.Dataset
	Columns  []string // By key. Nil for all, and empty for none.
	Accounts []string // Nil for everybody.
}

// Reach says how a loss arrives. The schema describes each.
type Reach string

// The reaches, from the strongest.
const (
	Direct     Reach = "DIRECT"
	Downstream Reach = "DOWNSTREAM"
	Possible   Reach = "POSSIBLE"
)

// Compare puts the stronger first.
func (r Reach) Compare(other Reach) int {
	order := []Reach{Direct, Downstream, Possible}
	return slices.Index(order, r) - slices.Index(order, other)
}

// User is an account's reads of one dataset that would fail, or go stale.
type User struct {
	Name        string // Empty where the log names none.
	Dataset     catalog.DatasetID
	Reach       Reach
	Reads       int64
	LastReadDay time.Time
}

// Blind is a source whose usage is not known for all of the window.
type Blind struct {
	Source catalog.SourceID
	Share  float64 // That which is covered.
}

// Report is what a loss would break, in no order.
type Report struct {
	Tasks map[catalog.TaskID]Reach
	Users []User
	Blind []Blind
	// LineageGaps is set if what lies downstream is not known in full.
	LineageGaps bool
}

// covered is the share from which usage counts as whole. A feed is always a little behind the clock.
const covered = 0.99

// Service is safe for concurrent use.
type Service struct {
	store   Store
	usage   Usage
	lineage *lineage.Service
}

// New returns a service.
func New(store Store, usage Usage, lineage *lineage.Service) *Service {
	return &Service{store: store, usage: usage, lineage: lineage}
}

// Assess goes by the usage of so many days.
func (s *Service) Assess(ctx context.Context, tenant catalog.Tenant, loss Loss, days int) (Report, error) {
	window, err := usage.Window(days, time.Now())
	if err != nil || loss.Columns != nil && len(loss.Columns) == 0 {
		return Report{}, err
	}
	a := assessment{Service: s, tenant: tenant, loss: loss, window: window, stale: map[catalog.DatasetID]bool{}}
	a.Tasks = map[catalog.TaskID]Reach{}
	for _, step := range []func(context.Context) error{a.findUsers, a.findTasks, a.findDownstreamUsers, a.findBlindSources} {
		if err := step(ctx); err != nil {
			return Report{}, err
		}
	}
	return a.Report, nil
}

type assessment struct {
	*Service
	Report

	tenant catalog.Tenant
	loss   Loss
	window usage.Period
	stale  map[catalog.DatasetID]bool // What tasks that break would no longer fill.
}

func (l Loss) hits(account string) bool {
	return l.Accounts == nil || slices.Contains(l.Accounts, account)
}

func (l Loss) takes(column string) bool {
	key := l.Dataset.Platform.ColumnKey(column)
	return l.Columns == nil || slices.ContainsFunc(l.Columns, func(lost string) bool { return key == lost || strings.HasPrefix(key, lost+".") })
}

func (a *assessment) findUsers(ctx context.Context) error {
	id := a.loss.Dataset.ID
	sums, err := a.usage.Sums(ctx, a.tenant, []catalog.DatasetID{id}, a.window, usage.ByUser)
	if err != nil {
		return err
	}
	columns, err := a.usage.ColumnSums(ctx, a.tenant, []catalog.DatasetID{id}, a.window, usage.ByUser)
	named := map[string]int64{}
	for _, sum := range columns[id] {
		if a.loss.takes(sum.Column) {
			named[sum.User] = max(named[sum.User], sum.Reads)
		}
	}
	for _, sum := range sums[id] {
		reads := lo.Ternary(a.loss.Columns == nil, sum.Reads, named[sum.User])
		reach := lo.Ternary(sum.User != "" && reads > 0, Direct, Possible)
		if reads = lo.CoalesceOrEmpty(reads, sum.Uncertain); reads > 0 && (sum.User == "" || a.loss.hits(sum.User)) {
			a.Users = append(a.Users, User{Name: sum.User, Dataset: id, Reach: reach, Reads: reads, LastReadDay: *sum.LastReadDay})
		}
	}
	return err
}

// findTasks lets a task off only if a log shows that it runs as another, and the accounts have not read the table.
func (a *assessment) findTasks(ctx context.Context) error {
	readers, err := a.store.Readers(ctx, a.tenant, a.loss.Dataset.ID)
	if err != nil {
		return err
	}
	for _, reader := range readers {
		names := a.loss.Columns == nil || slices.ContainsFunc(reader.Columns, a.loss.takes)
		switch {
		case !names && reader.Complete:
		case names && reader.Account != "" && a.loss.hits(reader.Account):
			a.reach(reader.Task, Direct)
			if err := a.follow(ctx, reader.Output); err != nil {
				return err
			}
		case reader.Account == "" || a.loss.hits(reader.Account) || len(a.Users) > 0:
			a.reach(reader.Task, Possible)
		}
	}
	return nil
}

func (a *assessment) reach(task catalog.TaskID, reach Reach) {
	if known, ok := a.Tasks[task]; !ok || reach.Compare(known) < 0 {
		a.Tasks[task] = reach
	}
}

// follow adds all that rests on a dataset which would no longer be filled.
func (a *assessment) follow(ctx context.Context, output catalog.DatasetID) error {
	if output.IsZero() || a.stale[output] {
		return nil
	}
	impact, err := a.lineage.Impact(ctx, a.tenant, lineage.ImpactQuery{Dataset: output})
	if err != nil {
		return err
	}
	a.stale[output] = true
	for _, d := range impact.Datasets {
		a.stale[d.Dataset] = true
	}
	tasks, err := impact.Tasks(ctx)
	if err != nil {
		return err
	}
	for _, task := range tasks {
		a.reach(task.Task, Downstream)
	}
	gaps, err := impact.Gaps(ctx)
	a.LineageGaps = a.LineageGaps || len(gaps) > 0
	return err
}

func (a *assessment) findDownstreamUsers(ctx context.Context) error {
	delete(a.stale, a.loss.Dataset.ID)
	sums, err := a.usage.Sums(ctx, a.tenant, lo.Keys(a.stale), a.window, usage.ByUser)
	for id, byUser := range sums {
		for _, sum := range byUser {
			if sum.Reads > 0 {
				a.Users = append(a.Users, User{Name: sum.User, Dataset: id, Reach: Downstream, Reads: sum.Reads, LastReadDay: *sum.LastReadDay})
			}
		}
	}
	return err
}

func (a *assessment) findBlindSources(ctx context.Context) error {
	datasets, err := a.store.Datasets(ctx, a.tenant, lo.Keys(a.stale))
	if err != nil {
		return err
	}
	feeds, err := a.usage.Feeds(ctx, a.tenant)
	periods := map[catalog.SourceID][]usage.Period{}
	for _, feed := range feeds {
		periods[feed.Source] = append(periods[feed.Source], feed.Coverage...)
	}
	sources := lo.Uniq(lo.Map(append(lo.Values(datasets), a.loss.Dataset), func(d catalog.Dataset, _ int) catalog.SourceID { return d.SourceID }))
	slices.SortFunc(sources, catalog.SourceID.Compare)
	for _, source := range sources {
		if share := usage.Cover(periods[source]...).Share(a.window, time.Now()); share < covered {
			a.Blind = append(a.Blind, Blind{source, share})
		}
	}
	return err
}
