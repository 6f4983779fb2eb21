package hiveclean

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

const (
	tableBatch = 100
	// censusLife lets the items of a plan share one reading of the whole metastore.
	censusLife = time.Minute
)

// census is every folder and view of a metastore, which has no way to ask who uses a folder or a table.
type census struct {
	takenAt time.Time
	folders []folder
	views   map[connection.Table]string
}

// folder is the location of a database, a table or a partition.
type folder struct {
	key       string
	table     connection.Table // Without a name for a database.
	partition []string
}

func (f folder) String() string {
	switch {
	case f.table.Name == "":
		return "the database " + f.table.Database
	case f.partition == nil:
		return fmt.Sprintf("the table %s.%s", f.table.Database, f.table.Name)
	default:
		return fmt.Sprintf("the partition %s of %s.%s", strings.Join(f.partition, "/"), f.table.Database, f.table.Name)
	}
}

// folderKey ends in a slash, and is the same for all spellings of one folder. A cluster goes by several names, so only
// an object store's bucket counts: that errs towards taking two folders for one.
func folderKey(location string) string {
	scheme, rest, hasScheme := strings.Cut(location, ":")
	if !hasScheme || strings.Contains(scheme, "/") {
		scheme, rest = "", location
	}
	var bucket string
	if after, hasAuthority := strings.CutPrefix(rest, "//"); hasAuthority {
		bucket, rest, _ = strings.Cut(after, "/")
	}
	if !slices.Contains([]string{"s3", "s3a", "s3n", "gs"}, strings.ToLower(scheme)) {
		bucket = ""
	}
	return strings.ToLower(bucket[strings.LastIndexByte(bucket, '@')+1:]) + strings.TrimSuffix(path.Clean("/"+rest), "/") + "/"
}

// checkFolders refuses to move or delete a folder that is, holds or lies within that of another table or partition.
func (e *Executor) checkFolders(ctx context.Context, s subject, name connection.Table) error {
	if !isManaged(s.table) {
		return nil
	}
	if !s.partial {
		return e.checkUnshared(ctx, s, func(f folder, _ bool) bool { return f.table == name })
	}
	values := s.partitions[0].Values
	return e.checkUnshared(ctx, s, func(f folder, above bool) bool {
		// A holder at the very folder is this job's own, from an attempt that was cut off: a partition is in one plan only.
		holder := f.table.Database == catalog.Quarantine && !above && (f.partition == nil || slices.Equal(f.partition, values)) &&
			f.key == folderKey(locationOf(s.partitions[0]))
		return holder || f.table == name && (slices.Equal(f.partition, values) || f.partition == nil && above)
	})
}

// checkPartitionFolders is checkFolders for a partition that its holder has.
func (e *Executor) checkPartitionFolders(ctx context.Context, table *hms.Table, holder subject, job cleanup.Job) error {
	if !isManaged(table) {
		return nil
	}
	return e.checkUnshared(ctx, holder, func(f folder, above bool) bool {
		return f.table == placeOf(job) || f.table == job.Table && f.partition == nil && above
	})
}

// checkUnshared asks own about each folder that overlaps one of the subject's. A folder is above one that it holds.
func (e *Executor) checkUnshared(ctx context.Context, s subject, own func(f folder, above bool) bool) error {
	c, err := e.takeCensus(ctx)
	if err != nil {
		return err
	}
	keys := lo.Uniq(lo.Map(s.locations(), func(location string, _ int) string { return folderKey(location) }))
	slices.Sort(keys)
	isKey := lo.Keyify(keys)
	for _, f := range c.folders {
		inside := false
		for end := len(f.key); end > 0 && !inside; end = strings.LastIndexByte(f.key[:end-1], '/') + 1 {
			inside = lo.HasKey(isKey, f.key[:end])
		}
		next, _ := slices.BinarySearch(keys, f.key)
		above := !inside && next < len(keys) && strings.HasPrefix(keys[next], f.key) && f.table.Name != ""
		if (inside || above) && !own(f, above) {
			return cleanup.Refuse("it shares its folder with %s", f)
		}
	}
	return nil
}

// checkViews allows the plan's own views, at home or in their places.
func (e *Executor) checkViews(ctx context.Context, name connection.Table, job cleanup.Job) error {
	c, err := e.takeCensus(ctx)
	if err != nil {
		return err
	}
	namesTable, namesDatabase := cleanup.Mentions(name.Name), cleanup.Mentions(name.Database)
	for view, text := range c.views {
		planned := view == name || slices.Contains(job.With, view) || view.Database == catalog.Quarantine && job.Place.Neighbors(view.Name)
		if !planned && namesTable(text) && (view.Database == name.Database || namesDatabase(text)) {
			return cleanup.Refuse("the view %s.%s depends on it", view.Database, view.Name)
		}
	}
	return nil
}

// takeCensus fails if any part of the metastore cannot be read, as that part may use the folder.
func (e *Executor) takeCensus(ctx context.Context) (*census, error) {
	if e.census != nil && time.Since(e.census.takenAt) < censusLife {
		return e.census, nil
	}
	databases, err := e.client.GetAllDatabases(ctx)
	if err != nil {
		return nil, err
	}
	c := &census{views: map[connection.Table]string{}}
	for _, database := range databases {
		if err := e.count(ctx, c, database); err != nil {
			return nil, fmt.Errorf("cannot tell what the database %s uses: %w", database, metastore.Explain(err))
		}
	}
	c.takenAt, e.census = time.Now(), c
	return c, nil
}

func (e *Executor) count(ctx context.Context, c *census, name string) error {
	database, err := e.client.GetDatabase(ctx, name)
	if err != nil {
		return err
	}
	c.add(connection.Table{Database: name}, nil, database.GetLocationUri())
	names, err := e.client.GetAllTables(ctx, name)
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(names, tableBatch) {
		answer, err := e.client.GetTableObjectsByNameReq(ctx, &hms.GetTablesRequest{DbName: name, TblNames: batch, Capabilities: metastore.Capabilities})
		if err != nil {
			return err
		} else if len(answer.Tables) < len(batch) {
			return fmt.Errorf("it lists %d tables and shows %d", len(batch), len(answer.Tables))
		}
		for _, t := range answer.Tables {
			table := connection.Table{Database: name, Name: t.TableName}
			if text := t.GetViewExpandedText() + " " + t.GetViewOriginalText(); text != " " {
				c.views[table] = text
			}
			c.add(table, nil, locationsOf(t)...)
			partitions, err := e.partitions(ctx, t)
			if err != nil {
				return err
			}
			for _, p := range partitions {
				c.add(table, p.Values, locationOf(p))
			}
		}
	}
	return nil
}

func (c *census) add(table connection.Table, partition []string, locations ...string) {
	for _, location := range lo.Compact(locations) {
		c.folders = append(c.folders, folder{folderKey(location), table, partition})
	}
}

// rename leaves the table its old folders, even if they have moved. That can only refuse too much.
func (c *census) rename(from, to connection.Table) {
	for i := range c.folders {
		if c.folders[i].table == from {
			c.folders[i].table = to
		}
	}
	if text, isView := c.views[from]; isView {
		delete(c.views, from)
		c.views[to] = text
	}
}
