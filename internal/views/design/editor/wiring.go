package editor

import (
	"fmt"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/views/design"
	"millrace/model"
)

// litReach bounds the area round the pointer in which legal ends light up, so that a frame stays cheap in a huge drawing.
const litReach = 3000.0

// wiring drags one end of an arrow: the head of a new one, or either end of an old one.
type wiring struct {
	*Editor
	fixed *design.Node // the task at the end that stays
	port  string       // its exit, unless the tail is in hand
	old   *design.Arrow
	tail  bool
	// test says why a task cannot take the loose end, or else what it would mean.
	test  func(n *design.Node, port string) (string, error)
	legal map[*design.Node]bool
	over  *design.Node
}

func (e *Editor) startWiring(from *design.Node, port string) *wiring {
	w := &wiring{Editor: e, fixed: from}
	w.leave(e.host.Scenario(), port)
	return w
}

// leave makes the arrow start at an exit of the fixed shape.
func (w *wiring) leave(s *model.Scenario, port string) {
	targets := w.Sheet().Targets(s, edit.Source{Task: w.fixed.ID, Port: port})
	w.port, w.legal = port, map[*design.Node]bool{}
	w.test = func(n *design.Node, _ string) (string, error) { return targets(n.ID) }
}

// startRewiring takes the end of an arrow that is nearer to a point.
func (e *Editor) startRewiring(a *design.Arrow, at draw.Point) *wiring {
	w := &wiring{Editor: e, fixed: e.drawing.Node(a.From.Task), port: a.From.Port, old: a, legal: map[*design.Node]bool{}}
	if w.tail = at.Sub(a.Path[0]).Len() < at.Sub(a.Path[len(a.Path)-1]).Len(); w.tail {
		feeders := e.Sheet().Feeders(e.host.Scenario(), a.Link)
		w.fixed = e.drawing.Node(a.To)
		w.test = func(n *design.Node, port string) (string, error) {
			return "", feeders(edit.Source{Task: n.ID, Port: port})
		}
	} else {
		w.leave(e.Sheet().Disconnect(e.host.Scenario(), a.Link), a.From.Port)
	}
	e.hide(map[string]bool{a.ID: true})
	return w
}

// freeExit proposes the exit for a new arrow, passing over those that can have no more.
func (e *Editor) freeExit(n *design.Node) string {
	for _, exit := range n.Exits[e.openExit(n):] {
		if e.soleArrow(edit.Source{Task: n.ID, Port: exit.Port}) == nil {
			return exit.Port
		}
	}
	return n.Exits[0].Port
}

// usualPort is the exit of a shape that a tail takes unless it is dropped on another's handle.
func (w *wiring) usualPort(n *design.Node) string {
	switch {
	case !w.tail || len(n.Exits) == 0 || n.ID == w.old.From.Task:
		return w.port
	case w.port == edit.AbortPort:
		return n.Exits[len(n.Exits)-1].Port
	}
	return n.Exits[0].Port
}

func (w *wiring) accepts(n *design.Node) bool {
	ok, known := w.legal[n]
	if !known {
		_, err := w.test(n, w.usualPort(n))
		ok, w.legal[n] = err == nil, err == nil
	}
	return ok
}

// target returns the task under the pointer, and for a tail the exit that the arrow would leave.
func (w *wiring) target(p gesture.Pointer) (*design.Node, string) {
	p = w.onHandles(p)
	n := w.nodeAt(p.Hit)
	switch part, name := design.ParseID(p.Hit); {
	case n == nil || n.IsNote:
		return nil, ""
	case w.tail && part == exitPart:
		return n, edit.ParseSource(name).Port
	}
	return n, w.usualPort(n)
}

func (w *wiring) move(p gesture.Pointer) []draw.Item {
	var items []draw.Item
	seen, near := w.seen().Grow(design.TaskWidth), draw.Around(p.At, litReach, litReach)
	for _, n := range w.drawing.Nodes {
		if near.Contains(n.Center) && seen.Contains(n.Center) && w.accepts(n) {
			ring := outline(n.Shape(3), draw.Success)
			ring.Width = 1.5
			items = append(items, ring)
		}
	}
	start, end := w.fixed.Outlet(w.port), route.Port{At: p.At, Facing: route.West}
	if w.tail {
		start = route.Port{At: p.At, Facing: route.East}
		_, end = w.old.Ends(w.drawing.Node(w.old.From.Task), w.fixed)
	}
	n, port := w.target(p)
	if w.over = n; n == nil || n == w.fixed {
		return append(append(items, litArrow(route.Direct(start, end), draw.Accent)), w.keyHint()...)
	}
	remark, err := w.test(n, port)
	corner := draw.Pt(n.Box().X, n.Box().Bottom())
	ring := outline(n.Shape(3), draw.Success)
	ring.Width = 3.5
	if w.tail {
		start, end = w.old.Leaving(port).Ends(n, w.fixed)
		items, remark = append(items, w.handles(n)...), exitLabel(n, port)
	} else {
		end = route.Side(n.Box(), route.West)
	}
	path := w.drawing.Draft(start, end, func(n *design.Node) *design.Node { return n })
	if err != nil {
		items = append(items, litArrow(path, draw.Danger), outline(n.Shape(0), draw.Danger))
		return append(items, w.bubble(sentence(err), corner, draw.Danger)...)
	}
	items = append(items, ring, litArrow(path, draw.Accent))
	return append(append(items, w.bubble(remark, corner, draw.Ink)...), w.keyHint()...)
}

