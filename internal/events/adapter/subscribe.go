package adapter

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"millrace/internal/events/queue"
	"millrace/internal/words"
)

// A redelivery is harmless, and a drain after a kill waits for it, so it may come soon.
const redeliveryTime = 2 * time.Second

// subscribe finds or makes the stream that holds the subject, and the adapter's durable consumer of it.
func (b *bus) subscribe(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, brokerTime)
	defer cancel()
	stream, err := b.findStream(ctx)
	if err != nil {
		return err
	}
	config := jetstream.ConsumerConfig{
		Durable: b.durableName(), Description: "Millrace adapter " + b.id, FilterSubject: b.subject,
		AckPolicy: jetstream.AckAllPolicy, AckWait: redeliveryTime, MaxAckPending: 2 * fetchEvents,
	}
	if stream.CachedInfo().Config.Retention == jetstream.WorkQueuePolicy {
		config.AckPolicy = jetstream.AckExplicitPolicy // the only one that it allows
	}
	consumer, err := stream.CreateOrUpdateConsumer(ctx, config)
	if err != nil {
		return err
	}
	b.stream, b.consumer = stream, consumer
	_, err = consumer.Info(ctx)
	return err
}

func (b *bus) findStream(ctx context.Context) (jetstream.Stream, error) {
	var names []string
	list := b.js.StreamNames(ctx, jetstream.WithStreamListSubject(b.subject))
	for name := range list.Name() {
		names = append(names, name)
	}
	switch {
	case list.Err() != nil:
		return nil, list.Err()
	case b.conn == b.Broker && strings.IndexAny(b.subject, "*>") == 0:
		return nil, errors.New("it would take the container's own messages too; begin it with a word, as in orders.>")
	case len(names) > 1:
		return nil, fmt.Errorf("the streams %s each hold a part of it; give each an adapter with a narrower subject", words.List(names, "and"))
	case len(names) == 1:
		return b.js.Stream(ctx, names[0])
	}
	return b.js.CreateStream(ctx, jetstream.StreamConfig{
		Name: b.durableName() + "-" + mark(b.subject), Subjects: []string{b.subject}, Retention: jetstream.InterestPolicy, Storage: jetstream.FileStorage,
	})
}

var unfitForName = regexp.MustCompile(`[^A-Za-z0-9_-]+`)

// durableName is readable, and ends in a mark that keeps apart the names that differ only in what a broker forbids.
func (b *bus) durableName() string {
	readable := unfitForName.ReplaceAllString(b.Name+"-"+b.id, "_")
	return fmt.Sprintf("millrace-%.64s-%s", readable, mark(b.Name+"\n"+b.id))
}

func mark(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:4])
}

func (b *bus) explain(err error) error {
	if errors.Is(err, context.Canceled) {
		return err
	}
	cause := queue.Plainly(err)
	refused, isRefusal := errors.AsType[*jetstream.APIError](err)
	switch {
	case !b.conn.IsConnected():
		cause = "the connection is lost"
	case errors.Is(err, nats.ErrNoResponders), errors.Is(err, jetstream.ErrJetStreamNotEnabled):
		cause = "JetStream does not answer; the broker must be started with it (nats-server -js)"
	case errors.Is(err, context.DeadlineExceeded) && errors.Is(b.conn.LastError(), nats.ErrPermissionViolation):
		cause = queue.Plainly(b.conn.LastError())
	case errors.Is(err, context.DeadlineExceeded):
		cause = "no answer came in time"
	case isRefusal:
		cause = refused.Description
	}
	return fmt.Errorf("cannot take %s: %s", b.Address(), cause)
}
