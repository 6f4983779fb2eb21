package pgstandards

import (
	"context"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
	"github.com/headwater-catalog/headwater/internal/standards"
)

// news is what a check has for the change feed: all the violations that came and went while they are few, and else a sample.
type news struct {
	gone, came []note
	count      int

	sample  []note
	sampled map[catalog.OwnerID]int // How many datasets of each owner are in it. Zero stands for no owner.
}

// note is a violation as pgchangefeed reads it.
type note struct {
	Subject uuid.UUID `json:"subject"`
	Origin  string    `json:"origin"`
	Column  string    `json:"column"`
	Text    string    `json:"text"`
}

func (n note) dataset() catalog.DatasetID { return catalog.DatasetID(n.Subject) }

func (n *news) add(gone, came []note) {
	if n.count += len(gone) + len(came); n.count <= standards.MaxAnnounced {
		n.gone, n.came = append(n.gone, gone...), append(n.came, came...)
	}
}

// sample takes those of a batch's new violations whose owners have not yet had their share.
func (c *check) sample(ctx context.Context, came []note) error {
	if len(came) == 0 {
		return nil
	}
	byDataset := lo.PartitionBy(came, note.dataset)
	ids := lo.Map(byDataset, func(notes []note, _ int) catalog.DatasetID { return notes[0].dataset() })
	rows, err := c.queries.ChangeDatasetOwners(ctx, c.tenant, ids, nil)
	owners := lo.GroupByMap(rows, func(row dbsqlc.ChangeDatasetOwnersRow) (catalog.DatasetID, catalog.OwnerID) {
		return row.DatasetID, row.OwnerID
	})
	for i, notes := range byDataset {
		theirs := lo.Uniq(lo.ValueOr(owners, ids[i], []catalog.OwnerID{{}}))
		if lo.SomeBy(theirs, func(owner catalog.OwnerID) bool { return c.news.sampled[owner] < standards.SampledDatasets }) {
			c.news.sample = append(c.news.sample, lo.Take(notes, standards.SampledViolations)...)
			for _, owner := range theirs {
				c.news.sampled[owner]++
			}
		}
	}
	return err
}

func (c *check) announce(ctx context.Context) error {
	gone, came := c.news.gone, c.news.came
	if c.news.count > standards.MaxAnnounced {
		gone, came = nil, c.news.sample
	}
	if len(gone)+len(came) == 0 {
		return nil
	}
	return c.queries.ViolationsNote(ctx, c.tenant, int32(len(gone)+len(came)), encode(gone), encode(came))
}
