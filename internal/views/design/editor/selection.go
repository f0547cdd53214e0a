package editor

import (
	"math"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/model"
)

// Follow takes over a selection that was made elsewhere.
func (e *Editor) Follow(choice Choice) {
	e.choice, e.group, e.picked = choice, "", map[string]bool{}
	if s := e.host.Scenario(); choice.Port == "" && (edit.ProcessOf(s, choice.ID) != "" || edit.Step(s, choice.ID).Shape() != model.Absent || edit.Part(s, choice.ID).Shape() != model.Absent) {
		e.picked[choice.ID] = true
	}
	e.Refresh()
}

// choose reports a choice and leaves picked alone.
func (e *Editor) choose(choice Choice) {
	if choice.Process == "" {
		choice.Process = e.process()
	}
	e.choice, e.group = choice, ""
	e.host.Chose(choice)
	e.Refresh()
}

func (e *Editor) chooseOnly(choice Choice) {
	clear(e.picked)
	e.choose(choice)
}

func (e *Editor) chooseArrow(link edit.Link) {
	e.chooseOnly(Choice{ID: link.From.Task, Port: link.From.Port, Reader: link.To})
}

// pick selects tasks and notes, and no others. The first task among them is the choice.
func (e *Editor) pick(ids ...string) {
	clear(e.picked)
	var choice Choice
	for _, id := range ids {
		if e.picked[id] = true; choice.ID == "" && e.shape(id).Get("kind").Text() != "" {
			choice.ID = id
		}
	}
	e.choose(choice)
}

func (e *Editor) pickGroup(g *design.Group) {
	e.pick(idsOf(g.Members)...)
	e.group = g.ID
	e.Refresh()
}

func idsOf(nodes []*design.Node) []string {
	ids := make([]string, len(nodes))
	for i, n := range nodes {
		ids[i] = n.ID
	}
	return ids
}

// Picked returns the selected tasks and notes, in the order of the drawing.
func (e *Editor) Picked() []*design.Node {
	var nodes []*design.Node
	for _, n := range e.drawing.Nodes {
		if len(nodes) == len(e.picked) {
			break
		}
		if e.picked[n.ID] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (e *Editor) pickedTasks() []string {
	return idsOf(slices.DeleteFunc(e.Picked(), func(n *design.Node) bool { return n.IsNote }))
}

// Single returns the selected task or note, if there is just one.
func (e *Editor) Single() *design.Node {
	if len(e.picked) == 1 {
		for id := range e.picked {
			return e.drawing.Node(id)
		}
	}
	return nil
}

// Arrow returns the selected arrow, or nil.
func (e *Editor) Arrow() *design.Arrow {
	if e.choice.Reader == "" {
		return nil
	}
	for _, a := range e.drawing.Arrows {
		if a.To == e.choice.Reader && a.From == (edit.Source{Task: e.choice.ID, Port: e.choice.Port}) {
			return e.current(a)
		}
	}
	return nil
}

// Group returns the selected group, or nil.
func (e *Editor) Group() *design.Group {
	if e.group == "" {
		return nil
	}
	return e.drawing.Group(e.group)
}

// StoreUser returns a task that uses the selected store, in view if one is, or nil.
func (e *Editor) StoreUser() *design.Node {
	if n := e.nodeAt(e.hover.Hit); n != nil && n.Store != "" && n.Store == e.choice.ID {
		return n
	}
	var user *design.Node
	seen := e.seen()
	for _, n := range e.drawing.Nodes {
		if n.Store != "" && n.Store == e.choice.ID && (user == nil || !seen.Contains(user.Center)) {
			user = n
		}
	}
	return user
}

// SelectAll selects every task and note.
func (e *Editor) SelectAll() {
	e.Cancel()
	e.pick(idsOf(e.drawing.Nodes)...)
}

// Step selects the next shape in a direction, as well as those selected already if extend is set.
// With nothing selected it takes the one nearest to the middle of the view.
func (e *Editor) Step(direction draw.Point, extend bool) {
	if e.active != nil {
		return
	}
	from := e.Single()
	if from == nil {
		from = e.drawing.Node(e.choice.ID)
	}
	next := e.neighbour(from, direction, func(*design.Node) bool { return true })
	if next == nil {
		return
	}
	e.hover = gesture.Pointer{}
	ids := []string{next.ID}
	if extend {
		ids = append(ids, idsOf(e.Picked())...)
	}
	e.pick(ids...)
	e.host.Reveal(next.Bounds())
}

// neighbour finds the nearest fitting shape in a direction, preferring those straight ahead.
func (e *Editor) neighbour(from *design.Node, direction draw.Point, fits func(*design.Node) bool) *design.Node {
	var best *design.Node
	least, middle := math.Inf(1), e.seen().Center()
	for _, n := range e.drawing.Nodes {
		cost := n.Center.Sub(middle).Len()
		if from != nil {
			d := n.Center.Sub(from.Center)
			ahead := d.X*direction.X + d.Y*direction.Y
			if cost = ahead + 3*math.Abs(d.X*direction.Y-d.Y*direction.X); ahead <= 0 {
				continue
			}
		}
		if cost < least && fits(n) {
			best, least = n, cost
		}
	}
	return best
}

// NextArrow selects the arrows that leave the selected task one after another, and then the task again.
func (e *Editor) NextArrow() {
	n, chosen := e.drawing.Node(e.choice.ID), e.Arrow()
	if n == nil || e.active != nil {
		return
	}
	for _, a := range e.drawing.Arrows {
		switch {
		case a == chosen:
			chosen = nil
		case chosen == nil && a.From.Task == n.ID && (a.To != e.choice.Reader || a.From.Port != e.choice.Port):
			e.chooseArrow(a.Link)
			return
		}
	}
	e.pick(n.ID)
}
