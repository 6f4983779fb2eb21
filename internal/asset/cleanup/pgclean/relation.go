package pgclean

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"slices"

	"github.com/jackc/pgx/v5"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/usage"
)

// droppable has the word that DROP takes for each relkind that can be cleaned up.
var droppable = map[string]string{"r": "TABLE", "p": "TABLE", "v": "VIEW", "m": "MATERIALIZED VIEW"}

// relation is a row of pg_class.
type relation struct {
	OID                       uint32
	Schema, Name, Kind, Owner string
	Parent                    uint32 // Of a partition, or of a table that inherits.
	ParentName                string // As SQL.
	Bound                     string // Of a partition, as SQL.
	References                bool   // It has a foreign key.
	Owned                     bool   // The account has its owner's rights.
	MayReturn                 bool   // The account may create in its schema.
	OfExtension               bool
}

func (r relation) quoted() string { return quote(r.Schema, r.Name) }

// identity is also all that it takes to put a relation back. Its JSON form is stored.
type identity struct {
	OID    uint32 `json:"oid"`
	Schema string `json:"schema"`
	Parent uint32 `json:"parent,omitempty"`
	Bound  string `json:"bound,omitempty"`
}

func (r relation) identity() identity { return identity{r.OID, r.Schema, r.Parent, r.Bound} }

func (i identity) String() string {
	text, _ := json.Marshal(i) // Numbers and strings have a JSON form.
	return string(text)
}

func parseIdentity(text string) (i identity, err error) {
	if text != "" {
		err = json.Unmarshal([]byte(text), &i)
	}
	return i, err
}

func (s step) one(ctx context.Context, condition string, args ...any) (relation, error) {
	found, err := all(ctx, s, pgx.RowToStructByPos[relation], relationsQuery+condition, args...)
	if err != nil {
		return relation{}, err
	} else if len(found) == 0 {
		return relation{}, cleanup.ErrMissing
	}
	return found[0], nil
}

func (s step) relation(ctx context.Context, oid uint32) (relation, error) {
	return s.one(ctx, "c.oid = $1", oid)
}

func (s step) named(ctx context.Context, schema, name string) (relation, error) {
	return s.one(ctx, "n.nspname = $1 AND c.relname = $2", schema, name)
}

func (s step) partitions(ctx context.Context, r relation) ([]relation, error) {
	if r.Kind != "p" {
		return nil, nil
	}
	return all(ctx, s, pgx.RowToStructByPos[relation], relationsQuery+partitionsCondition, r.OID)
}

// aside returns the job's relation wherever it is, or the zero one, and whether that is in the job's place. A dump and
// restore of the database changes every oid, and must not make a full place look empty.
func (s step) aside(ctx context.Context) (relation, bool, error) {
	r, err := s.relation(ctx, s.identity.OID)
	if err != nil && !errors.Is(err, cleanup.ErrMissing) || r.Schema == s.job.Place.String() {
		return r, err == nil, err
	}
	if _, err := s.one(ctx, "n.nspname = $1", s.job.Place.String()); !errors.Is(err, cleanup.ErrMissing) {
		return r, false, cmp.Or(err, cleanup.Refuse("what is in the schema %s is not what was moved there; move it back or drop it yourself", s.job.Place))
	}
	return r, false, nil
}

// atHome returns what has the target's name now.
func (s step) atHome(ctx context.Context) (relation, error) {
	table, err := s.named(ctx, s.job.Schema, s.job.Name)
	if err != nil || s.job.Partition == "" {
		return table, err
	}
	// A partition's name leaves out its table's schema.
	name := append([]string{table.Schema}, catalog.SplitName(s.job.Partition)...)
	return s.one(ctx, belowCondition+" AND n.nspname = $2 AND c.relname = $3", table.OID, name[len(name)-2], name[len(name)-1])
}

