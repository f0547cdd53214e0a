package editor

import (
	"math"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/views/design"
)

const (
	// guideReach is how near, in the viewport, a shape must come to another's row or column to line up with it.
	guideReach = 7
	// With more shapes than this in hand, a preview shows only their outlines.
	fullPreview = 200
	// Arrows in hand go round shapes while their number times that of the shapes is within this.
	draftBudget = 2000
)

// snap puts a centre in the row or column of a shape in view that is not skipped, else on the grid.
func (e *Editor) snap(want draw.Point, skip map[string]bool) (at draw.Point, guides []draw.Item) {
	seen, reach := e.seen(), min(2*design.Grid, guideReach/e.zoom())
	var row, column *design.Node
	nearer := func(n, best *design.Node) bool {
		return seen.Contains(n.Center) && (best == nil || n.Center.Sub(want).Len() < best.Center.Sub(want).Len()) && !skip[n.ID]
	}
	for _, n := range e.drawing.Nodes {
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
	guide := func(n *design.Node, half float64) {
		edge := n.Center.Add(at.Sub(n.Center).Unit().Mul(half))
		guides = append(guides, draw.Item{Shape: draw.Line, Points: []draw.Point{edge, at}, Stroke: draw.Accent, Dash: draw.Dashed})
	}
	if row != nil {
		guide(row, row.Box().W/2)
	}
	if column != nil {
		guide(column, column.Box().H/2)
	}
	return at, guides
}

// arrowNear returns the arrow that a task with this centre would go on, or nil.
func (e *Editor) arrowNear(at draw.Point) *design.Arrow {
	var best *design.Arrow
	least := design.TaskHeight / 3
	e.scene.Visit(draw.Around(at, 2*least, 2*least), func(it *draw.Item) {
		if a := e.drawing.Arrow(it.ID); a != nil {
			for i := 1; i < len(a.Path); i++ {
				if away := at.SegmentDistance(a.Path[i-1], a.Path[i]); away < least {
					best, least = a, away
				}
			}
		}
	})
	return e.current(best)
}

// groupAt returns the group whose frame holds a point, or nil.
func (e *Editor) groupAt(at draw.Point) *design.Group {
	if i := slices.IndexFunc(e.drawing.Groups, func(g *design.Group) bool { return g.Box.Contains(at) }); i >= 0 {
		return e.drawing.Groups[i]
	}
	return nil
}

// moving drags the picked shapes: the drawing as it was, plus one offset.
type moving struct {
	*Editor
	held    *design.Node
	grabbed draw.Point
	nodes   []*design.Node
	arrows  []*design.Arrow
	groups  []*design.Group
}

func (e *Editor) startMoving(held *design.Node, at draw.Point) *moving {
	m, hidden := &moving{Editor: e, held: held, grabbed: at, nodes: e.Picked()}, map[string]bool{}
	for _, n := range m.nodes {
		hidden[design.TaskPart.ID(n.ID)], hidden[design.NotePart.ID(n.ID)], hidden[design.StorePart.ID(n.ID)] = true, true, true
	}
	for _, a := range e.drawing.Arrows {
		if e.picked[a.From.Task] || e.picked[a.To] {
			m.arrows, hidden[a.ID] = append(m.arrows, a), true
		}
	}
	for _, g := range e.drawing.Groups {
		if slices.ContainsFunc(g.Members, func(n *design.Node) bool { return e.picked[n.ID] }) {
			m.groups, hidden[design.GroupPart.ID(g.ID)] = append(m.groups, g), true
		}
	}
	e.hide(hidden)
	return m
}

func (m *moving) offset(p gesture.Pointer) (draw.Point, []draw.Item) {
	at, guides := m.snap(m.held.Center.Add(p.At.Sub(m.grabbed)), m.picked)
	return at.Sub(m.held.Center), guides
}

// landing returns the arrow that a lone task without arrows would go on, and the group that the tasks would join.
func (m *moving) landing(by draw.Point) (into *design.Arrow, group *design.Group) {
	if m.held.IsNote || by == (draw.Point{}) {
		return nil, nil
	}
	if len(m.nodes) == 1 && m.arrows == nil && m.passes(m.Sheet().KindOf(m.shape(m.held.ID))) {
		into = m.arrowNear(m.held.Center.Add(by))
	}
	if group = m.groupAt(m.held.Center.Add(by)); slices.Contains(m.groups, group) || m.group != "" {
		group = nil
	}
	return into, group
}

func (m *moving) move(p gesture.Pointer) []draw.Item {
	by, items := m.offset(p)
	now := func(n *design.Node) *design.Node {
		if n == m.held || len(m.nodes) > 1 && m.picked[n.ID] {
			return n.Moved(by)
		}
		return n
	}
	if len(m.nodes) > fullPreview {
		seen := m.seen()
		for _, n := range m.nodes {
			if shape := n.Shape(0); seen.Overlaps(shape.Rect.Move(by)) {
				shape.Rect, shape.Fill = shape.Rect.Move(by), draw.Accent
				items = append(items, shape)
			}
		}
		return items
	}
	into, group := m.landing(by)
	if into != nil {
		items = append(items, litArrow(into.Path, draw.Success))
	}
	if group != nil {
		items = append(items, litFrame(group.Box, draw.Success))
	}
	for _, g := range m.groups {
		members := make([]*design.Node, len(g.Members))
		for i, n := range g.Members {
			members[i] = now(n)
		}
		items = append(items, g.Items(design.Frame(members))...)
	}
	for _, a := range m.arrows {
		var path []draw.Point
		switch start, end := a.Ends(now(m.drawing.Node(a.From.Task)), now(m.drawing.Node(a.To))); {
		case m.picked[a.From.Task] && m.picked[a.To]:
			path = slices.Clone(a.Path)
			for i := range path {
				path[i] = path[i].Add(by)
			}
		case len(m.arrows)*len(m.drawing.Nodes) <= draftBudget:
			path = m.drawing.Draft(start, end, now)
		default:
			path = route.Direct(start, end)
		}
		items = append(items, a.Item(path))
	}
	for _, n := range m.nodes {
		items = append(append(items, now(n).Items()...), now(n).Chosen()...)
	}
	return items
}

func (m *moving) drop(p gesture.Pointer) {
	by, _ := m.offset(p)
	s := m.shifted(by)
	into, group := m.landing(by)
	if into != nil {
		if next, err := m.Sheet().Insert(s, m.held.ID, into.Link); err == nil {
			s = m.placed(m.pinned(next), m.makeRoom(into, m.held.ID, m.held.Center.Add(by)))
		}
	}
	if group != nil {
		s = edit.JoinGroup(s, m.process(), group.ID, m.pickedTasks()...)
	}
	m.apply(s)
}
