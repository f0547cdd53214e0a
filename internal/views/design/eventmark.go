package design

import (
	"cmp"

	"millrace/internal/draw"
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
