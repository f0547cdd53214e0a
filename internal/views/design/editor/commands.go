package editor

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/model"
)

// Delete removes the selected arrow, the frame of the selected group, or the selected tasks and notes.
func (e *Editor) Delete() {
	e.Cancel()
	s := e.host.Scenario()
	switch a := e.Arrow(); {
	case a != nil:
		if s = e.Sheet().Disconnect(s, a.Link); a.To == edit.EventQueue {
			e.host.Refuse(errors.New("every adapter feeds the queue; delete the adapter instead"))
			return
		}
	case e.Group() != nil:
		e.Ungroup()
		return
	case len(e.picked) > 0:
		notes := slices.DeleteFunc(e.Picked(), func(n *design.Node) bool { return !n.IsNote })
		if tasks := e.pickedTasks(); len(tasks) > 0 {
			s = e.Sheet().Delete(s, tasks...)
		}
		s = edit.DeleteNotes(s, e.process(), idsOf(notes)...)
	default:
		return
	}
	e.pick()
	e.apply(e.pinned(s))
}

// Rename lets the user type over the name of the selected task, store or group, over the selected note, or over the selected arrow's condition.
func (e *Editor) Rename() {
	e.Cancel()
	s, process := e.host.Scenario(), e.process()
	switch n, g, user := e.Single(), e.Group(), e.StoreUser(); {
	case g != nil:
		e.askLabel(design.TitleBox(g.Box), g.Label, "processes", process, "groups", g.ID)
	case n != nil && n.IsNote:
		e.host.AskText(TextQuestion{Over: n.Box(), Text: edit.Notes(s, process).Get(n.ID).Text(), Multiline: true, Answer: func(text string) {
			if s := e.host.Scenario(); edit.Notes(s, process).Get(n.ID).Shape() != model.Absent {
				e.apply(edit.SetNote(s, process, n.ID, strings.TrimSpace(text)))
			}
		}})
	case n != nil && edit.IsEvents(n.ID) && edit.PartPath(s, n.ID) == nil:
		e.host.Refuse(errors.New("it has no name of its own; its settings are in the inspector"))
	case n != nil:
		sheet, old := e.Sheet(), e.name(n.ID)
		e.host.AskText(TextQuestion{Over: n.NameBox(), Text: old, Answer: func(text string) {
			s, text := e.host.Scenario(), strings.TrimSpace(text)
			if shape := sheet.Shape(s, n.ID); text != old && shape.Shape() == model.Mapping {
				e.apply(sheet.Set(s, n.ID, shape.With("label", edit.Optional(text))))
			}
		}})
	case e.Condition() != nil:
		e.askCondition(e.Arrow().From, e.Arrow().To)
	case user != nil:
		e.askLabel(user.StoreNameBox(), edit.Name(s, user.Store), "stores", user.Store)
	}
}

func (e *Editor) askLabel(over draw.Rect, old string, path ...string) {
	e.host.AskText(TextQuestion{Over: over, Text: old, Answer: func(text string) {
		s, text := e.host.Scenario(), strings.TrimSpace(text)
		if owner := edit.Get(s, path...); text != old && owner.Shape() == model.Mapping {
			e.apply(s.Set(owner.With("label", edit.Optional(text)), path...))
		}
	}})
}

// Condition returns that of the selected arrow, or nil if it can have none.
func (e *Editor) Condition() *edit.Condition {
	if a := e.Arrow(); a != nil {
		return e.Sheet().Condition(e.host.Scenario(), a.From, a.To)
	}
	return nil
}

func (e *Editor) askCondition(from edit.Source, to string) {
	sheet, end := e.Sheet(), e.drawing.Node(to).Box()
	asked := sheet.Condition(e.host.Scenario(), from, to)
	old := asked.Text
	over := draw.XYWH(end.X-2*design.Pitch*0.8, end.Center().Y-design.TaskHeight/2, 2*design.Pitch*0.8, 2*design.Grid)
	e.host.AskText(TextQuestion{Over: over, Text: old, Hint: cmp.Or(asked.Hint, "A condition, such as rows('task') > 0"), Answer: func(text string) {
		if condition, text := sheet.Condition(e.host.Scenario(), from, to), strings.TrimSpace(text); condition != nil && text != old {
			e.apply(condition.Set(text))
		}
	}})
}

// Inside names the process or the level that the selected step opens, or is "".
func (e *Editor) Inside() string {
	if n := e.Single(); n != nil {
		return e.Sheet().Inside(e.host.Scenario(), n.ID)
	}
	return ""
}

// Open goes down into the selected step.
func (e *Editor) Open() {
	if inside := e.Inside(); inside != "" {
		e.Cancel()
		e.chooseOnly(Choice{Process: inside})
	}
}

