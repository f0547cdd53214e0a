package editor

import (
	"errors"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/kinds"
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
	test  func(*design.Node) (string, error)
	legal map[*design.Node]bool
	over  *design.Node
}

func (e *Editor) startWiring(from *design.Node, port string) *wiring {
	return &wiring{Editor: e, fixed: from, port: port, test: targetTest(e.tasks(), from.ID), legal: map[*design.Node]bool{}}
}

// startRewiring takes the end of an arrow that is nearer to a point.
func (e *Editor) startRewiring(a *design.Arrow, at draw.Point) *wiring {
	w := &wiring{Editor: e, fixed: e.drawing.Node(a.From.Task), port: a.From.Port, old: a, legal: map[*design.Node]bool{}}
	if w.tail = at.Sub(a.Path[0]).Len() < at.Sub(a.Path[len(a.Path)-1]).Len(); w.tail {
		feeders := edit.Feeders(e.tasks(), a.To)
		w.fixed, w.test = e.drawing.Node(a.To), func(n *design.Node) (string, error) { return "", feeders(n.ID) }
	} else {
		w.test = targetTest(edit.Tasks(edit.Disconnect(e.host.Scenario(), e.process(), a.Link), e.process()), a.From.Task)
	}
	e.hide(map[string]bool{a.ID: true})
	return w
}

func targetTest(tasks model.Value, from string) func(*design.Node) (string, error) {
	targets := edit.Targets(tasks, from)
	return func(n *design.Node) (string, error) {
		in, err := targets(n.ID)
		switch old := tasks.Get(n.ID).Get(in.Key).Text(); {
		case err != nil:
			return "", err
		case in.Type == kinds.Flow && old != "":
			return "Replaces the arrow from " + edit.SourceName(tasks, edit.ParseSource(old)), nil
		case in.Type == kinds.Flow && in.Key != "from":
			return "As its second flow", nil
		}
		return "", nil
	}
}

func (w *wiring) accepts(n *design.Node) bool {
	ok, known := w.legal[n]
	if !known {
		_, err := w.test(n)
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
	case !w.tail || len(n.Exits) == 0:
		return n, w.port
	case part == exitPart:
		return n, edit.ParseSource(name).Port
	case n.ID == w.old.From.Task:
		return n, w.old.From.Port
	}
	return n, n.Exits[0].Port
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
		end = w.fixed.Inlet(w.old.Link, start)
	}
	n, port := w.target(p)
	if w.over = n; n == nil || n == w.fixed {
		return append(append(items, litArrow(route.Direct(start, end), draw.Accent)), w.keyHint()...)
	}
	remark, err := w.test(n)
	corner := draw.Pt(n.Box().X, n.Box().Bottom())
	ring := outline(n.Shape(3), draw.Success)
	ring.Width = 3.5
	if w.tail {
		start, end = n.Outlet(port), w.fixed.Inlet(w.old.Link, n.Outlet(port))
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
	text := "Click a task, or use the arrow keys and Enter."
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
			w.host.AskKind(KindQuestion{Title: "After " + edit.SourceName(w.tasks(), from), At: p.At, Kinds: kindsThat(edit.TakesRows),
				Answer: func(kind *kinds.Kind, _ int) { w.add(addition{kind: kind, at: at, from: &from}) }})
		}
		return
	}
	var err error
	link := edit.Link{From: from, To: n.ID}
	switch {
	case w.old == nil:
		s, err = edit.Connect(s, w.process(), from, n.ID)
	case w.tail:
		link = edit.Link{From: edit.Source{Task: n.ID, Port: port}, To: w.fixed.ID}
		s, err = edit.Refeed(s, w.process(), w.old.Link, link.From)
	default:
		s, err = edit.Redirect(s, w.process(), w.old.Link, n.ID)
	}
	switch w.apply(w.pinned(s)); {
	case err != nil:
		w.host.Refuse(err)
	case w.old == nil:
		w.pick(n.ID)
	default:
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
		w.port = w.fixed.Exits[(i+1)%len(w.fixed.Exits)].Port
		w.aim(w.over)
		return
	}
	e.Cancel()
	n := e.Single()
	if n == nil || len(n.Exits) == 0 {
		e.host.Refuse(errors.New("select a task that gives rows, to draw an arrow from it"))
		return
	}
	w := e.startWiring(n, n.Exits[e.openExit(n)].Port)
	e.track(w).buttonless = true
	// A task that waits for an arrow is the likeliest end.
	w.aim(e.neighbour(n, route.East, func(o *design.Node) bool { remark, err := w.test(o); return err == nil && remark == "" }))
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
