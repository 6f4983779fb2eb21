package kafka

import (
	"context"
	"errors"
	"fmt"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kerr"
	"github.com/twmb/franz-go/pkg/kgo"
)

// replayGroup holds how far the dead letters have been dealt with. It has offsets and never a member.
func (s Subscription) replayGroup() string { return s.Group + ".replay" }

// DeadLetters shows each dead letter that has been neither replayed nor discarded.
func (c *Cluster) DeadLetters(ctx context.Context, s Subscription, show func(DeadLetter) error) error {
	return c.eachWaiting(ctx, s, func(_ *kgo.Client, record *kgo.Record) error { return show(readDeadLetter(record)) }, false)
}

// Replay sends the waiting dead letters back to their topics. One that is refused again becomes a new dead letter.
// skipped counts those that have no value or topic. If it is interrupted some are sent twice, and still count once.
func (c *Cluster) Replay(ctx context.Context, s Subscription) (replayed, skipped int, err error) {
	err = c.eachWaiting(ctx, s, func(client *kgo.Client, record *kgo.Record) error {
		letter := readDeadLetter(record)
		if letter.Omitted || letter.Topic == "" {
			skipped++
			return nil
		}
		if err := client.ProduceSync(ctx, forward(letter.Topic, record)).FirstErr(); err != nil {
			return fmt.Errorf("publish to the topic %s: %w", letter.Topic, err)
		}
		replayed++
		return nil
	}, true)
	return replayed, skipped, err
}

// Discard passes over the waiting dead letters. The topic keeps them for as long as it would have.
func (c *Cluster) Discard(ctx context.Context, s Subscription) (discarded int, err error) {
	err = c.eachWaiting(ctx, s, func(*kgo.Client, *kgo.Record) error { discarded++; return nil }, true)
	return discarded, err
}

// eachWaiting stops at the letters that were there when it began, so a replay never chases its own.
func (c *Cluster) eachWaiting(ctx context.Context, s Subscription, visit func(*kgo.Client, *kgo.Record) error, advance bool) error {
	client, err := c.reach(ctx, append(producing(), kgo.FetchMaxBytes(fetchBytes), kgo.KeepControlRecords())...)
	if err != nil {
		return err
	}
	defer client.Close()
	admin := kadm.NewClient(client)
	starts, ends, err := s.waiting(ctx, admin)
	if errors.Is(err, kerr.UnknownTopicOrPartition) {
		// An empty list would hide a misspelt name.
		return fmt.Errorf("the dead-letter topic %s does not exist: a server creates it when it first consumes; "+
			"if one has, give its --kafka-brokers and --kafka-dead-letter-topic", s.DeadLetters)
	} else if err != nil {
		return fmt.Errorf("read the topic %s: %w", s.DeadLetters, err)
	}
	client.AddConsumePartitions(map[string]map[int32]kgo.Offset{s.DeadLetters: starts})

	for len(ends) > 0 {
		polling, cancel := context.WithTimeout(ctx, patience)
		fetches := client.PollRecords(polling, batchMessages)
		cancel()
		if err := fetches.Err(); err != nil {
			return fmt.Errorf("read the topic %s: %w", s.DeadLetters, err)
		}
		var done kadm.Offsets
		for record := range fetches.RecordsAll() {
			end, wanted := ends[record.Partition]
			if record.Offset+1 >= end {
				delete(ends, record.Partition)
			}
			if !wanted || record.Offset >= end {
				continue
			}
			if !record.Attrs.IsControl() {
				if err := visit(client, record); err != nil {
					return err
				}
			}
			done.AddOffset(record.Topic, record.Partition, record.Offset+1, -1)
		}
		if advance && len(done) > 0 {
			if err := admin.CommitAllOffsets(ctx, s.replayGroup(), done); err != nil {
				return fmt.Errorf("commit the offsets of the group %s: %w", s.replayGroup(), err)
			}
		}
	}
	return nil
}

// waiting returns where the waiting letters start and end, for each partition that has any.
func (s Subscription) waiting(ctx context.Context, admin *kadm.Client) (starts map[int32]kgo.Offset, ends map[int32]int64, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	first, err := admin.ListStartOffsets(ctx, s.DeadLetters)
	if err = errors.Join(err, first.Error()); err != nil {
		return nil, nil, err
	}
	last, err := admin.ListEndOffsets(ctx, s.DeadLetters)
	if err = errors.Join(err, last.Error()); err != nil {
		return nil, nil, err
	}
	committed, err := admin.FetchOffsets(ctx, s.replayGroup())
	if err = errors.Join(err, committed.Error()); err != nil && !errors.Is(err, kerr.GroupIDNotFound) {
		return nil, nil, err
	}
	starts, ends = map[int32]kgo.Offset{}, map[int32]int64{}
	for partition, end := range last[s.DeadLetters] {
		start := first[s.DeadLetters][partition].Offset
		if done, ok := committed.Lookup(s.DeadLetters, partition); ok && done.At <= end.Offset {
			start = max(start, done.At)
		}
		if start < end.Offset {
			starts[partition], ends[partition] = kgo.NewOffset().At(start), end.Offset
		}
	}
	return starts, ends, nil
}
