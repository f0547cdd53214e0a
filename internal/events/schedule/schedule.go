// Package schedule sends the ticks of an ETLet's schedule.
package schedule

import (
	"context"
	"fmt"
	"time"

	"millrace/internal/event"
	"millrace/internal/plan"
)

// Clock tells the time and waits.
type Clock interface {
	Now() time.Time
	// Sleep returns early, with an error, when ctx ends.
	Sleep(ctx context.Context, d time.Duration) error
}

// Wall is the real clock.
type Wall struct{}

// Now returns the time.
func (Wall) Now() time.Time { return time.Now() }

// Sleep waits.
func (Wall) Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err()
}

// Memory keeps, across restarts, the time up to which a schedule has been served.
type Memory interface {
	LastTick(schedule string) (time.Time, error)
	SetLastTick(schedule string, at time.Time) error
}

// Schedule is one trigger with a period.
type Schedule struct {
	ETLet   *plan.ETLet
	Trigger *plan.Trigger
	Clock   Clock
	Memory  Memory
	// Publish makes a tick durable.
	Publish func(context.Context, *event.Event) error
}

// longestSleep bounds how late a tick is after the computer has slept or its clock was set.
const longestSleep = time.Minute

// Run ticks until the schedule or ctx ends. Of the ticks that were missed since the schedule was first served, it sends the latest.
// After an error it can be run again.
func (s *Schedule) Run(ctx context.Context) error {
	name := fmt.Sprintf("%s every %s from %d", s.ETLet.ID, s.Trigger.Every, s.Trigger.Start.Unix())
	served, err := s.Memory.LastTick(name)
	if err == nil && served.IsZero() {
		served = s.Clock.Now().Add(-time.Microsecond).Round(0)
		err = s.Memory.SetLastTick(name, served)
	}
	for err == nil {
		now := s.Clock.Now().Round(0)
		if due, ok := event.LastTick(s.Trigger, now); ok && due.After(served) {
			// A kill between these two sends the tick again, and its id makes that a repeat.
			if err = s.Publish(ctx, event.Tick(s.ETLet, due)); err == nil {
				served, err = due, s.Memory.SetLastTick(name, due)
			}
			continue
		}
		next, ok := event.NextTick(s.Trigger, now)
		if !ok {
			return nil
		}
		err = s.Clock.Sleep(ctx, min(next.Sub(now), longestSleep))
	}
	return err
}
