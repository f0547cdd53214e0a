package schedule

import (
	"context"
	"errors"
	"slices"
	"testing"
	"time"

	"millrace/internal/event"
	"millrace/internal/plan"
)

func at(hour, minute int) time.Time { return time.Date(2024, 4, 3, hour, minute, 0, 0, time.UTC) }

var errKilled = errors.New("killed")

// world is a fake clock, which jumps when it is slept on, and a memory.
type world struct {
	now, killedAt time.Time
	last          time.Time
	forgetful     bool
	sent          []string
}

func (w *world) Now() time.Time { return w.now }

func (w *world) Sleep(_ context.Context, d time.Duration) error {
	if w.now = w.now.Add(d); w.now.After(w.killedAt) {
		return errKilled
	}
	return nil
}

func (w *world) LastTick(string) (time.Time, error) { return w.last, nil }

func (w *world) SetLastTick(_ string, at time.Time) error {
	if w.forgetful {
		return errKilled
	}
	w.last = at
	return nil
}

var etlet = &plan.ETLet{Part: plan.Part{ID: "count"}}

func (w *world) serve(t *testing.T, trigger plan.Trigger, from, to time.Time, want ...time.Time) error {
	t.Helper()
	w.now, w.killedAt, w.sent = from, to, nil
	s := &Schedule{ETLet: etlet, Trigger: &trigger, Clock: w, Memory: w, Publish: func(_ context.Context, e *event.Event) error {
		w.sent = append(w.sent, e.ID)
		return nil
	}}
	err := s.Run(t.Context())
	var ids []string
	for _, moment := range want {
		ids = append(ids, event.Tick(etlet, moment).ID)
	}
	if !slices.Equal(w.sent, ids) {
		t.Errorf("from %s: got %q, want %q", from.Format(time.Kitchen), w.sent, ids)
	}
	return err
}

func TestTicksFallFromStartToEnd(t *testing.T) {
	trigger := plan.Trigger{Every: 10 * time.Minute, Start: at(9, 5), End: at(9, 25)}
	if err := new(world).serve(t, trigger, at(8, 0), at(12, 0), at(9, 5), at(9, 15), at(9, 25)); err != nil {
		t.Errorf("the schedule did not end: %v", err)
	}
}

func TestRestarts(t *testing.T) {
	w, trigger := &world{}, plan.Trigger{Every: 10 * time.Minute}
	_ = w.serve(t, trigger, at(9, 3), at(9, 22), at(9, 10), at(9, 20))    // nothing from before the first start
	_ = w.serve(t, trigger, at(9, 23), at(9, 29))                         // nothing twice
	_ = w.serve(t, trigger, at(11, 4), at(11, 11), at(11, 0), at(11, 10)) // one for all that were missed
	_ = w.serve(t, trigger, at(10, 55), at(11, 21), at(11, 20))           // nothing again when the clock is set back
}

func TestAKillAfterPublishingSendsTheSameTick(t *testing.T) {
	w, trigger := &world{last: at(9, 0), forgetful: true}, plan.Trigger{Every: time.Hour}
	_ = w.serve(t, trigger, at(9, 58), at(12, 0), at(10, 0))
	w.forgetful = false
	_ = w.serve(t, trigger, at(10, 1), at(10, 2), at(10, 0))
}
