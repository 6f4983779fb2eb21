package kafka

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/samber/lo"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/headwater-catalog/headwater/internal/bus"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	batchMessages = 500
	fetchBytes    = 1 << 20  // From each broker. One record may be larger.
	maxBatchBytes = 64 << 20 // Of a producer's batch, once it is decompressed.
	// sessionTimeout is how long a killed replica keeps its partitions.
	sessionTimeout = 10 * time.Second
	// holdTimeout is how long a replica that cannot store keeps its partitions. The fault may be its own alone.
	holdTimeout  = 10 * time.Second
	firstPause   = 250 * time.Millisecond
	longestPause = 15 * time.Second
)

// Handler stores messages, and returns for each why it alone was refused, or nil. After an error some may be stored,
// and it is given them all again. So it must take any message any number of times.
type Handler func(ctx context.Context, messages []bus.Message) (refusals []error, err error)

// Consumer feeds a subscription to a handler.
type Consumer struct {
	cluster      *Cluster
	subscription Subscription
	handle       Handler
	ready        func(context.Context) error
	log          *slog.Logger
	metrics      *metrics
}

// NewConsumer returns a consumer that has not connected. One that cannot store leaves its group until ready returns nil.
func (c *Cluster) NewConsumer(subscription Subscription, handle Handler, ready func(context.Context) error, log *slog.Logger) *Consumer {
	return &Consumer{cluster: c, subscription: subscription, handle: handle, ready: ready, log: log, metrics: newMetrics()}
}

// Run consumes until ctx ends, and waits out any outage. A message's offset is committed only once the handler has
// stored it or the dead-letter topic has it.
func (c *Consumer) Run(ctx context.Context) {
	for ctx.Err() == nil {
		c.persist(ctx, "consume from Kafka", func() error { return c.consume(ctx) })
		c.persist(ctx, "store messages from Kafka", func() error { return c.ready(ctx) })
	}
}

// consume is a member of the group until ctx ends, or until it has been unable to store for holdTimeout.
func (c *Consumer) consume(ctx context.Context) error {
	forget := func(_ context.Context, _ *kgo.Client, lost map[string][]int32) { c.metrics.forgetLag(lost) }
	client, err := c.cluster.connect(append(producing(),
		kgo.ConsumerGroup(c.subscription.Group),
		kgo.ConsumeResetOffset(kgo.NewOffset().AtStart()),
		kgo.FetchIsolationLevel(kgo.ReadCommitted()),
		kgo.FetchMaxBytes(fetchBytes),
		kgo.MaxDecompressBatchBytes(maxBatchBytes),
		kgo.SessionTimeout(sessionTimeout),
		kgo.DisableAutoCommit(),
		kgo.BlockRebalanceOnPoll(),
		kgo.OnPartitionsRevoked(forget),
		kgo.OnPartitionsLost(forget),
		kgo.WithHooks(&outageLog{log: c.log, failures: c.metrics.failures}),
	)...)
	if err != nil {
		return err
	}
	defer func() {
		client.AllowRebalance()
		leaving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
		defer cancel()
		_ = client.LeaveGroupContext(leaving) // Failing that, the session runs out.
		client.Close()
	}()
	if err := c.subscription.createTopics(ctx, client); err != nil {
		return err
	}
	client.AddConsumeTopics(c.subscription.Topics...)
	c.log.InfoContext(ctx, "consuming from Kafka", "group", c.subscription.Group, "topics", c.subscription.Topics)

	for ctx.Err() == nil {
		fetches := client.PollRecords(ctx, batchMessages)
		if records := fetches.Records(); len(records) > 0 {
			c.metrics.observeLag(fetches)
			refusals, stored := c.store(ctx, records)
			if !stored {
				return nil
			}
			c.settle(ctx, client, records, refusals)
		}
		fetches.EachError(func(_ string, _ int32, err error) {
			if batch, ok := errors.AsType[*kgo.ErrDecompressTooLarge](err); ok {
				c.passOver(ctx, client, batch)
			}
		})
		client.AllowRebalance()
		if err := fetches.Err(); err != nil && ctx.Err() == nil {
			c.metrics.failures.Inc()
			c.log.WarnContext(ctx, "cannot fetch from Kafka", "error", err)
			sleep(ctx, time.Second)
		}
	}
	return nil
}

