package events

import (
	"context"
	"crypto/rand"
	"errors"
	"time"

	"millrace/internal/event"
	"millrace/internal/events/adapter"
	"millrace/internal/events/queue"
	"millrace/internal/events/state"
)

// ErrBehind says that too much is waiting, and that the event should be sent again later.
var ErrBehind = adapter.ErrBehind

// Incoming is an event as its source sent it.
type Incoming struct {
	Raw    []byte
	Origin string // for people: a file's name, a subject
	Key    string // optional: names this delivery, so that an event without an id takes effect once even if it is published again
}

// Publish returns once an event is durable, or fails with ErrBehind. The adapter may be "".
func (c *Container) Publish(ctx context.Context, adapter string, raw []byte, origin string) error {
	return c.PublishAll(ctx, adapter, []Incoming{{Raw: raw, Origin: origin}})
}

// PublishAll makes events durable in their order, and waits for room when the container is behind unless there is only one.
func (c *Container) PublishAll(ctx context.Context, adapter string, events []Incoming) error {
	entries := make([]queue.Entry, len(events))
	for i, e := range events {
		entries[i] = queue.Entry{Body: e.Raw, Adapter: adapter, Origin: e.Origin, Key: e.Key}
	}
	if len(entries) > 1 {
		return c.enqueueAll(ctx, entries)
	}
	_, err := c.enqueue(ctx, entries)
	return err
}

// gate is the adapters' way in.
type gate struct{ *Container }

func (g gate) Publish(ctx context.Context, messages []adapter.Message) (int, error) {
	entries := make([]queue.Entry, len(messages))
	for i, m := range messages {
		entries[i] = queue.Entry{Body: m.Body, Adapter: m.Adapter, Origin: m.Origin, Key: m.Key, Fault: m.Fault}
	}
	return g.enqueue(ctx, entries)
}

// enqueueAll waits for room.
func (c *Container) enqueueAll(ctx context.Context, entries []queue.Entry) error {
	for {
		taken, err := c.enqueue(ctx, entries)
		if entries = entries[taken:]; !errors.Is(err, ErrBehind) || !sleep(ctx, 50*time.Millisecond) {
			return err
		}
	}
}

// enqueue returns how many of the entries, which are of one adapter, are durable.
func (c *Container) enqueue(ctx context.Context, entries []queue.Entry) (taken int, err error) {
	c.door.RLock()
	defer c.door.RUnlock()
	if c.shut {
		return 0, queue.ErrClosed
	}
	now := time.Now()
	for i := range entries {
		entries[i].Arrived = now
	}
	for taken < len(entries) && err == nil {
		var n int
		n, err = c.queue.Append(ctx, entries[taken:])
		if taken += n; errors.Is(err, queue.ErrTooLarge) {
			if err = c.keepTooLarge(&entries[taken]); err == nil {
				taken++
			}
		}
	}
	if errors.Is(err, queue.ErrFull) {
		err = ErrBehind
	}
	if len(entries) > 0 {
		c.meter.received(entries[0].Adapter, taken, errors.Is(err, ErrBehind))
	}
	return taken, err
}

// keepTooLarge fails an entry that can never enter the queue, so that its source need not hold up the next.
func (c *Container) keepTooLarge(entry *queue.Entry) error {
	entry.Position, entry.Fault = rand.Text(), "it is larger than the queue's limit or the broker's max_payload"
	if len(entry.Body) > event.MaxBytes {
		entry.Fault = event.ErrTooLarge.Error()
	}
	f := &flow{entry: entry}
	changes := state.Changes{Failed: []Failed{f.failure()}}
	if err := c.store.Record(changes); err != nil {
		return err
	}
	c.announce([]*flow{f}, changes)
	return nil
}