func (s step) checkMovable(ctx context.Context, r relation) error {
	switch {
	case droppable[r.Kind] == "":
		return cleanup.Refuse("it is neither a table nor a view that PostgreSQL holds itself")
	case r.OfExtension:
		return cleanup.Refuse("it belongs to an extension")
	case r.Parent != 0 && s.job.Partition == "":
		return cleanup.Refuse("it is a part of %s", r.ParentName)
	case !r.Owned:
		return cleanup.Refuse("the account for clean-up must be a member of %s, which owns it", r.Owner)
	case !r.MayReturn:
		return cleanup.Refuse("the account for clean-up could not put it back: it needs CREATE on the schema %s", r.Schema)
	}
	partitions, err := s.partitions(ctx, r)
	if err != nil {
		return err
	}
	if i := slices.IndexFunc(partitions, func(p relation) bool { return p.Schema != r.Schema }); i >= 0 {
		return cleanup.Refuse("its partition %s.%s is in another schema", partitions[i].Schema, partitions[i].Name)
	}
	if _, err := s.dependents(ctx, r, s.job.With); err != nil {
		return err
	}
	if err := s.checkBound(ctx, r); err != nil {
		return err
	}
	return s.checkUnseenReaders(ctx, r)
}

// lastValue matches the end of a range, or the last of a list.
var lastValue = regexp.MustCompile(`(?:'([^']*)'|(\d+))\)$`)

// checkBound is for a partition whose name has been given to later days since it was collected.
func (s step) checkBound(ctx context.Context, r relation) error {
	if s.job.Before.IsZero() {
		return nil
	}
	top, err := s.one(ctx, topCondition, r.OID)
	if err != nil {
		return err
	}
	match := lastValue.FindStringSubmatch(top.Bound)
	later := func(calendar usage.Calendar) bool {
		end, dated := calendar.Oldest(func(key string) []string { return lo.Ternary(key == "", nil, []string{match[1] + match[2]}) })
		return dated && end.After(s.job.Before)
	}
	if match == nil || later(usage.Calendar{Date: "key"}) || later(usage.Calendar{Year: "key"}) {
		return cleanup.Refuse("it holds later days than the catalog knows of (%s); collect the source again", top.Bound)
	}
	return nil
}

// checkUnseenReaders looks for those that neither a query log nor pg_depend shows.
func (s step) checkUnseenReaders(ctx context.Context, r relation) error {
	publications, err := all(ctx, s, pgx.RowTo[string], publicationsQuery, r.OID)
	if err != nil {
		return err
	} else if len(publications) > 0 {
		return cleanup.Refuse("the publication %s replicates it", publications[0])
	}
	type function struct{ Name, Body string }
	for _, name := range slices.Compact([]string{s.job.Name, r.Name}) {
		functions, err := all(ctx, s, pgx.RowToStructByPos[function], functionsQuery, name)
		if err != nil {
			return err
		}
		mentions := cleanup.Mentions(name)
		if i := slices.IndexFunc(functions, func(f function) bool { return mentions(f.Body) }); i >= 0 {
			return cleanup.Refuse("the function %s names it, and no query log shows what functions do", functions[i].Name)
		}
	}
	return nil
}

// dependent is something that a drop would need CASCADE for.
type dependent struct {
	Description  string
	Schema, Name string // Of the view, or of the table that has the foreign key. Empty for all else.
	ForeignKey   string
}

// dependents refuses any but the views and foreign keys of the plan's items, at home among with or in their places.
func (s step) dependents(ctx context.Context, r relation, with []connection.Table) ([]dependent, error) {
	dependents, err := all(ctx, s, pgx.RowToStructByPos[dependent], dependentsQuery, r.OID)
	for _, d := range dependents {
		table := connection.Table{Database: s.job.Database, Schema: d.Schema, Name: d.Name}
		if !slices.Contains(with, table) && !s.job.Place.Neighbors(d.Schema) {
			return nil, cleanup.Refuse("%s depends on it", d.Description)
		}
	}
	return dependents, err
}
