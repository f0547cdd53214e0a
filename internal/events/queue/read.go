package queue

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

// ErrAway says that there is no connection to the broker.
var ErrAway = errors.New("the broker cannot be reached")

const (
	consumerName = "container"
	batchEntries = 1024
	batchBytes   = 1 << 20
	readAhead    = 16 << 20 // more than the largest message
)

// reader is the part of a Queue that only the reader's goroutine touches.
type reader struct {
	identity   string
	fault      error // met while the last batch was being filled
	messages   jetstream.MessagesContext
	deliveries uint64 // by the present consumer
	reconnects uint64 // of the connection, when that was made
}

// Batch is entries that were read together.
type Batch struct {
	Entries  []Entry
	Bytes    int
	messages []jetstream.Msg
	with     int64 // how many entries the stream has had, up to the last of these
}

// Next waits up to a second for an entry, and returns it with those that are waiting behind it, up to a bounded size.
// After an error it starts again at the oldest entry that has not been acknowledged.
func (q *Queue) Next(ctx context.Context) (*Batch, error) {
	if fault := q.fault; fault != nil {
		q.fault = nil
		return nil, fault
	}
	batch := &Batch{}
	for {
		message, meta, err := q.receive(ctx)
		if err != nil {
			q.hangUp()
			if len(batch.Entries) > 0 {
				q.fault = err
				return batch, nil
			}
			return nil, err
		}
		if message == nil {
			return batch, nil
		}
		q.add(batch, message, meta)
		batch.Bytes += len(message.Data())
		if meta.Sequence.Stream >= q.tail.Load() || len(batch.Entries) >= batchEntries || batch.Bytes >= batchBytes {
			return batch, nil
		}
	}
}

var errOutOfStep = errors.New("the broker's deliveries were interrupted")

// receive returns the next message in order, or none after a second. It fails whenever one might have been missed.
func (q *Queue) receive(ctx context.Context) (jetstream.Msg, *jetstream.MsgMetadata, error) {
	if !q.conn.IsConnected() {
		return nil, nil, ErrAway
	}
	if q.messages == nil {
		if err := q.subscribe(ctx); err != nil {
			return nil, nil, err
		}
	}
	if q.conn.Stats().Reconnects != q.reconnects {
		return nil, nil, errOutOfStep
	}
	waiting, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	message, err := q.messages.Next(jetstream.NextContext(waiting))
	if err != nil {
		if waiting.Err() != nil {
			err = ctx.Err()
		}
		return nil, nil, err
	}
	meta, err := message.Metadata()
	if q.deliveries++; err != nil || meta.Sequence.Consumer != q.deliveries || meta.NumDelivered > 1 {
		return nil, nil, errOutOfStep
	}
	return message, meta, nil
}

// subscribe replaces the consumer. The old one would hold back what it had delivered until its ack wait was over,
// and deliver later messages first. A new one starts at the oldest that is unacknowledged.
func (q *Queue) subscribe(ctx context.Context) error {
	q.reconnects = q.conn.Stats().Reconnects
	stream, err := q.findStream(ctx)
	if err != nil {
		return err
	}
	if err := stream.DeleteConsumer(ctx, consumerName); err != nil && !errors.Is(err, jetstream.ErrConsumerNotFound) {
		return err
	}
	consumer, err := stream.CreateConsumer(ctx, jetstream.ConsumerConfig{
		Durable: consumerName, AckPolicy: jetstream.AckExplicitPolicy, AckWait: 24 * time.Hour, MaxAckPending: 16 * batchEntries, MemoryStorage: true,
	})
	if err != nil {
		return err
	}
	q.deliveries = 0
	q.messages, err = consumer.Messages(jetstream.PullMaxBytes(readAhead), jetstream.PullExpiry(10*time.Second))
	return err
}

func (q *Queue) hangUp() {
	if q.messages != nil {
		q.messages.Stop()
		q.messages = nil
	}
}

func (q *Queue) add(batch *Batch, message jetstream.Msg, meta *jetstream.MsgMetadata) {
	before, entries, err := unpack(message.Data())
	if err != nil {
		entries = []Entry{{Body: message.Data(), Origin: q.subject, Fault: err.Error(), Arrived: meta.Timestamp}}
	} else {
		batch.with = before + int64(len(entries))
	}
	// The time is there because a broker that lost unsynced messages gives their numbers out again.
	prefix := q.identity + "/" + strconv.FormatUint(meta.Sequence.Stream, 10) + "/" + strconv.FormatInt(meta.Timestamp.UnixMilli(), 36) + "/"
	for i := range entries {
		entries[i].Position, entries[i].Number = prefix+strconv.Itoa(i), meta.Sequence.Stream*packEntries+uint64(i)
	}
	batch.Entries, batch.messages = append(batch.Entries, entries...), append(batch.messages, message)
}

// Ack removes a batch from the stream. Any goroutine may call it, for one batch after another.
func (q *Queue) Ack(batch *Batch) {
	for _, message := range batch.messages {
		_ = message.Ack() // it fails only with the connection, and then the reader starts again
	}
	if batch.with > 0 {
		q.acked.Store(batch.with)
	}
}
