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

// gate is the adapters' way in.
type gate struct{ *Container }

func (g gate) Publish(ctx context.Context, messages []adapter.Message) (int, error) {
	if g.meter.overfull.Load() && len(messages) > 0 {
		g.meter.received(messages[0].Adapter, 0, true)
		return 0, ErrBehind
	}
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
