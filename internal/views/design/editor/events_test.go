package editor

import (
	"math/rand/v2"
	"testing"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/model"
)

func TestEventsAreDrawnFromNothing(t *testing.T) {
	d := newDesk(t, "", orders)
	d.level = edit.EventSheet
	d.redraw()
	d.carry(Cargo{Kind: kinds.AdapterNamed("folder")}, draw.Pt(100, 100))
	d.carry(Cargo{Kind: kinds.ETLet}, draw.Pt(450, 100))
	d.drag(d.exit("events/folder"), d.at("events/etlet"))
	d.text.Answer("ORDER_CHANGED")
	d.carry(Cargo{Kind: kinds.Evaluator}, d.at("events/etlet"))
	d.carry(Cargo{Kind: kinds.ETLet}, draw.Pt(650, 400))
	d.drag(d.exit("events/evaluator"), d.at("events/etlet_2"))
	d.text.Answer("1")
	d.drag(d.handle(d.drawing.Node("events/etlet"), 1).Rect.Center(), d.at("events/etlet_2"))
	d.drag(d.exit(edit.EventQueue), d.at("events/etlet_2"))
	d.text.Answer("//Order")
	all := d.Sheet().Kinds()
	d.carry(Cargo{Kind: all[len(all)-1]}, d.at("events/etlet_2"))

	want := model.Parse("", []byte(`
adapters: {folder: {kind: folder, label: Watched folder, path: inbox}}
etlets:
  etlet: {label: ETLet, triggers: [{event: ORDER_CHANGED}]}
  etlet_2: {label: ETLet 2, triggers: [{evaluator: evaluator, result: 1}, {after: etlet, outcome: failure}, {selector: //Order}, {every: 10m}]}
evaluators: {evaluator: {label: Evaluator, after: etlet}}`))
	if !edit.Get(d.Scenario(), "events").Equal(want.Root()) {
		text, _ := d.Scenario().Bytes()
		t.Errorf("refusal: %v\n%s", d.refusal, text)
	}
	for _, n := range d.drawing.Nodes {
		if _, placed := edit.Position(d.Scenario(), n.ID); !placed {
			t.Errorf("%s has no place", n.ID)
		}
	}
}

func TestNoGestureLeavesATriggerFromNothing(t *testing.T) {
	for seed := range uint64(4) {
		m := &monkey{desk: newDesk(t, "", orders), Rand: rand.New(rand.NewPCG(seed, 2))}
		m.level = edit.EventSheet
		m.redraw()
		for step := 0; step < 200 && len(m.drawing.Nodes) < 25; step++ {
			if m.lagging = seed%3 == 0; m.lagging && m.IntN(2) == 0 {
				m.redraw()
			}
			m.act()
			m.answer()
			s := m.Scenario()
			named := edit.Keys(edit.Get(s, "layout"))
			for _, part := range m.Sheet().Shapes(s) {
				for _, link := range m.Sheet().Links(part.Key, part.Value) {
					named = append(named, link.From.Task)
				}
			}
			for _, key := range named {
				if edit.IsEvents(key) && !m.exists(s, key) {
					t.Fatalf("seed %d, step %d: there is no %s in\n%s", seed, step, key, m.bytes())
				}
			}
			if !model.Parse("", []byte(m.bytes())).Root().Equal(s.Root()) {
				t.Fatalf("seed %d, step %d: this reloads differently:\n%s", seed, step, m.bytes())
			}
		}
	}
}
