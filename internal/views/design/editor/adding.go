package editor

import (
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/draw/route"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/model"
)

// addition is a new task: fed by an exit, inserted into an arrow, or alone.
type addition struct {
	kind  *kinds.Kind
	store string
	at    draw.Point
	from  *edit.Source
	into  *design.Arrow
}

func kindsThat(fit func(*kinds.Kind) bool) []*kinds.Kind {
	return slices.DeleteFunc(slices.Clone(kinds.All), func(kind *kinds.Kind) bool { return !fit(kind) })
}

// passesRows reports whether a task of a kind can sit on an arrow.
func passesRows(kind *kinds.Kind) bool {
	return edit.TakesRows(kind) && len(kind.ExitsOf(model.Value{})) > 0
}

// withProcess returns the process on show, adding one if the scenario has none.
func (e *Editor) withProcess(s *model.Scenario) (*model.Scenario, string) {
	if edit.Get(s, "processes", e.process()).Shape() == model.Absent {
		return edit.AddProcess(s)
	}
	return s, e.process()
}

func addTask(s *model.Scenario, process string, kind *kinds.Kind, store string) (*model.Scenario, string) {
	s, id := edit.AddTask(s, process, kind)
	if store != "" {
		verb, path := "Read ", edit.TaskPath(process, id)
		if edit.TakesRows(kind) {
			verb = "Write "
		}
		s = s.Set(edit.Get(s, path...).With("label", model.Text(verb+edit.Name(s, store))).With("store", model.Text(store)), path...)
	}
	return s, id
}

func (e *Editor) add(a addition) {
	s, process := e.withProcess(e.host.Scenario())
	s, id := addTask(s, process, a.kind, a.store)
	at, _ := e.snap(a.at, nil)
	centres := map[string]draw.Point{id: e.uncovered(at)}
	var err error
	if a.from != nil {
		s, err = edit.Connect(s, process, *a.from, id)
	} else if e.current(a.into) != nil {
		if s, err = edit.Insert(s, process, id, a.into.Link); err == nil {
			centres = e.makeRoom(a.into, id, at)
		}
	}
	if g := e.groupAt(centres[id]); g != nil {
		s = edit.JoinGroup(s, process, g.ID, id)
	}
	shown := draw.Around(centres[id], design.Pitch, design.Pitch)
	if a.into != nil && centres[a.into.To] != (draw.Point{}) { // show that the task after it was pushed on, not replaced
		shown = shown.Union(draw.Around(centres[a.into.To], design.Pitch, design.Pitch))
	}
	e.apply(e.placed(e.pinned(s), centres))
	if err != nil {
		e.host.Refuse(err)
	}
	e.picked, e.hover = map[string]bool{id: true}, gesture.Pointer{}
	e.choose(Choice{Process: process, ID: id})
	e.host.Reveal(shown.Grow(-2 * design.Grid))
	if e.OnAdd != nil {
		e.OnAdd(process, id)
	}
}

// uncovered returns a centre for a new task: the wanted one unless a shape is there.
func (e *Editor) uncovered(at draw.Point) draw.Point {
	box := draw.Around(at, design.TaskWidth, design.TaskHeight)
	if slices.ContainsFunc(e.drawing.Nodes, func(n *design.Node) bool { return n.Box().Overlaps(box) }) {
		return e.drawing.FreeSpot(at)
	}
	return at
}

// makeRoom places a task on an arrow, and pushes what comes after to the right if the gap is too small.
func (e *Editor) makeRoom(a *design.Arrow, id string, at draw.Point) map[string]draw.Point {
	source := e.drawing.Node(a.From.Task)
	from, to := e.centre(source), e.centre(e.drawing.Node(a.To))
	if to.X <= from.X {
		return map[string]draw.Point{id: at}
	}
	first := from.X + design.Pitch
	if source.Outlet(a.From.Port).Facing == route.South && to.Y-from.Y > design.Pitch && a.Key == "from" && at.X < first-design.Pitch/2 {
		first = from.X // there is room under the task
	}
	short := first + design.Pitch - to.X
	if short <= 0 {
		return map[string]draw.Point{id: draw.Pt(max(first, min(at.X, to.X-design.Pitch)), at.Y)}
	}
	centres := map[string]draw.Point{}
	for _, n := range e.drawing.Nodes {
		if at := e.centre(n); at.X >= to.X {
			centres[n.ID] = at.Add(draw.Pt(short, 0))
		}
	}
	if centres[id] = draw.Pt(first, to.Y); a.Key != "from" || a.Index > 0 { // the reader's row is its main flow's
		centres[id] = draw.Pt(first, from.Y)
	}
	return centres
}

