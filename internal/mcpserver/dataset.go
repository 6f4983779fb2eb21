package mcpserver

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/client"
)

// subject is the arguments that name a dataset.
type subject struct {
	Name   string `json:"name" jsonschema:"The dataset's whole name, as search gives it, such as dw.orders."`
	Source string `json:"source,omitempty" jsonschema:"The system that holds it. Needed only where several have the name."`
}

// find returns the dataset that an agent named, or an error that helps it to name one.
func (t tools) find(ctx context.Context, s subject) (client.Dataset, error) {
	dataset, err := t.catalog.Dataset(ctx, s.Source, s.Name)
	switch {
	case errors.Is(err, client.ErrAmbiguous):
		err = fmt.Errorf("%s. Pass one of them as source", clip(err.Error(), 2*paragraphBytes))
	case errors.Is(err, client.ErrNotFound):
		err = fmt.Errorf("%s. %s", name(err.Error()), t.suggest(ctx, s))
	}
	return dataset, err
}

// suggest only adds to an error, so it passes over its own failures.
func (t tools) suggest(ctx context.Context, s subject) string {
	if dot := strings.LastIndexByte(s.Name, '.'); dot > 0 {
		if whole, err := t.catalog.Dataset(ctx, s.Source, s.Name[:dot]); err == nil {
			return fmt.Sprintf("If you mean a column of %q, pass that as name, and the column on its own", whole.Name)
		}
	}
	similar, _ := t.catalog.Search(s.Name, client.SearchFilter{}).Page(ctx, 5, "")
	names := fit(lo.Map(similar.Items, func(hit client.SearchHit, _ int) string {
		return fmt.Sprintf("%q in source %q", hit.Dataset.Name, hit.Dataset.Source.Name)
	}), asideBytes)
	if len(names) == 0 {
		return "Use search to find its name"
	}
	return "Did you mean " + strings.Join(names, ", or ") + "?"
}

// explainColumn adds to the error for a column that a dataset lacks.
func explainColumn(err error) error {
	if errors.Is(err, client.ErrNotFound) {
		return fmt.Errorf("%s. Use describe to list its columns", clip(err.Error(), 2*paragraphBytes))
	}
	return err
}

// place names a dataset in an answer.
type place struct {
	Name   string `json:"name"`
	Source string `json:"source"`
}

func placeOf(dataset client.Dataset) place {
	return place{name(dataset.Name), name(dataset.Source.Name)}
}

// notePresence warns of a dataset that may not exist.
func (p *page) notePresence(dataset client.Dataset) {
	switch dataset.Presence {
	case client.PresenceRemoved:
		p.note("The dataset was removed from its source.")
	case client.PresenceReferenced:
		p.note("Only lineage names the dataset. Its schema is unknown, so it may have further columns.")
	}
}

// unless leaves out a value that goes without saying.
func unless[T ~string](value, usual T) string {
	return lo.Ternary(value == usual, "", name(string(value)))
}

func contact(owner client.Owner) string {
	return clip(owner.DisplayName+lo.Ternary(owner.Email == "", "", " ("+owner.Email+")"), lineBytes)
}

func ownerNames(ownerships []client.Ownership) []string {
	return few(lo.Uniq(lo.Map(ownerships, func(o client.Ownership, _ int) string { return o.Owner.DisplayName })))
}
