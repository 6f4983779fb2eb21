package mysqlclean

import (
	"cmp"
	"context"

	"github.com/headwater-catalog/headwater/internal/asset/cleanup"
	"github.com/headwater-catalog/headwater/internal/mysqlsource"
)

// A partition cannot leave its table, so it trades its rows with an empty table in the quarantine. An exchange undoes
// itself when it is repeated; whether it has happened shows in which of the two has rows.

func (s step) exchangeOut(ctx context.Context) error {
	if full, err := s.asideHasRows(ctx); full || err != nil {
		return err
	}
	if err := s.makePlace(ctx); err != nil {
		return err
	}
	for _, statement := range []string{
		"DROP TABLE IF EXISTS " + s.aside,
		"CREATE TABLE " + s.aside + " LIKE " + s.home,
		"ALTER TABLE " + s.aside + " REMOVE PARTITIONING",
	} {
		if err := s.run(ctx, "%s", statement); err != nil {
			return err
		}
	}
	return s.exchange(ctx)
}

func (s step) exchangeBack(ctx context.Context) error {
	full, err := s.asideHasRows(ctx)
	if err != nil {
		return err
	}
	held, err := s.has(ctx, s.place)
	if err != nil {
		return err
	}
	filled, err := s.hasRows(ctx, s.home+" PARTITION ("+mysqlsource.Quote(s.job.Partition)+")")
	switch {
	case err != nil:
		return err
	case full && filled:
		return cleanup.ErrNameTaken
	case !held && !filled:
		return cmp.Or(s.removePlace(ctx), cleanup.ErrGone)
	case full:
		if err := s.exchange(ctx); err != nil {
			return err
		}
		if full, err = s.asideHasRows(ctx); err != nil {
			return err
		} else if full {
			return cleanup.Refuse("it is back, but rows that were written to it just then are now in %s; insert them again, and empty that table", s.aside)
		}
	}
	if err := s.run(ctx, "DROP TABLE IF EXISTS %s", s.aside); err != nil {
		return err
	}
	return s.removePlace(ctx)
}

func (s step) exchange(ctx context.Context) error {
	return s.run(ctx, "ALTER TABLE %s EXCHANGE PARTITION %s WITH TABLE %s", s.home, mysqlsource.Quote(s.job.Partition), s.aside)
}

func (s step) asideHasRows(ctx context.Context) (bool, error) {
	if held, err := s.has(ctx, s.place); !held {
		return false, err
	}
	return s.hasRows(ctx, s.aside)
}

// hasRows names the quarantine, which is how query history knows a statement for clean-up's own.
func (s step) hasRows(ctx context.Context, from string) (has bool, err error) {
	err = s.QueryRowContext(ctx, "SELECT EXISTS (SELECT 1 FROM "+from+") AS "+mysqlsource.Quote(s.place)).Scan(&has)
	return has, err
}
