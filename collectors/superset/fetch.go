package superset

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/samber/lo"
	"golang.org/x/sync/errgroup"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	pageSize = 100 // The most that Superset gives by default.
	// listAttempts is how often a list is read before it is given up as changing too fast.
	listAttempts = 3
	parallelism  = 4
	// An item that is added or edited goes first in this order. So none slips between two pages without another showing twice.
	latestFirst = "order_column:changed_on_delta_humanized,order_direction:desc,"
)

const datasetFields = "columns:!(id,table_name,sql,catalog,schema,description,extra,main_dttm_col,always_filter_main_dttm," +
	"fetch_values_predicate,is_managed_externally,database.id,owners.id,owners.first_name,owners.last_name," +
	"columns.id,columns.column_name,columns.type,columns.expression,columns.description," +
	"metrics.id,metrics.metric_name,metrics.expression,metrics.description)"

// site reads all that a pass needs.
func (a *api) site(ctx context.Context) (*site, error) {
	s := &site{}
	// Superset silently leaves out what a user may not see, so the rights are checked on both sides of the lists.
	for _, step := range []func(context.Context, *site) error{a.checkRights, a.lists, a.details, a.connections, a.checkRights} {
		if err := step(ctx, s); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (a *api) checkRights(ctx context.Context, _ *site) error {
	var me struct{ Roles map[string][][2]string }
	if err := a.get(ctx, "me/roles/", "", &me); err != nil {
		return err
	}
	held := lo.Flatten(lo.Values(me.Roles))
	for _, right := range [][2]string{
		{"all_database_access", "all_database_access"}, {"can_read", "Dataset"}, {"can_read", "Chart"}, {"can_read", "Dashboard"},
		{"can_read", "Row Level Security"}, {"can_write", "Database"}, // The last one shows where a connection leads.
	} {
		if !slices.Contains(held, right) {
			return fmt.Errorf("the user %q lacks Superset's permission %s on %s, so something would be hidden from it", a.account.Username, right[0], right[1])
		}
	}
	return nil
}

func (a *api) lists(ctx context.Context, s *site) (err error) {
	// Charts come first, so that a dataset which one of them reads cannot be too new for its own list.
	const chartFields = "columns:!(id,slice_name,description,viz_type,params,datasource_id,datasource_type,dashboards.id," +
		"dashboards.dashboard_title,owners.id,owners.first_name,owners.last_name,tags.name,tags.type)"
	if s.charts, err = list(ctx, a, "chart/", latestFirst+chartFields, func(c *chart) int { return c.ID }); err != nil {
		return err
	}
	if s.datasets, err = list(ctx, a, "dataset/", latestFirst+"columns:!(id,table_name)", func(d *dataset) int { return d.ID }); err != nil {
		return err
	}
	if s.dashboards, err = list(ctx, a, "dashboard/", latestFirst+"columns:!(id,dashboard_title)", func(d *dashboard) int { return d.ID }); err != nil {
		return err
	}
	if s.rules, err = list(ctx, a, "rowlevelsecurity/", latestFirst+"columns:!(id,clause,tables.id)", func(r *rule) int { return r.ID }); err != nil {
		return err
	}
	s.people, err = list(ctx, a, "chart/related/owners", "filter:''", func(p *person) int { return p.ID })
	return err
}

// list returns all items by their ids, as they were at one moment.
func list[T any](ctx context.Context, a *api, path, query string, id func(*T) int) (map[int]*T, error) {
	for range listAttempts {
		items, counts := map[int]*T{}, map[int]bool{}
		for number := 0; ; number++ {
			var page struct {
				Count  int
				Result []T
			}
			paged := fmt.Sprintf("(%s,page:%d,page_size:%d)", query, number, pageSize)
			if _, err := a.do(ctx, call{method: http.MethodGet, path: path, query: paged, answer: &page}); err != nil {
				return nil, err
			}
			before := len(items)
			for i := range page.Result {
				items[id(&page.Result[i])] = &page.Result[i]
			}
			if counts[page.Count] = true; len(counts) == 1 && len(items) == page.Count {
				return items, nil
			}
			if len(counts) > 1 || len(items) == before {
				break
			}
		}
	}
	return nil, fmt.Errorf("the list at /api/v1/%s changed each of the %d times that it was read; try again when Superset is quieter", path, listAttempts)
}

// details reads what the lists leave out. One item that Superset fails on does not stop the others.
func (a *api) details(ctx context.Context, s *site) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelism)
	read := func(path, query string, item any, failure *error) {
		group.Go(func() error {
			err := a.get(ctx, path, query, item)
			if statusOf(err) == 0 || statusOf(err) > http.StatusInternalServerError {
				return err
			}
			*failure = err
			return nil
		})
	}
	for id, d := range s.datasets {
		read(fmt.Sprint("dataset/", id), "("+datasetFields+")", d, &d.failure)
	}
	for id, d := range s.dashboards {
		read(fmt.Sprint("dashboard/", id), "", d, &d.failure)
	}
	return group.Wait()
}

func (a *api) connections(ctx context.Context, s *site) error {
	known := map[int]engine{}
	for _, d := range inOrder(s.datasets) {
		if d.failure != nil {
			continue
		}
		if !lo.HasKey(known, d.Database.ID) {
			var connection struct {
				URL string `json:"sqlalchemy_uri"`
			}
			if err := a.get(ctx, fmt.Sprintf("database/%d/connection", d.Database.ID), "", &connection); err != nil {
				return err
			}
			known[d.Database.ID] = newEngine(connection.URL)
		}
		if d.engine = known[d.Database.ID]; d.engine.Platform == catalog.UnknownPlatform {
			d.failure = errors.New("the URL of its database cannot be read")
		}
	}
	return nil
}
