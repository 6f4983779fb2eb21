package loaders

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/page"
	"github.com/headwater-catalog/headwater/internal/security/access"
	"github.com/headwater-catalog/headwater/internal/security/breakage"
	"github.com/headwater-catalog/headwater/internal/security/grant"
)

// The connections of grants and their impact, and their edges.
//
//nolint:revive // gqlgen needs a name for each, and there is no more to say of any.
type (
	AccessGrantConnection        = Connection[*AccessGrant]
	AccessGrantEdge              = Edge[*AccessGrant]
	AccessImpactedTaskConnection = Connection[*AccessImpactedTask]
	AccessImpactedTaskEdge       = Edge[*AccessImpactedTask]
	AccessImpactedUserConnection = Connection[*AccessImpactedUser]
	AccessImpactedUserEdge       = Edge[*AccessImpactedUser]
)

// AccessGrant is a right to read that a source has given.
type AccessGrant struct {
	access.Finding

	in member[catalog.Digest, AccessGrant]
}

// AccessGrantPage returns a page of the grants that pass a filter, the most sensitive first. A dataset narrows it to
// those that cover some of it.
func (l *Loader) AccessGrantPage(ctx context.Context, filter access.FindingFilter, dataset *Dataset, first int, after *string) (*AccessGrantConnection, error) {
	if dataset != nil {
		filter.Source, filter.Dataset, filter.Database = cmp.Or(filter.Source, dataset.SourceID), dataset.ID, ""
		if filter.Source == dataset.SourceID {
			filter.Database = databaseOf(dataset)
		}
	}
	window, err := page.Open[access.FindingPosition](pageRequest(first, after), "access grants", l.tenant, filter)
	if err != nil {
		return nil, err
	}
	findings, err := l.stores.Access.Store.FindingPage(ctx, l.tenant, filter, lo.FromPtr(window.After), window.Limit())
	if err != nil {
		return nil, err
	}
	cut := page.Cut(window, findings, 0, access.Finding.Position)
	items := enrol(l, cut.Items, func(f access.Finding) catalog.Digest { return f.Position().ID },
		func(f access.Finding, in member[catalog.Digest, AccessGrant]) *AccessGrant {
			return &AccessGrant{f, in}
		})
	return &AccessGrantConnection{
		page: page.WithItems(cut, items),
		count: func(ctx context.Context) (int, error) {
			return l.stores.Access.Store.FindingCount(ctx, l.tenant, filter)
		},
	}, nil
}

// databaseOf is empty for what is no table of a database.
func databaseOf(dataset *Dataset) string {
	table, _ := connection.TableOf(dataset.Dataset)
	return table.Database
}

// ID returns the id as text.
func (g *AccessGrant) ID() string { return g.in.id.String() }

// Source returns where it is.
func (g *AccessGrant) Source(ctx context.Context) (*Source, error) {
	return follow(ctx, g.in, "source", func(g *AccessGrant) catalog.SourceID { return g.Finding.Source }, g.in.cohort.Sources)
}

// Dataset returns the one table that it is on, or nil.
func (g *AccessGrant) Dataset(ctx context.Context) (*Dataset, error) {
	return follow(ctx, g.in, "dataset", func(g *AccessGrant) catalog.DatasetID { return g.Finding.Dataset }, g.in.cohort.Datasets)
}

// Grantee returns who has it, as text.
func (g *AccessGrant) Grantee() string { return g.Finding.Grantee.String() }

// Members returns who has it through the grantee, as text.
func (g *AccessGrant) Members() []string { return convert(g.Finding.Members, grant.Account.String) }

// Object returns the name of what it is on, or nil for the server.
func (g *AccessGrant) Object() *string {
	return optional(strings.Join(lo.Compact([]string{g.Database, g.Schema, g.Table}), "."))
}

// Level returns the highest that it covers, or nil.
func (g *AccessGrant) Level() *governance.Level { return optional(g.Finding.Level) }

// AccessListing is an access.Survey with its source.
type AccessListing struct {
	access.Survey

	Source  *Source
	Failure *string
}

// AccessListings returns one for each source whose grants are listed.
func (l *Loader) AccessListings(ctx context.Context) ([]*AccessListing, error) {
	surveys, err := l.stores.Access.Store.Surveys(ctx, l.tenant)
	if err != nil {
		return nil, err
	}
	sources, err := l.Sources(ctx, convert(surveys, func(s access.Survey) catalog.SourceID { return s.Source }))
	return lo.Map(sources, func(source *Source, i int) *AccessListing {
		return &AccessListing{Survey: surveys[i], Source: source, Failure: optional(surveys[i].Failure)}
	}), err
}