// keyHint says how to go on when no button is held.
func (w *wiring) keyHint() []draw.Item {
	if w.active == nil || !w.active.buttonless {
		return nil
	}
	text := "Click a " + w.Sheet().Noun() + ", or use the arrow keys and Enter."
	if len(w.fixed.Exits) > 1 {
		text = "From " + exitLabel(w.fixed, w.port) + "; C takes the next exit. " + text
	}
	return w.bubble(text, w.seen().Min(), draw.Ink)
}

func exitLabel(n *design.Node, port string) string {
	switch i := slices.IndexFunc(n.Exits, func(exit kinds.Exit) bool { return exit.Port == port }); {
	case i < 0 || len(n.Exits) == 1:
		return ""
	case n.Exits[i].Label == "":
		return "Main exit"
	default:
		return n.Exits[i].Label
	}
}

func (w *wiring) drop(p gesture.Pointer) {
	n, port := w.target(p)
	from, s := edit.Source{Task: w.fixed.ID, Port: w.port}, w.host.Scenario()
	if n == nil || n == w.fixed || w.old != nil && w.current(w.old) == nil {
		if w.endPreview(); n == nil && w.old == nil {
			at := p.At.Add(draw.Pt(design.TaskWidth/2, 0))
			title := "After " + w.name(from.Task)
			if from.Port != plan.Main {
				title += " › " + exitLabel(w.fixed, from.Port)
			}
			w.askKind(KindQuestion{Title: title, At: p.At, Kinds: w.kindsThat(w.fitting(from)),
				Answer: func(kind *kinds.Kind, _ int) { w.add(w.following(from, kind, at)) }})
		}
		return
	}
	var err error
	link := edit.Link{From: from, To: n.ID}
	switch {
	case w.old == nil:
		s, err = w.Sheet().Connect(s, from, n.ID)
	case w.tail:
		link = edit.Link{From: edit.Source{Task: n.ID, Port: port}, To: w.fixed.ID}
		s, err = w.Sheet().Refeed(s, w.old.Link, link.From)
	default:
		s, err = w.Sheet().Redirect(s, w.old.Link, n.ID)
	}
	w.apply(w.pinned(s))
	switch {
	case err != nil:
		w.host.Refuse(err)
	case w.askNeeded(link.From, link.To):
	case w.old == nil:
		w.pick(n.ID)
	default:
		link.From = edit.Origin(s, link.From)
		w.chooseArrow(link)
	}
}

// aim puts the loose end on a task, or beside the start if there is none.
func (w *wiring) aim(n *design.Node) {
	if n == nil {
		w.active.Move(gesture.Pointer{At: w.fixed.Center.Add(draw.Pt(design.Pitch-design.TaskWidth/2, 0))})
		return
	}
	w.host.Reveal(n.Box())
	w.active.Move(gesture.Pointer{At: n.Center, Hit: design.TaskPart.ID(n.ID)})
}

// aiming returns the arrow that is being drawn without a button held, or nil.
func (e *Editor) aiming() *wiring {
	if e.active == nil || !e.active.buttonless {
		return nil
	}
	w, _ := e.active.tool.(*wiring)
	return w
}

// Connect starts an arrow from the selected task, to be ended by a click or by keys. Called again, it takes the next exit.
func (e *Editor) Connect() {
	if w := e.aiming(); w != nil {
		i := slices.IndexFunc(w.fixed.Exits, func(exit kinds.Exit) bool { return exit.Port == w.port })
		w.leave(e.host.Scenario(), w.fixed.Exits[(i+1)%len(w.fixed.Exits)].Port)
		w.aim(w.over)
		return
	}
	e.Cancel()
	n := e.Single()
	if n == nil || len(n.Exits) == 0 {
		e.host.Refuse(fmt.Errorf("select a %s that has an exit, to draw an arrow from it", e.Sheet().Noun()))
		return
	}
	w := e.startWiring(n, e.freeExit(n))
	e.track(w).buttonless = true
	// A task that waits for an arrow is the likeliest end.
	w.aim(e.neighbour(n, route.East, func(o *design.Node) bool { remark, err := w.test(o, w.port); return err == nil && remark == "" }))
}

// Direction is an arrow key: it aims the arrow being drawn, else nudges the selection by some steps of the grid, else selects.
func (e *Editor) Direction(direction draw.Point, steps float64) {
	switch w := e.aiming(); {
	case w != nil:
		from := w.over
		if from == nil {
			from = w.fixed
		}
		if n := e.neighbour(from, direction, w.accepts); n != nil {
			w.aim(n)
		}
	case e.active != nil:
	case len(e.picked) > 0:
		e.apply(e.shifted(direction.Mul(steps * design.Grid)))
		if n := e.Single(); n != nil {
			e.host.Reveal(n.Box())
		}
	default:
		e.Step(direction, false)
	}
}

// Confirm is the Enter key: it ends the arrow being drawn, else renames.
func (e *Editor) Confirm() {
	if e.aiming() != nil {
		e.active.Drop(*e.active.last)
	} else if e.active == nil {
		e.Rename()
	}
}

// Escape abandons the gesture in progress, else selects nothing.
func (e *Editor) Escape() {
	if !e.Cancel() {
		e.pick()
	}
}
