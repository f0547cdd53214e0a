package events

import (
	"context"
	"fmt"
	"slices"

	"github.com/nats-io/nats.go"

	"millrace/internal/events/answer"
	"millrace/internal/events/state"
	"millrace/internal/plan"
)

const routeGone = "the scenario no longer has this answer"

func (c *Container) openRoutes() error {
	conn, err := c.answeringConn()
	if err != nil {
		return err
	}
	if c.routes, err = answer.Routes(c.plan.Events, conn); err != nil {
		return err
	}
	names, err := c.store.Routes()
	for _, name := range names {
		if err == nil && !c.hasRoute(name) {
			err = c.failOwed(name)
		}
	}
	return err
}

// answeringConn is where answers are published: on the user's broker, or else on the server that events come from.
func (c *Container) answeringConn() (*nats.Conn, error) {
	events := c.plan.Events
	publishes := slices.ContainsFunc(events.Evaluators, func(e *plan.Evaluator) bool {
		return slices.ContainsFunc(e.Answers, func(a *plan.Answer) bool { return a.Subject != "" })
	})
	first := slices.IndexFunc(events.Adapters, func(a *plan.Adapter) bool { return a.Kind == plan.NATSAdapter })
	if !publishes || first < 0 || events.Adapters[first].URL == "" {
		return c.broker.Conn, nil
	}
	source, err := dial(events.Adapters[first].URL)
	if err != nil {
		return nil, fmt.Errorf("adapter %s: %w", events.Adapters[first].Name(), err)
	}
	c.closers = append(c.closers, source.Close)
	return source.Conn, nil
}

func (c *Container) hasRoute(name string) bool {
	for _, route := range c.routes {
		if route.Name == name {
			return true
		}
	}
	return false
}

// failOwed turns the answers of a route that is gone into failed events.
func (c *Container) failOwed(route string) error {
	for {
		owed, err := c.store.Owed(route, 1024)
		if len(owed) == 0 {
			return err
		}
		changes := state.Changes{Delivered: owed}
		for _, a := range owed {
			changes.Failed = append(changes.Failed, answer.Undeliverable(a, routeGone))
		}
		if err := c.store.Record(changes); err != nil {
			return err
		}
		c.announce(nil, changes)
	}
}

// oweAgain retries an answer that was refused.
func (c *Container) oweAgain(f Failed, changes *state.Changes) {
	if !c.hasRoute(f.Route) {
		f.Reason = routeGone
		changes.Failed = append(changes.Failed, f)
		return
	}
	changes.Mended = append(changes.Mended, f.Number)
	changes.Owed = append(changes.Owed, state.Answer{Key: f.Key, Route: f.Route, Body: f.Raw})
}

func (c *Container) appendAnswers(owed []state.Answer, f *flow) []state.Answer {
	answers := f.Answers()
	if len(answers) == 0 {
		return owed
	}
	rows := map[*plan.Answer]int{}
	for _, a := range answers {
		rows[a.Answer]++
		identity := fmt.Sprintf("%s %d %s", c.store.ID(), rows[a.Answer], f.Key)
		owed = append(owed, c.routes[a.Answer].Compose(identity, f.Event, a.Result, a.Row))
	}
	return owed
}

// deliver sends a route's answers. A receiver that is away holds up only its own.
func (c *Container) deliver(ctx context.Context, route *answer.Route) {
	about := &Trouble{Parts: []string{route.Evaluator.ID}, What: "the answers of " + route.Evaluator.Name(), route: route.Name}
	for more := false; c.persist(ctx, about, func() error {
		changes, err := route.Deliver(ctx, c.store)
		more = len(changes.Delivered) > 0
		c.meter.owed.Add(-int64(len(changes.Delivered)))
		c.meter.answered.Add(int64(len(changes.Delivered) - len(changes.Failed)))
		c.announce(nil, changes)
		return err
	}); {
		if more {
			continue
		}
		select {
		case <-route.Woken():
		case <-ctx.Done():
			return
		}
	}
}
