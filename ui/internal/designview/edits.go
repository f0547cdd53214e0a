package designview

import (
	"context"
	"maps"
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// pinned writes down where the unplaced tasks are. A change to the arrows would otherwise
// give them another automatic layout the next time the file is opened.
func (v *view) pinned(s *model.Scenario) *model.Scenario {
	loose := v.drawing.Loose()
	maps.DeleteFunc(loose, func(id string, _ draw.Point) bool {
		_, placed := edit.Position(s, id)
		return placed || edit.Tasks(s, v.drawing.Process).Get(id).Shape() == model.Absent
	})
	return edit.Place(s, loose)
}

// centre is where a task is in the latest scenario, which the drawing may not have caught up with.
func (v *view) centre(n *design.Node) draw.Point {
	if at, ok := edit.Position(v.shell.Scenario(), n.ID); ok {
		return at
	}
	return n.Center
}

// moved returns the scenario with the picked tasks shifted.
func (v *view) moved(by draw.Point) *model.Scenario {
	centres := map[string]draw.Point{}
	for id := range v.picked {
		if n := v.drawing.Node(id); n != nil && by != (draw.Point{}) {
			centres[id] = v.centre(n).Add(by)
		}
	}
	return edit.Place(v.shell.Scenario(), centres)
}

func (v *view) pick(id string) {
	v.picked = map[string]bool{id: true}
	v.choose(shell.Selection{ID: id})
}

func (v *view) deletePicked() {
	s := v.shell.Scenario()
	if a := v.chosenArrow(); a != nil {
		s = edit.Disconnect(s, v.process(), a.Link)
	} else if len(v.picked) > 0 {
		s = edit.DeleteTasks(s, v.process(), slices.Collect(maps.Keys(v.picked))...)
	} else {
		return
	}
	v.holdCamera()
	clear(v.picked)
	v.choose(shell.Selection{})
	v.shell.Apply(v.pinned(s))
}

func (v *view) arrange() {
	scenario, process, notes := v.shell.Scenario(), v.process(), v.notes.Active
	v.shell.ShowView(title)
	v.arranger.Start(func(ctx context.Context) func() {
		centres, err := design.Read(scenario, process, notes).Arrange(ctx)
		if err != nil {
			return nil
		}
		return func() {
			if v.shell.Scenario() == scenario { // else the user has gone on editing
				v.shell.Apply(edit.Place(scenario, centres))
				v.diagram.Fit()
			}
		}
	})
}

// add puts a new task at a point, fed by an exit or inserted into an arrow if either is given.
func (v *view) add(kind *kinds.Kind, at draw.Point, from *edit.Source, into *design.Arrow) {
	s, process := v.withProcess(v.shell.Scenario())
	s, id := edit.AddTask(s, process, kind)
	at, _ = v.align(at)
	box := design.Sketch(kind, at).Box()
	if into == nil && slices.ContainsFunc(v.drawing.Nodes, func(n *design.Node) bool { return n.Box().Overlaps(box) }) {
		at = v.drawing.FreeSpot(at)
	}
	centres := map[string]draw.Point{id: at}
	var err error
	if from != nil {
		s, err = edit.Connect(s, process, *from, id)
	} else if into != nil {
		if s, err = edit.Insert(s, process, id, into.Link); err == nil {
			centres = v.makeRoom(into, id, at)
		} else {
			centres[id] = v.drawing.FreeSpot(at)
		}
	}
	if err != nil {
		v.shell.Notify(look.Sentence(err.Error()))
	}
	v.commit(edit.Place(v.pinned(s), centres), process, id)
}

func (v *view) withProcess(s *model.Scenario) (*model.Scenario, string) {
	if edit.Get(s, "processes", v.process()).Shape() == model.Absent {
		return edit.AddProcess(s)
	}
	return s, v.process()
}

func (v *view) commit(s *model.Scenario, process, id string) {
	v.holdCamera()
	v.finish(s)
	v.shell.Select(shell.Selection{Process: process, ID: id})
}

// makeRoom places a task on an arrow, and pushes what comes after to the right if the gap is too small.
func (v *view) makeRoom(a *design.Arrow, id string, at draw.Point) map[string]draw.Point {
	from, to := v.drawing.Node(a.From.Task).Center, v.drawing.Node(a.To).Center
	centres, short := map[string]draw.Point{id: at}, 2*design.Pitch-(to.X-from.X)
	if short <= 0 || to.X <= from.X {
		return centres
	}
	centres[id] = draw.Pt(from.X+design.Pitch, to.Y)
	for _, n := range v.drawing.Nodes {
		if n.Center.X >= to.X {
			centres[n.ID] = n.Center.Add(draw.Pt(short, 0))
		}
	}
	return centres
}

// Hover previews a kind dragged from the palette, and reports whether it is over the drawing.
func (v *view) Hover(kind *kinds.Kind, absolute fyne.Position) bool {
	v.shell.ShowView(title)
	p, inside := v.diagram.PointerAt(absolute)
	if !inside {
		v.setPreview(nil)
		return false
	}
	at, items := v.align(p.At)
	if a := v.drawing.Arrow(p.Hit); a != nil {
		items = []draw.Item{litArrow(a)}
	}
	sketch := design.Sketch(kind, at)
	v.advice.Hide()
	v.setPreview(append(append(items, sketch.Items()...), sketch.Chosen()...))
	return true
}

// Drop adds a kind dragged from the palette.
func (v *view) Drop(kind *kinds.Kind, absolute fyne.Position) {
	if p, inside := v.diagram.PointerAt(absolute); inside {
		v.add(kind, p.At, nil, v.drawing.Arrow(p.Hit))
		v.diagram.Focus()
	} else {
		v.show(v.drawing, v.scene)
	}
}

// Add adds a kind that was clicked in the palette: after the chosen task, else in the middle of the view.
func (v *view) Add(kind *kinds.Kind) {
	v.shell.ShowView(title)
	at, from := v.middle(), (*edit.Source)(nil)
	if n := v.drawing.Node(v.shell.Selection().ID); n != nil && len(n.Exits) > 0 && edit.TakesRows(kind) {
		at, from = n.Center.Add(draw.Pt(design.Pitch, 0)), &edit.Source{Task: n.ID, Port: n.Exits[0].Port}
	}
	at = v.drawing.FreeSpot(at)
	v.add(kind, at, from, nil)
	v.diagram.Reveal(draw.Around(at, design.Pitch, design.Pitch))
}

func (v *view) middle() draw.Point {
	size := v.diagram.Size()
	return v.diagram.Camera().ToScene(draw.Pt(float64(size.Width)/4, float64(size.Height)/2))
}

// filesDropped adds a store and an input for each data file dropped on the window.
func (v *view) filesDropped(_ fyne.Position, files []fyne.URI) {
	s, process := v.withProcess(v.shell.Scenario())
	at, store := v.drawing.FreeSpot(v.middle()), ""
	for _, file := range files {
		var task string
		s, store = edit.AddFileStore(s, file.Path())
		s, task = edit.AddTask(s, process, kinds.Named("input"))
		s = edit.Place(s.Set(model.Text(store), append(edit.TaskPath(process, task), "store")...), map[string]draw.Point{task: at})
		at = v.drawing.FreeSpot(at.Add(draw.Pt(0, 200)))
	}
	if store != "" {
		v.commit(v.pinned(s), process, store)
		v.showRows()
	}
}

// kindItems is a menu of the kinds by group, or of only those that can be fed.
func kindItems(fed bool, add func(*kinds.Kind)) []*fyne.MenuItem {
	var groups []*fyne.MenuItem
	for _, kind := range kinds.All {
		if fed && !edit.TakesRows(kind) {
			continue
		}
		if len(groups) == 0 || groups[len(groups)-1].Label != kind.Group {
			groups = append(groups, &fyne.MenuItem{Label: kind.Group, ChildMenu: fyne.NewMenu("")})
		}
		menu := groups[len(groups)-1].ChildMenu
		menu.Items = append(menu.Items, &fyne.MenuItem{Label: kind.Title, Icon: look.Icon(kind.Name, draw.Accent), Action: func() { add(kind) }})
	}
	return groups
}
