package design

import (
	"cmp"

	"millrace/internal/draw"
	"millrace/internal/edit"
)

// EventMarks is what a running container has done, for the events diagram. The zero value shows nothing.
type EventMarks struct {
	Parts  map[string]PartMark // by key; edit.EventQueue may say how many events wait
	Arrows map[Hop]int64
}

// PartMark is the events that have passed a part, and those that failed there.
type PartMark struct {
	Count, Failed int64
	Text          string // shown in place of Count, such as a rate
}

// Hop is an arrow, by the keys of its ends. That of an event trigger starts at edit.EventQueue.
type Hop struct{ From, To string }

func (m PartMark) figures() (count, failed Figure) {
	if m.Failed > 0 {
		failed = Figure{shortCount(m.Failed), Heats[2], "close"}
	}
	if m.Count == 0 && m.Text == "" {
		return Figure{"0", Tint{draw.Muted, draw.Surface}, "play"}, failed
	}
	return Figure{cmp.Or(m.Text, shortCount(m.Count)), Lit, "play"}, failed
}

// count takes an arrow from an adapter to an ETLet for the one from the queue.
func (m EventMarks) count(a *Arrow, d *Drawing) (count int64, found bool) {
	if count, found = m.Arrows[Hop{a.From.Task, a.To}]; found || a.From.Task != edit.EventQueue {
		return count, found
	}
	for _, feeder := range d.byID[edit.EventQueue].feeders {
		n, ok := m.Arrows[Hop{feeder.From.Task, a.To}]
		count, found = max(count, n), found || ok
	}
	return count, found
}