// passOver leaves a dead letter for a batch that is too large to open, at which the client would stop for good.
func (c *Consumer) passOver(ctx context.Context, client *kgo.Client, batch *kgo.ErrDecompressTooLarge) {
	letter := deadLetter(c.subscription.DeadLetters, &kgo.Record{Topic: batch.Topic, Partition: batch.Partition, Offset: batch.Offset},
		catalog.LimitExceeded("the messages before offset %d came in a batch of over %d MB", batch.NextOffset, maxBatchBytes>>20))
	setHeader(letter, omittedHeader, "true")
	if c.bury(ctx, client, []*kgo.Record{letter}) {
		c.metrics.messages.WithLabelValues("refused").Add(float64(batch.NextOffset - batch.Offset))
		c.commit(ctx, client, &kgo.Record{Topic: batch.Topic, Partition: batch.Partition, Offset: batch.NextOffset - 1, LeaderEpoch: batch.Epoch})
		client.SetOffsets(map[string]map[int32]kgo.EpochOffset{batch.Topic: {batch.Partition: {Epoch: batch.Epoch, Offset: batch.NextOffset}}})
	}
}

// store begins no further try after holdTimeout, but lets one that is under way take its time.
func (c *Consumer) store(ctx context.Context, records []*kgo.Record) (refusals []error, stored bool) {
	messages := lo.Map(records, func(record *kgo.Record, _ int) bus.Message {
		return bus.Message{Place: placeOf(record), Origin: originOf(record), Value: record.Value}
	})
	holding, cancel := context.WithTimeout(ctx, holdTimeout)
	defer cancel()
	stored = c.persist(holding, "store messages from Kafka", func() (err error) {
		refusals, err = c.handle(ctx, messages)
		return err
	})
	if !stored && ctx.Err() == nil {
		c.log.WarnContext(ctx, "leaving Kafka's partitions to other replicas, until messages can be stored again")
	}
	return refusals, stored
}

// settle writes the dead letters of records that have been handled, and commits their offsets.
func (c *Consumer) settle(ctx context.Context, client *kgo.Client, records []*kgo.Record, refusals []error) {
	refused := 0
	var letters []*kgo.Record
	for i, refusal := range refusals {
		if refusal == nil {
			continue
		}
		letters = append(letters, deadLetter(c.subscription.DeadLetters, records[i], refusal))
		// One line a batch, unless the fault may be the server's own.
		if refused++; refused == 1 || catalog.CodeOf(refusal) == catalog.CodeInternal {
			c.log.WarnContext(ctx, "a message goes to the dead-letter topic",
				"topic", records[i].Topic, "partition", records[i].Partition, "offset", records[i].Offset, "error", catalog.Detail(refusal))
		}
	}
	if c.bury(ctx, client, letters) {
		c.commit(ctx, client, records...)
		c.metrics.messages.WithLabelValues("stored").Add(float64(len(records) - refused))
		c.metrics.messages.WithLabelValues("refused").Add(float64(refused))
	}
}

func (c *Consumer) bury(ctx context.Context, client *kgo.Client, letters []*kgo.Record) bool {
	return len(letters) == 0 || c.persist(ctx, "write to the dead-letter topic", func() (err error) {
		letters, err = writeDeadLetters(ctx, client, letters)
		return err
	})
}

func (c *Consumer) commit(ctx context.Context, client *kgo.Client, records ...*kgo.Record) {
	committing, cancel := context.WithTimeout(context.WithoutCancel(ctx), 5*time.Second)
	defer cancel()
	if err := client.CommitRecords(committing, records...); err != nil {
		// The next commit covers these too. Or else they come again, which does no harm.
		c.log.WarnContext(ctx, "cannot commit offsets to Kafka", "error", err)
	}
}

// persist tries until it succeeds, and reports false if ctx ends first.
func (c *Consumer) persist(ctx context.Context, what string, try func() error) bool {
	for pause := firstPause; ctx.Err() == nil; pause = min(2*pause, longestPause) {
		err := try()
		if err == nil {
			return true
		}
		if ctx.Err() == nil {
			c.metrics.failures.Inc()
			c.log.WarnContext(ctx, "cannot "+what, "error", catalog.Detail(err), "retry", pause)
			sleep(ctx, pause)
		}
	}
	return false
}

func sleep(ctx context.Context, pause time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(pause):
	}
}
