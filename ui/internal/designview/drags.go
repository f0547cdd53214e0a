package designview

import (
	"math"
	"strconv"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/model"
	"millrace/ui/internal/look"
)

// guideReach is how near, in the viewport, a task must come to another's row or column to line up with it.
const guideReach = 7

func (v *view) setPreview(items []draw.Item) {
	v.preview, v.hover = append([]draw.Item{}, items...), gesture.Pointer{}
	for i := range v.preview {
		v.preview[i].ID = "" // what lies under a preview is what the pointer is over
	}
	v.refreshOverlay()
}

// finish applies the result of a drag. The preview stays until the new drawing is ready.
func (v *view) finish(next *model.Scenario) {
	if v.busy = false; next == v.shell.Scenario() {
		v.endPreview()
	}
	v.shell.Apply(next)
}

// align snaps a centre to the row or column of a task in view that is not picked, else to the grid.
func (v *view) align(want draw.Point) (at draw.Point, guides []draw.Item) {
	camera, size := v.diagram.Camera(), v.diagram.Size()
	seen, reach := camera.Sees(draw.Pt(float64(size.Width), float64(size.Height))), min(2*design.Grid, guideReach/camera.Zoom)
	var row, column *design.Node
	nearer := func(n, best *design.Node) bool {
		return best == nil || n.Center.Sub(want).Len() < best.Center.Sub(want).Len()
	}
	for _, n := range v.drawing.Nodes {
		if !seen.Contains(n.Center) || v.busy && v.picked[n.ID] {
			continue
		}
		if math.Abs(n.Center.Y-want.Y) <= reach && nearer(n, row) {
			row = n
		}
		if math.Abs(n.Center.X-want.X) <= reach && nearer(n, column) {
			column = n
		}
	}
	at = design.Snap(want)
	if row != nil {
		at.Y = row.Center.Y
	}
	if column != nil {
		at.X = column.Center.X
	}
	for _, n := range []*design.Node{row, column} {
		if n != nil {
			edge := n.Center.Add(at.Sub(n.Center).Unit().Mul(n.Box().H / 2))
			if n == row {
				edge = n.Center.Add(at.Sub(n.Center).Unit().Mul(n.Box().W / 2))
			}
			guides = append(guides, draw.Item{Shape: draw.Line, Points: []draw.Point{edge, at}, Stroke: draw.Accent, Dash: draw.Dotted})
		}
	}
	return at, guides
}

// moving drags the picked tasks: the drawing as it was, plus one offset.
type moving struct {
	*view
	drawing *design.Drawing
	held    *design.Node
	grabbed draw.Point
	nodes   []*design.Node
	arrows  []*design.Arrow
}

func (v *view) startMoving(held *design.Node, at draw.Point) *moving {
	m, hidden := &moving{view: v, drawing: v.drawing, held: held, grabbed: at}, map[string]bool{}
	for _, n := range v.drawing.Nodes {
		if v.picked[n.ID] {
			m.nodes = append(m.nodes, n)
			hidden[design.TaskPart.ID(n.ID)], hidden[design.NotePart.ID(n.ID)], hidden[design.StorePart.ID(n.ID)] = true, true, true
		}
	}
	for i, a := range v.drawing.Arrows {
		if v.picked[a.From.Task] || v.picked[a.To] {
			m.arrows = append(m.arrows, a)
			hidden[design.ArrowPart.ID(strconv.Itoa(i))] = true
		}
	}
	v.diagram.SetScene(v.scene, func(id string) bool { return hidden[id] })
	return m
}

func (m *moving) offset(p gesture.Pointer) (draw.Point, []draw.Item) {
	at, guides := m.align(m.held.Center.Add(p.At.Sub(m.grabbed)))
	return at.Sub(m.held.Center), guides
}

func (m *moving) Move(p gesture.Pointer) {
	by, items := m.offset(p)
	now := func(id string) *design.Node {
		if m.picked[id] {
			return m.drawing.Node(id).Moved(by)
		}
		return m.drawing.Node(id)
	}
	for _, a := range m.arrows {
		from := now(a.From.Task).Outlet(a.From.Port)
		items = append(items, design.ArrowItem(route.Direct(from, now(a.To).Inlet(a.Link, from.At)), draw.Wire))
	}
	for _, n := range m.nodes {
		items = append(append(items, n.Moved(by).Items()...), n.Moved(by).Chosen()...)
	}
	m.setPreview(items)
}

func (m *moving) Drop(p gesture.Pointer) {
	by, _ := m.offset(p)
	m.finish(m.moved(by))
}

func (m *moving) Cancel() { m.endPreview() }

// connecting draws an arrow from an exit.
type connecting struct {
	*view
	from  edit.Source
	start *design.Node
}

func (c *connecting) Move(p gesture.Pointer) {
	from := c.start.Outlet(c.from.Port)
	items := []draw.Item{design.ArrowItem(route.Direct(from, route.Port{At: p.At, Facing: route.West}), draw.Accent)}
	if target := c.taskAt(p.Hit); target != nil && target.ID != c.from.Task {
		if _, err := edit.Connect(c.shell.Scenario(), c.process(), c.from, target.ID); err != nil {
			items = append([]draw.Item{outline(target.Shape(0), draw.Danger)}, c.bubble(look.Sentence(err.Error()), p.At, draw.Danger)...)
		} else {
			items = append(target.Chosen(), design.ArrowItem(route.Direct(from, route.Side(target.Box(), route.West)), draw.Accent))
		}
	}
	c.setPreview(items)
}

func (c *connecting) Drop(p gesture.Pointer) {
	target := c.taskAt(p.Hit)
	if target == nil || target.ID == c.from.Task {
		if c.endPreview(); target == nil {
			c.popUp(kindItems(true, func(kind *kinds.Kind) { c.add(kind, p.At.Add(draw.Pt(design.TaskWidth/2, 0)), &c.from, nil) }), p)
		}
		return
	}
	next, err := edit.Connect(c.shell.Scenario(), c.process(), c.from, target.ID)
	if err != nil {
		c.shell.Notify(look.Sentence(err.Error()))
	} else if next != c.shell.Scenario() {
		next = c.pinned(next)
	}
	c.finish(next)
	if err == nil {
		c.pick(target.ID)
	}
}

func (c *connecting) Cancel() { c.endPreview() }

// banding picks the tasks in a rectangle.
type banding struct {
	*view
	corner draw.Point
}

func (b *banding) Move(p gesture.Pointer) {
	band := draw.Enclose(b.corner, p.At)
	items := []draw.Item{{Rect: band, Stroke: draw.Accent, Dash: draw.Dashed}}
	for _, n := range b.drawing.Nodes {
		if b.picked[n.ID] || band.Overlaps(n.Box()) {
			items = append(items, n.Chosen()...)
		}
	}
	b.setPreview(items)
}

func (b *banding) Drop(p gesture.Pointer) {
	for _, n := range b.drawing.Nodes {
		if draw.Enclose(b.corner, p.At).Overlaps(n.Box()) {
			b.picked[n.ID] = true
		}
	}
	b.endPreview()
	b.chooseAnyPicked()
}

func (b *banding) Cancel() { b.endPreview() }
