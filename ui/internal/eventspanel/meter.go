package eventspanel

import (
	"reflect"
	"time"

	"millrace/internal/events"
)

// The charts show the last minute.
const (
	slots    = 30
	slotTime = 2 * time.Second
)

// trace holds a value for each slot of time, the oldest first.
type trace [slots]float64

func (t *trace) shift(by int) {
	by = min(by, slots)
	copy(t[:], t[by:])
	clear(t[slots-by:])
}

func (t *trace) add(n int64)       { t[slots-1] += float64(n) }
func (t *trace) raise(top float64) { t[slots-1] = max(t[slots-1], top) }

// reading is the container's figures with their recent past. It is never changed once it has been handed out.
type reading struct {
	events.Stats
	handled, lag, latency, failed trace
	parts                         map[string]trace // events, runs or results, by a part's id
}

// meter turns a container's counters into readings.
type meter struct {
	last   reading
	slot   int
	counts map[string]int64
}

// read returns the next reading, and whether it would look any different from the last.
func (m *meter) read(stats events.Stats, now time.Time) (next reading, changed bool) {
	if m.counts == nil {
		m.counts = map[string]int64{}
	}
	before, slot := m.last, max(m.slot, int(now.Sub(stats.Started)/slotTime))
	next = before
	next.Stats, next.parts = stats, map[string]trace{}
	// Digits that are not shown must not cause a repaint.
	next.InRate, next.Rate, next.Lag = 0, roundRate(stats.Rate), stats.Lag.Round(100*time.Millisecond)
	for _, t := range []*trace{&next.handled, &next.lag, &next.latency, &next.failed} {
		t.shift(slot - m.slot)
	}
	next.handled.add(stats.Handled - before.Handled)
	next.failed.add(stats.Failed - before.Failed)
	next.lag.raise(next.Lag.Seconds())
	if stats.Handled > before.Handled {
		next.latency.raise(stats.P99.Seconds())
	}
	count := func(id string, total int64) {
		t := before.parts[id]
		t.shift(slot - m.slot)
		t.add(total - m.counts[id])
		next.parts[id], m.counts[id] = t, total
	}
	for _, a := range stats.Adapters {
		count(a.ID, a.Received)
	}
	for _, e := range stats.ETLets {
		count(e.ID, e.Succeeded+e.Failed)
	}
	for _, e := range stats.Evaluators {
		count(e.ID, e.Count)
	}
	m.last, m.slot = next, slot
	return next, !reflect.DeepEqual(next, before)
}
