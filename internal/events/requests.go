package events

import (
	"context"
	"strings"

	"millrace/internal/event"
	"millrace/internal/events/queue"
	"millrace/internal/events/state"
)

// takeRequests queues what was asked for through the State, by this program or another.
func (c *Container) takeRequests(ctx context.Context) error {
	for _, take := range []func(context.Context) (int, error){c.takeRetries, c.takeSent} {
		for taken := 1; taken > 0; {
			var err error
			if taken, err = take(ctx); err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *Container) takeRetries(ctx context.Context) (int, error) {
	retries, err := c.store.Retries()
	if len(retries) == 0 {
		return 0, err
	}
	var entries []queue.Entry
	var answers state.Changes
	for _, f := range retries {
		if f.Route != "" {
			c.oweAgain(f, &answers)
		} else {
			entries = append(entries, retryOf(f))
		}
	}
	if err := c.store.Record(answers); err != nil {
		return 0, err
	}
	c.announce(nil, answers)
	if err := c.enqueueAll(ctx, entries); err != nil {
		return 0, err
	}
	return len(retries), c.store.MarkQueued(retries)
}

func retryOf(f Failed) queue.Entry {
	entry := queue.Entry{Body: f.Raw, Origin: f.Origin, Key: f.Key, Retry: f.Number}
	if f.Key != "" {
		return entry
	}
	// It never reached the engine.
	switch e, err := event.Parse(f.Raw); {
	case err != nil, e.IsTick() && f.Adapter != "":
		entry.Fault = f.Reason
	case e.ID == "": // every retry needs the same name in the ledger
		entry.Key = strings.TrimPrefix(f.Identity, eventIdentity)
	}
	return entry
}

func (c *Container) takeSent(ctx context.Context) (int, error) {
	sent, err := c.store.Unsent()
	if len(sent) == 0 {
		return 0, err
	}
	entries := make([]queue.Entry, len(sent))
	for i, e := range sent {
		entries[i] = queue.Entry{Body: e.Body, Origin: e.Origin, Key: e.Key}
	}
	if err := c.enqueueAll(ctx, entries); err != nil {
		return 0, err
	}
	return len(sent), c.store.ForgetSent(sent[len(sent)-1].Number)
}
