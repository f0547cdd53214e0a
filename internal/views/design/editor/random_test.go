package editor

import (
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/model"
)

var awkward = []string{"", "Été à Besançon", "注文", "a: b # c", "null", "two\nlines", `"it's"`, "- [x]", "007", "\ttab "}

// monkey works a desk at random.
type monkey struct {
	*desk
	*rand.Rand
	clipboard string
}

func oneOf[T any](r *rand.Rand, all []T) T { return all[r.IntN(len(all))] }

// spot is most often on something: a shape, a handle, an arrow, a frame or a button of the pad.
func (m *monkey) spot() draw.Point {
	switch d, roll := m.drawing, m.IntN(10); {
	case roll < 4 && len(d.Nodes) > 0:
		return oneOf(m.Rand, d.Nodes).Center
	case roll < 6 && len(d.Nodes) > 0:
		if n := oneOf(m.Rand, d.Nodes); len(n.Exits) > 0 {
			return m.handle(n, m.IntN(len(n.Exits))).Rect.Center()
		}
	case roll < 8 && len(d.Arrows) > 0:
		return draw.Along(oneOf(m.Rand, d.Arrows).Path, m.Float64())
	case roll == 8 && len(d.Groups) > 0:
		return oneOf(m.Rand, d.Groups).Box.Min().Add(draw.Pt(30, 15))
	case roll == 8 && len(m.overlay.Items()) > 0:
		return oneOf(m.Rand, m.overlay.Items()).Rect.Center()
	}
	return draw.Pt(m.Float64()*1600, m.Float64()*1000)
}

func (m *monkey) gesture() {
	from, to, shift := m.spot(), m.spot(), m.IntN(4) == 0
	if m.IntN(3) == 0 {
		to = from
	}
	m.hold(from, to, shift)
	switch m.IntN(12) {
	case 0:
		m.machine.Cancel()
	case 1:
		m.history.Undo()
		m.redraw()
	case 2:
		m.machine.Down(m.pointer(to, shift), gesture.Secondary)
	case 3:
		m.Delete()
	}
	m.release(to, shift)
}

func (m *monkey) act() {
	direction := oneOf(m.Rand, []draw.Point{route.East, route.South, route.West, route.North})
	if m.IntN(2) == 0 {
		m.gesture()
		return
	}
	oneOf(m.Rand, []func(){
		m.Delete, m.Rename, m.Append, m.Connect, m.Confirm, m.Escape, m.MakeGroup, m.Ungroup, m.Duplicate, m.NextArrow, m.SelectAll,
		func() { m.carry(Cargo{Kind: oneOf(m.Rand, m.Sheet().Kinds())}, m.spot()) },
		func() { m.carry(Cargo{Store: "orders"}, m.spot()) },
		func() { m.Add(oneOf(m.Rand, m.Sheet().Kinds())) },
		func() { m.AddNote(m.spot()) },
		func() { m.Direction(direction, 1) },
		func() { m.Step(direction, m.IntN(2) == 0) },
		func() { m.Align(m.IntN(2) == 0, float64(m.IntN(3))/2) },
		func() { m.Distribute(m.IntN(2) == 0) },
		func() { m.clipboard = m.Copy() },
		func() { m.clipboard = m.Cut() },
		func() { m.Paste(m.clipboard, m.Pointer()) },
	})()
}

func (m *monkey) answer() {
	kind, text := m.kind, m.text
	if m.kind, m.text = nil, nil; kind != nil {
		kind.Answer(oneOf(m.Rand, kind.Kinds), m.IntN(max(1, len(kind.Exits))))
	} else if text != nil {
		text.Answer(oneOf(m.Rand, awkward))
	}
}

func TestRandomGesturesLoseNothing(t *testing.T) {
	for seed := range uint64(30) {
		t.Run(strconv.FormatUint(seed, 10), func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "orders.etl.yaml")
			m := &monkey{desk: newDesk(t, path, orders), Rand: rand.New(rand.NewPCG(seed, 1))}
			for step := 0; step < 150 && len(m.drawing.Nodes) < 40; step++ {
				before := m.Scenario()
				if m.lagging = seed%3 == 0; m.lagging && m.IntN(2) == 0 {
					m.redraw()
				}
				m.act()
				if m.answer(); m.Scenario() == before {
					continue
				}
				if again := model.Parse(path, []byte(m.bytes())); !again.Root().Equal(m.Scenario().Root()) || len(again.Problems()) > 0 {
					t.Fatalf("after step %d this reloads differently (%v):\n%s", step, again.Problems(), m.bytes())
				}
				m.checkReferences()
			}
			if _, err := m.Scenario().Save(path); err != nil {
				t.Fatal(err)
			}
			if saved, err := model.Open(path); err != nil || !saved.Root().Equal(m.Scenario().Root()) {
				t.Fatalf("the saved file differs (%v)", err)
			}
			for m.history.CanUndo() {
				m.history.Undo()
			}
			if m.bytes() != orders {
				t.Errorf("undoing everything left\n%s", m.bytes())
			}
		})
	}
}

// checkReferences fails on a loop, and on an arrow, a place or a member of a group that names nothing.
func (d *desk) checkReferences() {
	s, tasks := d.Scenario(), d.tasks()
	named := edit.Keys(edit.Get(s, "layout"))
	for _, task := range tasks.Entries() {
		for _, link := range edit.Links(task.Key, task.Value) {
			named = append(named, link.From.Task)
		}
		if edit.Feeds(tasks, task.Key, task.Key) {
			d.t.Fatalf("%s feeds itself in\n%s", task.Key, d.bytes())
		}
	}
	for _, group := range edit.Groups(s, d.process()).Entries() {
		named = append(named, edit.Texts(group.Value.Get("tasks"))...)
	}
	for _, id := range named {
		if !d.exists(s, id) {
			d.t.Fatalf("there is no %s in\n%s", id, d.bytes())
		}
	}
}
