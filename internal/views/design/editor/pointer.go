package editor

import (
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/views/design"
)

// The parts of the overlay that take clicks.
const (
	exitPart design.Part = 'x' // a handle, named TASK or TASK.PORT
	padPart  design.Part = 'p' // a button of the pad, named by its icon
)

// Handlers returns what a gesture machine must call.
func (e *Editor) Handlers() gesture.Handlers {
	return gesture.Handlers{Hover: e.hovered, Press: e.pressed, Click: e.clicked, DoubleClick: e.doubleClicked, Menu: e.menu, Drag: e.dragged}
}

// nodeAt returns the task or note whose shape, annotation, store or handle has an item id, or nil.
func (e *Editor) nodeAt(id string) *design.Node {
	switch part, name := design.ParseID(id); part {
	case design.TaskPart, design.NotePart, design.StorePart:
		return e.drawing.Node(name)
	case exitPart:
		return e.drawing.Node(edit.ParseSource(name).Task)
	}
	return nil
}

func (e *Editor) hovered(p gesture.Pointer) {
	if e.active != nil {
		if e.active.buttonless && e.seen().Contains(p.At) {
			e.active.Move(p)
		}
		return
	}
	p = e.onHandles(p)
	changed := p.Hit != e.hover.Hit
	if e.hover = p; changed {
		e.Refresh()
	}
}

func (e *Editor) pressed(p gesture.Pointer) {
	if e.active != nil {
		return
	}
	p = e.onHandles(p)
	part, name := design.ParseID(p.Hit)
	switch n, a := e.nodeAt(p.Hit), e.drawing.Arrow(p.Hit); {
	case a != nil:
		if chosen := e.Arrow(); chosen == nil || !e.nearEnd(chosen, p.At) {
			e.chooseArrow(a.Link)
		}
	case part == design.GroupPart && e.drawing.Group(name) != nil:
		e.pickGroup(e.drawing.Group(name))
	case n == nil:
	case p.Shift && e.picked[n.ID]:
		delete(e.picked, n.ID)
		e.pick(idsOf(e.Picked())...)
	case p.Shift || e.picked[n.ID] && len(e.picked) > 1:
		e.pick(append([]string{n.ID}, idsOf(e.Picked())...)...)
	case part == design.StorePart:
		e.chooseOnly(Choice{ID: n.Store})
	default:
		e.pick(n.ID)
	}
}

// clicked narrows the selection, which a press must not do: it may be the start of moving it all.
func (e *Editor) clicked(p gesture.Pointer) {
	if e.active != nil {
		e.active.Move(p)
		e.active.Drop(p)
		return
	}
	p = e.onHandles(p)
	switch part, name := design.ParseID(p.Hit); {
	case p.Shift:
	case part == padPart:
		if i := slices.IndexFunc(e.pad(), func(b padButton) bool { return b.icon == name }); i >= 0 {
			e.pad()[i].run()
		}
	case part == exitPart && e.nodeAt(p.Hit) != nil:
		e.askNext(e.nodeAt(p.Hit), edit.ParseSource(name).Port)
	case part == design.ArrowPart && e.InProcess():
		e.host.ShowRows()
	case part == design.Nothing:
		e.pick()
	case len(e.picked) > 1 && e.nodeAt(p.Hit) != nil:
		e.pick(e.nodeAt(p.Hit).ID)
	}
}

func (e *Editor) doubleClicked(p gesture.Pointer) {
	switch part, _ := design.ParseID(p.Hit); {
	case e.active != nil || part == padPart:
		e.clicked(p)
	case p.Shift:
	case part == design.Nothing:
		e.AddAt(p.At)
	case e.Inside() != "" && part != exitPart:
		e.Open()
	case part == design.TaskPart || part == design.GroupPart || !e.InProcess():
		e.Rename()
	default:
		e.host.ShowRows()
	}
}

func (e *Editor) menu(p gesture.Pointer) {
	if e.Cancel() {
		return
	}
	if p.Shift, e.hover = false, p; p.Hit == "" {
		e.pick()
	}
	e.pressed(p)
	e.host.ShowMenu(p.At)
}

func (e *Editor) dragged(start gesture.Pointer) gesture.Drag {
	if e.active != nil {
		return nil
	}
	start = e.onHandles(start)
	part, name := design.ParseID(start.Hit)
	switch n, a := e.nodeAt(start.Hit), e.Arrow(); {
	case part == exitPart && n != nil:
		return e.track(e.startWiring(n, edit.ParseSource(name).Port))
	case part == padPart && name != deleteIcon && e.Single() != nil && len(e.Single().Exits) > 0:
		return e.track(e.startWiring(e.Single(), e.freeExit(e.Single())))
	case part == design.ArrowPart && a != nil:
		return e.track(e.startRewiring(a, start.At))
	case part == design.GroupPart && e.Group() != nil:
		return e.track(e.startMoving(e.Group().Members[0], start.At))
	case n != nil:
		if !e.picked[n.ID] {
			e.pick(append([]string{n.ID}, idsOf(e.Picked())...)...)
		}
		return e.track(e.startMoving(n, start.At))
	case start.Shift || e.Lasso:
		return e.track(&banding{Editor: e, corner: start.At, adding: start.Shift})
	}
	return nil
}

// banding picks the shapes in a rectangle.
type banding struct {
	*Editor
	corner draw.Point
	adding bool
}

func (b *banding) caught(p gesture.Pointer) []*design.Node {
	var nodes []*design.Node
	band := draw.Enclose(b.corner, p.At)
	for _, n := range b.drawing.Nodes {
		if band.Overlaps(n.Box()) || b.adding && b.picked[n.ID] {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

func (b *banding) move(p gesture.Pointer) []draw.Item {
	return append(b.outlines(b.caught(p)), draw.Item{Rect: draw.Enclose(b.corner, p.At), Stroke: draw.Accent, Dash: draw.Dashed})
}

func (b *banding) drop(p gesture.Pointer) {
	caught := b.caught(p)
	b.endPreview()
	b.pick(idsOf(caught)...)
}
