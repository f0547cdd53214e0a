package design

import (
	"context"
	"strconv"

	"millrace/internal/draw"
	"millrace/internal/words"
	"millrace/model"
)

// Marks is what is drawn on a process besides its tasks.
type Marks struct {
	Diagnostics []model.Diagnostic
	Rows        map[string]map[string]int64 // by task and port
	Highlight   Highlight
	Steps       map[string]StepMark // by the key of a step
	Events      EventMarks
}

// Part says what sort of thing an item of the scene belongs to.
type Part byte

// The parts. Those of a task or a free note are named by its id.
const (
	Nothing   Part = 0
	TaskPart  Part = 't'
	NotePart  Part = 'n'
	StorePart Part = 's'
	ArrowPart Part = 'a'
	GroupPart Part = 'g'
)

// ID returns the item id of the named part.
func (p Part) ID(name string) string { return string(rune(p)) + name }

// ParseID is the reverse of Part.ID.
func ParseID(id string) (Part, string) {
	if id == "" {
		return Nothing, ""
	}
	return Part(id[0]), id[1:]
}

// Arrow returns the arrow that an item id names, or nil.
func (d *Drawing) Arrow(id string) *Arrow { return d.byInlet[id] }

// Scene routes the arrows and draws everything.
func (d *Drawing) Scene(ctx context.Context, marks Marks) (*draw.Scene, error) {
	for _, g := range d.Groups {
		g.Box = Frame(g.Members)
	}
	if err := d.route(ctx, marks); err != nil {
		return nil, err
	}
	faults := map[string]model.Severity{}
	for _, diagnostic := range marks.Diagnostics {
		if faults[diagnostic.Task] != model.Error {
			faults[diagnostic.Task] = diagnostic.Severity
		}
	}
	size := len(d.Arrows) + 4*len(d.Groups)
	for _, n := range d.Nodes {
		n.fault, n.storeFault, n.figures = faults[n.ID], faults[n.Store], marks.on(n)
		if old := d.earlier.byID[n.ID]; n.same(old) && old.fault == n.fault && old.storeFault == n.storeFault && old.figures == n.figures {
			n.items = old.items
		} else {
			n.items = n.Items()
		}
		size += len(n.items)
	}
	for _, a := range d.Arrows {
		size += len(a.labels)
	}
	d.earlier = new(Drawing)
	if err := ctx.Err(); err != nil {
		return nil, err
	}

	items := make([]draw.Item, 0, size)
	for _, g := range d.Groups {
		items = append(items, g.Items(g.Box)...)
	}
	for _, a := range d.Arrows {
		items = append(items, a.line)
	}
	first := len(items)
	for _, n := range d.Nodes {
		items = append(items, n.items...)
	}
	for _, a := range d.Arrows {
		items = append(items, a.labels...)
	}
	scene := &draw.Scene{}
	scene.Add(items...)
	for _, n := range d.Nodes { // point into the scene, so that the items are held once
		n.items = scene.Items()[first : first+len(n.items)]
		first += len(n.items)
	}
	return scene, nil
}

// ArrowItem draws a flow of rows along the given corners.
func ArrowItem(path []draw.Point, color draw.Color) draw.Item {
	return draw.Item{Shape: draw.Line, Points: draw.RoundCorners(path, 8), Stroke: color, Width: 1.4, Head: draw.Arrow}
}

// Item draws the arrow along the given corners.
func (a *Arrow) Item(path []draw.Point) draw.Item {
	if a.aborts {
		return ArrowItem(path, draw.Warning)
	}
	return ArrowItem(path, draw.Wire)
}

// shortCount keeps a count narrow enough for the gap between two tasks.
func shortCount(n int64) string {
	switch {
	case n >= 1e9:
		return strconv.FormatFloat(float64(n)/1e9, 'f', 1, 64) + "G"
	case n >= 1e6:
		return strconv.FormatFloat(float64(n)/1e6, 'f', 1, 64) + "M"
	case n >= 1e5:
		return strconv.FormatInt(n/1e3, 10) + "k"
	}
	return words.Number(n)
}
