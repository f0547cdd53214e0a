// Package byhand is the rating example as a careful programmer would write it in Go, with the stock NATS client and DuckDB driver.
// The benchmark compares the container with it.
//
// An event takes effect exactly once: a batch's ratings, alerts, failures, event ids and stream position commit together, and
// reading resumes after that position, so nothing needs acknowledging.
package byhand

import (
	"context"
	"errors"
	"fmt"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"millrace/internal/events/testbus"
)

// The rule: rating = (2 × rating + points) mod Modulus, with an alert when that is over High.
const (
	Modulus = 1_000_003
	High    = 900_000
)

const batchLimit = 8192

// Options say what to read and where to write.
type Options struct {
	URL, Database string
	Answers       string // the subject that gets each event's id after its commit, if any
	Drain         bool   // stop when the stream is read
}

// Consume rates the orders of the stream until ctx ends.
func Consume(ctx context.Context, o Options) (err error) {
	b, err := openBooks(o.Database)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.close()) }()
	connection, err := nats.Connect(o.URL)
	if err != nil {
		return err
	}
	defer connection.Close()
	streams, err := jetstream.New(connection)
	if err != nil {
		return err
	}
	stream, err := streams.Stream(ctx, testbus.Stream)
	if err != nil {
		return err
	}
	last := stream.CachedInfo().State.LastSeq
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{DeliverPolicy: jetstream.DeliverByStartSequencePolicy, OptStartSeq: b.position + 1})
	if err != nil {
		return err
	}
	// The next batch is parsed while this one commits.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	orders := make(chan order, batchLimit)
	reading, err := consumer.Consume(func(m jetstream.Msg) {
		if about, err := m.Metadata(); err == nil {
			select {
			case orders <- parse(about.Sequence.Stream, m.Data()):
			case <-ctx.Done():
			}
		}
	}, jetstream.PullMaxMessages(batchLimit))
	if err != nil {
		return err
	}
	defer reading.Stop()

	var batch []order
	for ctx.Err() == nil && (!o.Drain || b.position < last) {
		select {
		case first := <-orders:
			batch = append(batch[:0], first)
		case <-ctx.Done():
			continue
		}
		for range len(orders) {
			batch = append(batch, <-orders)
		}
		if err := b.commit(batch); err != nil {
			return err
		}
		for i := 0; o.Answers != "" && i < len(batch); i++ {
			if err := connection.Publish(o.Answers, fmt.Appendf(nil, `{"event":%q}`, batch[i].id)); err != nil {
				return err
			}
		}
	}
	return connection.Flush()
}
