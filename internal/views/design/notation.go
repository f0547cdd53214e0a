package design

import (
	"millrace/internal/draw"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/model"
)

// notation is how one sort of sheet looks. Placing, routing, marks and reuse are the same for all.
type notation interface {
	// related returns what a shape's looks depend on besides its own settings.
	related(s *model.Scenario, id string, shape model.Value) model.Value
	// describe gives a node its form and its words, and returns its annotation if asked to.
	describe(n *Node, notes bool) []noteLine
	// join gives the arrows their roles and their words.
	join(*Drawing)
	// settle decides what depends on where the shapes are, just before routing.
	settle(*Drawing)
	// arrange turns the boxes of a layered layout into centres.
	arrange(d *Drawing, boxes []draw.Rect) map[string]draw.Point
	ends(a *Arrow, from, to *Node) (route.Port, route.Port)
	// body draws a shape, given with its colours, and what is written in and under it.
	body(n *Node, shape draw.Item) []draw.Item
}

func notationOf(sheet string) notation {
	if edit.IsControl(sheet) {
		return controlNotation{}
	}
	if edit.IsEvents(sheet) {
		return eventNotation{}
	}
	return dataNotation{}
}

// form is the outline of a shape.
type form uint8

const (
	taskForm form = iota
	gatewayForm
	eventForm
)

// role is what an arrow is to the layout and the router.
type role struct {
	main   bool // it carries on the line of its source
	joins  bool // its end stands on another arrow's line
	aborts bool
	slash  bool // it is taken when no other is
	// splits and merges say that it shares its source, or its end, with other arrows.
	splits, merges bool
	yields         bool // a nearer shape in its row has the way straight on
}

// Joins reports whether the arrow ends at a shape that stands in line with another arrow.
func (a *Arrow) Joins() bool { return a.joins }
