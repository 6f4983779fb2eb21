package online

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/metastore/warehouse"
)

// sparkPath is the parameter of a SerDe in which Spark keeps the folder of a table in a format of its own.
const sparkPath = "path"

// OccupantReader finds whose files are where.
type OccupantReader interface {
	// Occupants returns the tables that are at or in some folders, and the partitions there that lie outside their tables.
	// Dropped tables count if they were external.
	Occupants(ctx context.Context, folders []string) ([]Occupant, error)
	// TablesAt returns the tables that are exactly at some folders. A dropped one counts if it was external, until
	// another table has taken over its folder.
	TablesAt(ctx context.Context, folders []string) ([]*Table, error)
	// PartitionOccupants returns a table's partitions whose folders are not called after them. Given prefixes, it reads
	// all of them, and adds those whose locations start with one.
	PartitionOccupants(ctx context.Context, table *Table, prefixes []string) ([]Occupant, error)
}

// Occupant is a table, or a partition of one, with the folder of its files.
type Occupant struct {
	ID        uuid.UUID
	Name      TableName
	Partition string
	Folder    string
	Dropped   bool
}

// SparkPath returns where Spark looks for the table's files, in its normal form. It is empty if that is at its location.
func (t *Table) SparkPath() string {
	location, _ := warehouse.Parse(t.Sd.GetLocation()) // A view has none.
	folder, err := location.Resolve(lo.FromPtr(t.Sd.SerdeInfo).Parameters[sparkPath])
	if err != nil || folder.String() == t.Sd.GetLocation() {
		return ""
	}
	return folder.String()
}

// neighbors is what others have in some folders, which whatever is done to those must spare.
type neighbors map[warehouse.Location]neighborhood

type neighborhood struct {
	spare []warehouse.Location
	// sharer is set if all of the folder is another table's too. The folder is then among what is to be spared.
	sharer *TableName
}

// place sorts occupants into the folders that they are in.
func (c *change) place(occupants []Occupant, folders []warehouse.Location) neighbors {
	n, asked := neighbors{}, lo.Keyify(folders)
	for _, o := range occupants {
		at, _ := c.warehouse.Resolve(o.Folder) // What cannot be read is in no folder.
		for folder := at; c.warehouse.Holds(folder); folder = folder.Parent() {
			if lo.HasKey(asked, folder) {
				hood := n[folder]
				if hood.spare = append(hood.spare, at); folder == at {
					hood.sharer = &o.Name
				}
				n[folder] = hood
			}
		}
	}
	return n
}

// neighborsOfTable looks into folders of a table, for all that is not its own.
func (c *change) neighborsOfTable(ctx context.Context, table *Table, folders ...warehouse.Location) (neighbors, error) {
	occupants, err := c.tx.Occupants(ctx, texts(folders))
	if err != nil {
		return nil, err
	}
	return c.neighborsAmong(ctx, table, slices.DeleteFunc(occupants, func(o Occupant) bool { return o.ID == table.ID }), folders)
}

// neighborsOfPartitions looks into the folders of some partitions, one for each. The rest of their table counts as a neighbor.
func (c *change) neighborsOfPartitions(ctx context.Context, table *Table, partitions []Partition, folders []warehouse.Location) (neighbors, error) {
	occupants, err := c.tx.Occupants(ctx, texts(folders))
	if err != nil {
		return nil, err
	}
	chosen := lo.Reject(folders, func(folder warehouse.Location, i int) bool {
		home, _ := c.homeOfPartition(table, partitions[i])
		return folder == home
	})
	siblings, err := c.tx.PartitionOccupants(ctx, table, texts(chosen))
	if err != nil {
		return nil, err
	}
	own := lo.Keyify(namesOfPartitions(partitions))
	occupants = slices.DeleteFunc(append(occupants, siblings...), func(o Occupant) bool { return o.ID == table.ID && lo.HasKey(own, o.Partition) })
	return c.neighborsAmong(ctx, table, occupants, folders)
}

func (c *change) neighborsAmong(ctx context.Context, table *Table, occupants []Occupant, folders []warehouse.Location) (neighbors, error) {
	// What was made at the very folder of a dropped external table has taken over its files.
	own := lo.Keyify(texts(folders))
	occupants = slices.DeleteFunc(occupants, func(o Occupant) bool { return o.Dropped && lo.HasKey(own, o.Folder) })

	hosts, err := c.tablesAbove(ctx, folders...)
	if err != nil {
		return nil, err
	}
	for _, host := range slices.DeleteFunc(hosts, func(host *Table) bool { return host.ID == table.ID }) {
		claims, err := c.claimsOf(ctx, host, table, folders)
		if err != nil {
			return nil, err
		}
		occupants = append(occupants, claims...)
	}
	return c.place(occupants, folders), nil
}

// claimsOf returns what a host, which lies above some folders of a table, has in them. One that is external or held has all of each.
func (c *change) claimsOf(ctx context.Context, host, table *Table, folders []warehouse.Location) ([]Occupant, error) {
	database, err := findDatabase(ctx, c.tx, table.DbName)
	if err != nil {
		return nil, err
	}
	home, err := c.homeOf(table, database)
	if err != nil {
		return nil, err
	}
	at, _ := c.warehouse.Resolve(cmp.Or(host.SparkPath(), host.Sd.GetLocation())) // What cannot be read is above no folder.
	inside := lo.Filter(folders, func(folder warehouse.Location, _ int) bool { return folder.Within(at) })
	// Where the table's name has put it does not count, or one careless table at a database's folder would pin all the others.
	named, claimed := lo.FilterReject(inside, func(folder warehouse.Location, _ int) bool { return folder.Within(home) && !at.Within(home) })
	if len(named) > 0 {
		if err := c.checkNotHeld(ctx, host, "have its files in "+home.String()+" changed"); err != nil {
			return nil, err
		}
	}
	matters, err := c.holds(ctx, host.Name())
	if err != nil {
		return nil, err
	}
	if !host.isExternal() && len(matters) == 0 {
		return c.tx.PartitionOccupants(ctx, host, texts(claimed))
	}
	partitions, err := c.tx.PartitionOccupants(ctx, host, nil)
	return append(partitions, lo.Map(claimed, func(folder warehouse.Location, _ int) Occupant {
		return Occupant{ID: host.ID, Name: host.Name(), Folder: folder.String()}
	})...), err
}

func (c *change) tablesAbove(ctx context.Context, folders ...warehouse.Location) ([]*Table, error) {
	var above []warehouse.Location
	for _, folder := range folders {
		for folder = folder.Parent(); c.warehouse.Holds(folder); folder = folder.Parent() {
			above = append(above, folder)
		}
	}
	return c.tx.TablesAt(ctx, texts(lo.Uniq(above)))
}

func texts(folders []warehouse.Location) []string {
	return lo.Map(folders, func(folder warehouse.Location, _ int) string { return folder.String() })
}