// openExit proposes the exit for a task's next arrow: the first without one, but not the one for errors.
func (e *Editor) openExit(n *design.Node) int {
	return max(0, slices.IndexFunc(n.Exits, func(exit kinds.Exit) bool {
		from := edit.Source{Task: n.ID, Port: exit.Port}
		return exit.Port != "error" && !slices.ContainsFunc(e.drawing.Arrows, func(a *design.Arrow) bool { return a.From == from })
	}))
}

func (e *Editor) after(n *design.Node, kind *kinds.Kind, exit int) addition {
	at := e.centre(n).Add(draw.Pt(design.Pitch, 0))
	if exit > 0 {
		at.Y += design.Pitch
	}
	box := draw.Around(at, design.TaskWidth, design.TaskHeight)
	if e.drawing.Clearing(box) != (draw.Point{}) {
		at = e.drawing.FreeSpot(at.Add(draw.Pt(0, design.Pitch)))
	}
	return addition{kind: kind, at: at, from: &edit.Source{Task: n.ID, Port: n.Exits[exit].Port}}
}

// askNext asks for the task to follow another, proposing the named exit or else an open one.
func (e *Editor) askNext(n *design.Node, port string) {
	exit := slices.IndexFunc(n.Exits, func(exit kinds.Exit) bool { return exit.Port == port })
	if exit < 0 {
		exit = e.openExit(n)
	}
	e.host.AskKind(KindQuestion{Title: "After " + edit.Name(e.host.Scenario(), n.ID), At: draw.Pt(n.Box().Right()+design.Grid, n.Box().Y),
		Kinds: kindsThat(edit.TakesRows), Exits: n.Exits, Exit: exit,
		Answer: func(kind *kinds.Kind, exit int) { e.add(e.after(n, kind, exit)) }})
}

// Append asks for a task to put on the selected arrow, after the selected task, or else in a free place.
func (e *Editor) Append() {
	e.Cancel()
	if a := e.Arrow(); a != nil {
		at := draw.Along(a.Path, 0.5)
		e.host.AskKind(KindQuestion{Title: "Insert on the arrow", At: at, Kinds: kindsThat(passesRows),
			Answer: func(kind *kinds.Kind, _ int) { e.add(addition{kind: kind, at: at, into: a}) }})
	} else if n := e.Single(); n != nil && len(n.Exits) > 0 {
		e.askNext(n, "")
	} else {
		e.AddAt(e.Vacancy())
	}
}

// AddAt asks for a task to put at a point.
func (e *Editor) AddAt(at draw.Point) {
	e.host.AskKind(KindQuestion{Title: "Add a task", At: at, Kinds: kinds.All,
		Answer: func(kind *kinds.Kind, _ int) { e.add(addition{kind: kind, at: at}) }})
}

// Add puts a task of a kind where Append would.
func (e *Editor) Add(kind *kinds.Kind) {
	e.Cancel()
	if a := e.Arrow(); a != nil && passesRows(kind) {
		e.add(addition{kind: kind, at: draw.Along(a.Path, 0.5), into: a})
	} else if n := e.lastTask(); n != nil && len(n.Exits) > 0 && edit.TakesRows(kind) {
		e.add(e.after(n, kind, e.openExit(n)))
	} else {
		e.add(addition{kind: kind, at: e.Vacancy()})
	}
}

// lastTask is the task that a new one follows: the selected one, or the input of the selected store.
func (e *Editor) lastTask() *design.Node {
	if n := e.StoreUser(); n != nil {
		return n
	}
	return e.drawing.Node(e.choice.ID)
}

// Vacancy returns a free place in the left part of the view.
func (e *Editor) Vacancy() draw.Point {
	seen := e.seen()
	return e.drawing.FreeSpot(draw.Pt(seen.X+min(seen.W/4, design.Pitch*0.7), seen.Center().Y))
}

// AddInputs applies a scenario with an input for each of some of its stores, from a point downwards, and selects the last store.
func (e *Editor) AddInputs(s *model.Scenario, stores []string, at draw.Point) {
	e.Cancel()
	s, process := e.withProcess(s)
	centres, choice := map[string]draw.Point{}, Choice{Process: process}
	var area draw.Rect
	for _, store := range stores {
		var id string
		s, id = addTask(s, process, kinds.Named("input"), store)
		at = e.drawing.FreeSpot(at)
		area = area.Union(draw.Around(at.Add(draw.Pt(0, 2*design.Grid)), design.TaskWidth, design.Pitch))
		centres[id], choice.ID, at = at, store, at.Add(draw.Pt(0, 20*design.Grid))
	}
	e.apply(e.placed(e.pinned(s), centres))
	e.chooseOnly(choice)
	e.host.Reveal(area)
}
