package adapter

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"millrace/internal/events/queue"
	"millrace/internal/plan"
)

const (
	fetchEvents = 256
	fetchTime   = time.Second
	brokerTime  = 5 * time.Second
)

// bus takes the messages of a JetStream subject in their order.
//
// A broker redelivers a message only after it has delivered later ones. So whenever a delivery may have been lost,
// the adapter first reads what is unacknowledged straight from the stream, and after that only acknowledges its redelivery.
type bus struct {
	*link
	conn     *nats.Conn
	js       jetstream.JetStream
	broker   string // for messages
	subject  string
	stream   jetstream.Stream
	consumer jetstream.Consumer

	inStep    bool   // every delivery so far has been published
	delivered uint64 // how many deliveries the consumer has made
	published uint64 // the stream's position up to which all is durable here
}

func openBus(ctx context.Context, a *plan.Adapter, l *link) (Source, error) {
	b := &bus{link: l, conn: l.Broker, broker: "the container's broker", subject: a.Subject}
	if a.URL != "" {
		own, err := queue.Dial(a.URL)
		if err != nil {
			return nil, err
		}
		b.conn, b.broker = own.Conn, own.Address
	} else if b.conn == nil {
		return nil, errors.New("it needs the url of a broker")
	}
	var err error
	if b.js, err = jetstream.New(b.conn); err == nil {
		err = b.subscribe(ctx)
	}
	if err != nil {
		return nil, errors.Join(b.explain(err), b.Close())
	}
	return b, nil
}

func (b *bus) Address() string { return b.subject + " on " + b.broker }

func (b *bus) Close() error {
	if b.conn != b.Broker {
		b.conn.Close()
	}
	return nil
}

func (b *bus) Run(ctx context.Context) error {
	b.persist(ctx, func() error {
		err := b.step(ctx)
		if err == nil {
			b.report(nil)
		}
		return err
	})
	return nil
}

// Drain stops at what was the stream's end when it began, however fast more arrives.
func (b *bus) Drain(ctx context.Context) error {
	stream, err := b.stream.Info(ctx)
	if err != nil {
		return b.explain(err)
	}
	for end := stream.State.LastSeq; ; {
		state, err := b.consumer.Info(ctx)
		if err != nil {
			return b.explain(err)
		}
		if state.NumAckPending == 0 && (state.NumPending == 0 || state.Delivered.Stream >= end) {
			return nil
		}
		if err := b.step(ctx); err != nil {
			return err
		}
	}
}

// step takes one batch, or waits a moment for one.
func (b *bus) step(ctx context.Context) error {
	var err error
	switch {
	case !b.conn.IsConnected():
		err = nats.ErrDisconnected
	case !b.inStep:
		err = b.catchUp(ctx)
	default:
		err = b.take(ctx)
	}
	if err != nil {
		b.inStep = false
		return b.explain(err)
	}
	return nil
}

func (b *bus) take(ctx context.Context) error {
	deliveries, err := b.fetch(ctx)
	if err != nil {
		return err
	}
	var messages []Message
	reached := b.published
	for i, delivery := range deliveries {
		about, err := delivery.Metadata()
		if err != nil {
			return err
		}
		if b.delivered++; about.Sequence.Consumer != b.delivered {
			b.inStep, deliveries = false, deliveries[:i]
			break
		}
		if at := about.Sequence.Stream; at > reached || about.NumDelivered == 1 {
			messages, reached = append(messages, b.stored(delivery.Subject(), at, about.Timestamp, delivery.Data())), at
		}
	}
	if _, err := b.publish(ctx, messages); err != nil {
		return err
	}
	b.published = reached
	return b.acknowledge(ctx, deliveries)
}

// fetch returns what is waiting, or else the next message as soon as it comes.
func (b *bus) fetch(ctx context.Context) ([]jetstream.Msg, error) {
	deliveries, err := gather(b.consumer.FetchNoWait(fetchEvents))
	if err != nil || len(deliveries) > 0 {
		return deliveries, err
	}
	wait, cancel := context.WithTimeout(ctx, fetchTime)
	defer cancel()
	if deliveries, err = gather(b.consumer.Fetch(1, jetstream.FetchContext(wait))); wait.Err() != nil {
		err = ctx.Err()
	}
	return deliveries, err
}

func gather(batch jetstream.MessageBatch, err error) ([]jetstream.Msg, error) {
	if err != nil {
		return nil, err
	}
	var deliveries []jetstream.Msg
	for delivery := range batch.Messages() {
		deliveries = append(deliveries, delivery)
	}
	return deliveries, batch.Error()
}

func (b *bus) acknowledge(ctx context.Context, deliveries []jetstream.Msg) error {
	if len(deliveries) == 0 {
		return nil
	}
	last := len(deliveries) - 1
	if b.consumer.CachedInfo().Config.AckPolicy != jetstream.AckAllPolicy {
		for _, delivery := range deliveries[:last] {
			if err := delivery.Ack(); err != nil {
				return err
			}
		}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), brokerTime)
	defer cancel()
	return deliveries[last].DoubleAck(ctx)
}

// catchUp publishes what was delivered, here or to a container that was killed, and never acknowledged.
func (b *bus) catchUp(ctx context.Context) error {
	if err := b.subscribe(ctx); err != nil {
		return err
	}
	state := b.consumer.CachedInfo()
	var messages []Message
	for at := state.AckFloor.Stream + 1; state.NumAckPending > 0 && at <= state.Delivered.Stream; {
		m, err := b.stream.GetMsg(ctx, at, jetstream.WithGetMsgSubject(b.subject))
		if errors.Is(err, jetstream.ErrMsgNotFound) || err == nil && m.Sequence > state.Delivered.Stream {
			break
		} else if err != nil {
			return err
		}
		messages, at = append(messages, b.stored(m.Subject, m.Sequence, m.Time, m.Data)), m.Sequence+1
	}
	if _, err := b.publish(ctx, messages); err != nil {
		return err
	}
	b.inStep, b.delivered, b.published = true, state.Delivered.Consumer, state.Delivered.Stream
	return nil
}

// stored wraps a message of the stream. Its time tells it from one at the same position of a stream that was made anew.
func (b *bus) stored(subject string, position uint64, at time.Time, body []byte) Message {
	key := fmt.Sprintf("nats:%+q:%d:%d", b.stream.CachedInfo().Config.Name, position, at.UnixNano())
	return b.message(fmt.Sprintf("%s #%d", subject, position), key, body)
}
