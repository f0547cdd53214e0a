package editor

import (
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
		s = edit.Disconnect(s, e.process(), a.Link)
	case e.Group() != nil:
		e.Ungroup()
		return
	case len(e.picked) > 0:
		notes := slices.DeleteFunc(e.Picked(), func(n *design.Node) bool { return !n.IsNote })
		if tasks := e.pickedTasks(); len(tasks) > 0 {
			s = edit.DeleteTasks(s, e.process(), tasks...)
		}
		s = edit.DeleteNotes(s, e.process(), idsOf(notes)...)
	default:
		return
	}
	e.pick()
	e.apply(e.pinned(s))
}

// Rename lets the user type over the name of the selected task, store or group, or over the selected note.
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
	case n != nil:
		e.askLabel(n.NameBox(), edit.Name(s, n.ID), edit.TaskPath(process, n.ID)...)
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

// AddNote asks for the text of a new note at a point.
func (e *Editor) AddNote(at draw.Point) {
	e.Cancel()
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
	text, err := edit.Copy(e.host.Scenario(), e.process(), centres)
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
	clip, err := edit.ReadClip(text)
	if err != nil {
		e.host.Refuse(err)
		return
	}
	s, process := e.withProcess(e.host.Scenario())
	s, ids := edit.Paste(s, process, clip)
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
