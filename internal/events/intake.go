package events

import (
	"context"
	"errors"
	"fmt"
	"time"

	"millrace/internal/event"
	"millrace/internal/events/adapter"
	"millrace/internal/events/envurl"
	"millrace/internal/events/queue"
	"millrace/internal/events/schedule"
	"millrace/internal/events/state"
	"millrace/internal/plan"
)

// openAdapters returns a source for each adapter, or nil for one that is left out.
func (c *Container) openAdapters(ctx context.Context) ([]adapter.Source, error) {
	sources := make([]adapter.Source, len(c.plan.Events.Adapters))
	for i, a := range c.plan.Events.Adapters {
		if c.options.Once && a.Kind == plan.HTTPAdapter {
			continue
		}
		url, err := envurl.Fill(a.URL)
		if err != nil {
			return nil, fmt.Errorf("adapter %s: %w", a.Name(), err)
		}
		filled, about := *a, adapterTrouble(a)
		filled.URL = url.Secret()
		source, err := adapter.Open(ctx, &filled, adapter.Host{
			Publisher: gate{c}, Name: c.nameOn(a.URL), Dir: c.plan.Dir, Broker: c.broker.Conn, Health: c.health, Metrics: c.metrics,
			Trouble: func(_ string, problem error) { c.meter.trouble(about, hideOf(a, url, problem)) },
		})
		if err != nil {
			return nil, hideOf(a, url, err)
		}
		c.closers = append(c.closers, func() { _ = source.Close() }) // it holds nothing that is not durable
		c.meter.opened(i, source.Address())
		sources[i] = source
	}
	return sources, nil
}

func adapterTrouble(a *plan.Adapter) *Trouble {
	return &Trouble{Parts: []string{a.ID}, What: "adapter " + a.Name(), ofAdapter: true}
}

func hideOf(a *plan.Adapter, url *envurl.URL, err error) error {
	if a.URL == "" || url == nil {
		return err
	}
	return url.Hide(err)
}

func (c *Container) startIntake(sources []adapter.Source) {
	if c.options.Once {
		c.intake.start(func(ctx context.Context) { c.intakeFault = c.takeWaiting(ctx, sources) })
		return
	}
	for i, source := range sources {
		c.intake.start(func(ctx context.Context) {
			if err := source.Run(ctx); err != nil && ctx.Err() == nil {
				c.meter.trouble(adapterTrouble(c.plan.Events.Adapters[i]), fmt.Errorf("it has stopped: %w", err))
			}
		})
	}
	for _, etlet := range c.plan.Events.ETLets {
		for _, trigger := range etlet.Triggers {
			if trigger.Every > 0 {
				c.intake.start(func(ctx context.Context) { c.tick(ctx, etlet, trigger) })
			}
		}
	}
	c.intake.start(func(ctx context.Context) {
		about := &Trouble{What: "retried and sent events"}
		for c.persist(ctx, about, func() error { return c.takeRequests(ctx) }) {
			if !sleep(ctx, 200*time.Millisecond) {
				return
			}
		}
	})
}

func (c *Container) takeWaiting(ctx context.Context, sources []adapter.Source) error {
	faults := []error{c.takeRequests(ctx)}
	for i, source := range sources {
		if source == nil {
			continue
		}
		if err := source.Drain(ctx); err != nil {
			a := c.plan.Events.Adapters[i]
			url, _ := envurl.Fill(a.URL) // as when it was opened
			faults = append(faults, fmt.Errorf("adapter %s: %w", a.Name(), hideOf(a, url, err)))
		}
	}
	return errors.Join(faults...)
}

func (c *Container) tick(ctx context.Context, etlet *plan.ETLet, trigger *plan.Trigger) {
	about := &Trouble{Parts: []string{etlet.ID}, What: "the schedule of " + etlet.Name(), ofAdapter: true}
	s := &schedule.Schedule{ETLet: etlet, Trigger: trigger, Clock: c.options.Clock, Memory: c.store}
	s.Publish = func(ctx context.Context, tick *event.Event) error {
		err := c.enqueueAll(ctx, []queue.Entry{{Body: tick.Raw, Origin: about.What}})
		if err == nil {
			c.meter.trouble(about, nil)
		}
		return err
	}
	c.persist(ctx, about, func() error { return s.Run(ctx) })
}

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
		entry := queue.Entry{Body: f.Raw, Origin: f.Origin, Key: f.Key, Retry: f.Number}
		switch {
		case f.Route != "":
			c.oweAgain(f, &answers)
			continue
		case len(f.Raw) == 0:
			entry.Fault = f.Reason
		}
		entries = append(entries, entry)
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