// AddNote asks for the text of a new note at a point.
func (e *Editor) AddNote(at draw.Point) {
	e.Cancel()
	if !e.InProcess() {
		e.host.Refuse(errors.New("here a note belongs to a " + e.Sheet().Noun() + ": select one, and write its Note in the inspector"))
		return
	}
	e.host.AskText(TextQuestion{Over: draw.Around(at, design.Pitch, design.TaskHeight), Multiline: true, Answer: func(text string) {
		if text = strings.TrimSpace(text); text == "" {
			return
		}
		s, process := e.withProcess(e.host.Scenario())
		s, id := edit.AddNote(s, process, text)
		e.apply(edit.Place(s, map[string]draw.Point{id: design.Snap(at)}))
		e.picked = map[string]bool{id: true}
		e.choose(Choice{Process: process})
	}})
}

// MakeGroup asks for a name, and frames the selected tasks.
func (e *Editor) MakeGroup() {
	e.Cancel()
	tasks, process := e.pickedTasks(), e.process()
	if edit.IsEvents(process) {
		e.host.Refuse(errors.New("groups are for the tasks of a process"))
		return
	}
	if !e.InProcess() {
		e.host.Refuse(errors.New("to group steps, cut them and paste them inside a subprocess"))
		return
	}
	if len(tasks) == 0 {
		e.host.Refuse(errors.New("select the tasks to group first"))
		return
	}
	e.host.AskText(TextQuestion{Over: design.TitleBox(design.Frame(e.Picked())), Text: "Group", Answer: func(label string) {
		s := e.host.Scenario()
		if tasks = slices.DeleteFunc(tasks, func(id string) bool { return !e.exists(s, id) }); len(tasks) > 0 {
			s, _ = edit.AddGroup(s, process, strings.TrimSpace(label), tasks...)
			e.apply(s)
		}
	}})
}

// Grouped reports whether a selected task is in a group.
func (e *Editor) Grouped() bool {
	return edit.Ungroup(e.host.Scenario(), e.process(), e.pickedTasks()...) != e.host.Scenario()
}

// Ungroup takes the selected tasks out of their groups.
func (e *Editor) Ungroup() {
	e.Cancel()
	e.group = ""
	e.apply(edit.Ungroup(e.host.Scenario(), e.process(), e.pickedTasks()...))
}

// Copy returns the selection as text, or "" if nothing is selected.
func (e *Editor) Copy() string {
	centres := map[string]draw.Point{}
	for _, n := range e.Picked() {
		centres[n.ID] = e.centre(n)
	}
	if len(centres) == 0 {
		return ""
	}
	text, err := e.Sheet().Copy(e.host.Scenario(), centres)
	if err != nil {
		e.host.Refuse(err)
	}
	return text
}

// Cut is Copy and then Delete.
func (e *Editor) Cut() string {
	text := e.Copy()
	if text != "" {
		e.group = ""
		e.Delete()
	}
	return text
}

// Duplicate pastes a copy of the selection under it.
func (e *Editor) Duplicate() {
	if text := e.Copy(); text != "" {
		e.Paste(text, nil)
	}
}

// Pointer returns where the pointer is, or nil if it is off the drawing or has rested since the keys took over.
func (e *Editor) Pointer() *draw.Point {
	if e.hover.View == (draw.Point{}) {
		return nil
	}
	camera, _ := e.host.Viewport()
	at := camera.ToScene(e.hover.View)
	return &at
}

// Paste adds the tasks in a text round a point or, without one, where they were copied from if that
// is in view. They go down until they cover nothing, and are selected.
func (e *Editor) Paste(text string, at *draw.Point) {
	e.Cancel()
	clip, err := e.Sheet().ReadClip(text)
	if err != nil {
		e.host.Refuse(err)
		return
	}
	s, process := e.withSheet(e.host.Scenario())
	s, ids := edit.SheetOf(process).Paste(s, clip)
	copied := design.Read(clip.Scenario, clip.Process, e.drawing.Annotated())
	copied.PlaceInRow()
	var area draw.Rect
	for _, n := range copied.Nodes {
		area = area.Union(n.Bounds())
	}
	var by draw.Point
	if at != nil {
		by = design.Snap(at.Sub(area.Center()))
	} else if !e.seen().Overlaps(area) {
		by = design.Snap(e.seen().Center().Sub(area.Center()))
	}
	by = by.Add(e.drawing.Clearing(area.Move(by).Grow(design.Grid)))
	centres, pasted := map[string]draw.Point{}, []string{}
	for _, n := range copied.Nodes {
		if id := ids[n.ID]; id != "" {
			centres[id], pasted = n.Center.Add(by), append(pasted, id)
		}
	}
	e.apply(e.placed(e.pinned(s), centres))
	if process != e.process() {
		e.choose(Choice{Process: process})
	} else {
		e.pick(pasted...)
	}
	e.host.Reveal(area.Move(by))
}
