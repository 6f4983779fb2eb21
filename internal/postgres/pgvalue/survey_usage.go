package pgvalue

import (
	"bytes"
	"context"
	"strconv"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/estate"
)

const usageScan = `
SELECT name_id, day, user_name, reads, piped, writes, unbounded, CASE WHEN reads > unbounded THEN ages END
FROM usage_days WHERE tenant = $1 AND day >= $3 AND ($2::name_id[] IS NULL OR name_id = ANY ($2))`

// account is a user of the sources.
type account struct {
	name     string
	number   int32
	pipeline bool
}

func (s *surveyor) readUsage(ctx context.Context) error {
	pipelines, accounts := lo.Keyify(s.Settings.PipelineAccounts), map[string]*account{}
	var readings []estate.Link // From an account to a dataset.
	err := scan(ctx, s.tx, func(r row) {
		i, ok := s.index.find(r.id(0))
		if !ok {
			return
		}
		user := accounts[string(r[2])]
		if user == nil {
			name := string(r[2])
			user = &account{name, int32(len(accounts)), lo.HasKey(pipelines, name)}
			accounts[name] = user
		}
		d, day, reads, piped := &s.Datasets[i], r.day(1), r.bigint(3), r.bigint(4)
		// Without an edge, nothing says what became of a pipeline's read, so it counts.
		if user.pipeline && s.feeds[i] {
			piped = reads
		}
		if d.PipelineReads += piped; reads > piped {
			d.Reads, d.LastRead = d.Reads+reads-piped, max(d.LastRead, day)
			if user.name != "" {
				readings = append(readings, estate.Link{From: user.number, To: i})
			}
		}
		if writes := r.bigint(5); writes > 0 {
			d.LastWrite = max(d.LastWrite, day)
		}
		if layout, unbounded := d.Particulars().Layout, r.bigint(6); layout != nil {
			layout.Bounded, layout.Unbounded = layout.Bounded+reads-unbounded, layout.Unbounded+unbounded
			if r[7] != nil {
				layout.Saw(estate.Reach{Days: greatestKey(r.json(7)), Reader: user.name, On: day})
			}
		}
	}, usageScan, s.tenant, s.names, s.since)
	s.countReaders(len(accounts), readings)
	return err
}

func (s *surveyor) countReaders(accounts int, readings []estate.Link) {
	readers := estate.Gather(len(s.Datasets), readings)
	lastCounted := make([]*estate.Dataset, accounts)
	for i := range s.Datasets {
		d := &s.Datasets[i]
		for _, account := range readers.Into(int32(i)) {
			if lastCounted[account] != d {
				lastCounted[account] = d
				d.Readers++
			}
		}
	}
}

// greatestKey reads an object from numbers to numbers, such as {"7": 2, "30": 1}.
func greatestKey(object []byte) (greatest int) {
	for {
		_, rest, _ := bytes.Cut(object, []byte{'"'})
		key, rest, found := bytes.Cut(rest, []byte{'"'})
		if !found {
			return greatest
		}
		n, _ := strconv.Atoi(string(key))
		greatest, object = max(greatest, n), rest
	}
}