// AccessImpact is what a loss of access would break.
type AccessImpact struct {
	Columns []string

	loader *Loader
	loss   catalog.Digest // What its cursors belong to.
	report breakage.Report
}

// AccessImpactedTask is a task that a loss of access reaches.
type AccessImpactedTask struct {
	Task  *Task
	Reach breakage.Reach
}

// AccessImpactedUser is a breakage.User with its dataset.
type AccessImpactedUser struct {
	breakage.User

	Name    *string
	Dataset *Dataset
}

// AccessUncoveredSource is a source whose usage is known only in part.
type AccessUncoveredSource struct {
	Source *Source
	Share  float64
}

// AccessGrantImpact returns what the loss of a grant would break among the dataset's readers.
func (d *Dataset) AccessGrantImpact(ctx context.Context, id catalog.Digest, days int) (*AccessImpact, error) {
	l := d.loader()
	f, err := l.stores.Access.Store.Finding(ctx, l.tenant, d.SourceID, id)
	if f == nil || f.Dataset != d.ID && !slices.Contains(f.Databases, databaseOf(d)) {
		return nil, cmp.Or(err, catalog.NotFound("the last listing has no such grant on %s", d.Name))
	}
	return l.accessImpact(ctx, breakage.Loss{Dataset: d.Dataset, Columns: f.Columns, Accounts: f.Names()}, days)
}

func (l *Loader) accessImpact(ctx context.Context, loss breakage.Loss, days int) (*AccessImpact, error) {
	report, err := l.stores.Access.Breakage.Assess(ctx, l.tenant, loss, days)
	return &AccessImpact{Columns: loss.Columns, loader: l, loss: catalog.DigestOf([]any{loss.Dataset.ID, loss.Columns, loss.Accounts, days}), report: report}, err
}

// Complete reports whether nothing can be missing.
func (i *AccessImpact) Complete() bool { return len(i.report.Blind) == 0 && !i.report.LineageGaps }

// Uncovered returns the sources whose usage is known only in part.
func (i *AccessImpact) Uncovered(ctx context.Context) ([]AccessUncoveredSource, error) {
	sources, err := i.loader.Sources(ctx, convert(i.report.Blind, func(b breakage.Blind) catalog.SourceID { return b.Source }))
	return lo.Map(sources, func(source *Source, n int) AccessUncoveredSource {
		return AccessUncoveredSource{source, i.report.Blind[n].Share}
	}), err
}

// Tasks returns a page of the tasks, the surest first.
func (i *AccessImpact) Tasks(ctx context.Context, first int, after *string) (*AccessImpactedTaskConnection, error) {
	type reached = lo.Entry[catalog.TaskID, breakage.Reach]
	cut, err := pageOf(lo.Entries(i.report.Tasks), func(t reached) reached { return t },
		func(a, b reached) int { return cmp.Or(a.Value.Compare(b.Value), a.Key.Compare(b.Key)) }, first, after, "broken tasks", i.loss)
	if err != nil {
		return nil, err
	}
	tasks, err := i.loader.Tasks(ctx, convert(cut.Nodes(), func(t reached) catalog.TaskID { return t.Key }))
	items := lo.Map(tasks, func(task *Task, n int) *AccessImpactedTask { return &AccessImpactedTask{task, cut.Nodes()[n].Value} })
	return &AccessImpactedTaskConnection{page: page.WithItems(cut.page, items)}, err
}

// Users returns a page of the users, the surest first and then the busiest.
func (i *AccessImpact) Users(ctx context.Context, first int, after *string) (*AccessImpactedUserConnection, error) {
	cut, err := pageOf(i.report.Users, func(u breakage.User) breakage.User { return u }, func(a, b breakage.User) int {
		return cmp.Or(a.Reach.Compare(b.Reach), cmp.Compare(b.Reads, a.Reads), cmp.Compare(a.Name, b.Name), a.Dataset.Compare(b.Dataset))
	}, first, after, "broken users", i.loss)
	if err != nil {
		return nil, err
	}
	datasets, err := i.loader.Datasets(ctx, convert(cut.Nodes(), func(u breakage.User) catalog.DatasetID { return u.Dataset }))
	items := lo.Map(datasets, func(dataset *Dataset, n int) *AccessImpactedUser {
		return &AccessImpactedUser{User: cut.Nodes()[n], Name: optional(cut.Nodes()[n].Name), Dataset: dataset}
	})
	return &AccessImpactedUserConnection{page: page.WithItems(cut.page, items)}, err
}
