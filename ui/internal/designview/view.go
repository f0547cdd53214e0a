// Package designview is the Design view: the drawing of a process, edited with the mouse.
package designview

import (
	"context"
	"maps"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/canvas"
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/ui/internal/look"
	"millrace/ui/internal/palette"
	"millrace/ui/internal/shell"
)

const (
	title           = "Design"
	notesPreference = "design.notes"
)

type view struct {
	shell   *shell.Shell
	diagram *canvas.Diagram
	heading *look.Text
	advice  fyne.CanvasObject
	notes   *look.Button

	builder, arranger shell.Worker
	drawing           *design.Drawing
	scene             *draw.Scene
	opening           int
	// known keeps shapes that the file does not place where they were first laid out.
	known   map[string]draw.Point
	cameras map[string]draw.Camera // by process

	picked  map[string]bool // the chosen tasks; the shell's selection is one of them
	hover   gesture.Pointer
	preview []draw.Item // of the drag in progress, or of one whose result is being drawn
	busy    bool        // a drag is in progress
	own     bool        // the selection is being changed from here
}

// Install adds the view and the palette that feeds it.
func Install(s *shell.Shell) {
	v := &view{shell: s, diagram: canvas.New(look.Palette), drawing: design.Read(s.Scenario(), "", false), picked: map[string]bool{}}
	v.diagram.On = gesture.Handlers{Hover: v.hovered, Press: v.pressed, Click: v.clicked, DoubleClick: v.doubleClicked, Menu: v.menu, Drag: v.dragged}
	v.diagram.OnKey = v.key
	v.heading = look.NewText("", look.Bold, draw.Ink, look.Elided)
	v.advice = look.Empty("process", "Drag an Input from the palette to begin, or drop a data file here.")
	v.notes = look.NewButton("note", "Annotations", v.toggleNotes)
	v.notes.Tip, v.notes.Active = "Show or hide each task's settings", fyne.CurrentApp().Preferences().BoolWithFallback(notesPreference, true)
	arrange := look.NewButton("layout", "Lay out", v.arrange)
	arrange.Tip = "Arrange all the tasks of this process"

	s.Palette = palette.New(v)
	s.Views = append(s.Views, shell.View{
		Title: title, Icon: "process", Fit: v.diagram.Fit, Zoom: v.diagram.Zoom, Scene: func() *draw.Scene { return v.scene },
		Content: look.Column(0, look.Bar(look.Grow(look.Pad(4, 0, v.heading)), look.Pad(0, 2, look.Row(4, v.notes, arrange))),
			look.Grow(container.NewStack(look.Stage(v.diagram), v.advice))),
	})
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "Edit", Title: "Delete", Gap: true, Run: v.deletePicked},
		&shell.Command{Menu: "Edit", Title: "Lay out", Shortcut: shell.Key(fyne.KeyL, 0), Run: v.arrange},
		&shell.Command{Menu: "View", Title: "Annotations", Run: v.toggleNotes})
	s.Window.SetOnDropped(v.filesDropped)
	s.OnEdit(v.rebuild)
	s.OnDesign(v.rebuild)
	s.OnCounts(v.rebuild)
	s.OnSelect(v.selected)
}

func (v *view) toggleNotes() {
	v.notes.SetActive(!v.notes.Active)
	fyne.CurrentApp().Preferences().SetBool(notesPreference, v.notes.Active)
	v.rebuild()
}

func (v *view) process() string { return v.shell.Selection().Process }

func (v *view) rebuild() {
	s := v.shell
	if v.opening != s.Opening() {
		v.opening, v.known, v.cameras = s.Opening(), nil, nil
	}
	scenario, process, notes, known := s.Scenario(), v.process(), v.notes.Active, v.known
	marks := design.Marks{Rows: s.Counts()}
	if s.Design().Opening == s.Opening() {
		marks.Diagnostics = s.Design().Diagnostics
	}
	v.heading.Set(edit.Label(process, edit.Get(scenario, "processes", process)), draw.Ink)
	v.builder.Start(func(ctx context.Context) func() {
		drawing := design.Read(scenario, process, notes)
		if drawing.Place(ctx, known) != nil {
			return nil
		}
		scene, err := drawing.Scene(ctx, marks)
		if err != nil {
			return nil
		}
		// What was known first stays, so that undoing a move puts the shape back.
		all := drawing.Loose()
		for id, at := range known {
			if _, ok := all[id]; !ok {
				all[id] = at
			}
		}
		return func() { v.known = all; v.show(drawing, scene) }
	})
}

func (v *view) show(drawing *design.Drawing, scene *draw.Scene) {
	another := v.cameras == nil || drawing.Process != v.drawing.Process
	if v.cameras == nil {
		v.cameras = map[string]draw.Camera{}
	} else if another && !v.diagram.Fitted() {
		v.cameras[v.drawing.Process] = v.diagram.Camera()
	}
	v.drawing, v.scene = drawing, scene
	maps.DeleteFunc(v.picked, func(id string, _ bool) bool { return drawing.Node(id) == nil })
	if len(drawing.Nodes) == 0 {
		v.advice.Show()
	} else {
		v.advice.Hide()
	}
	if v.busy { // the drag puts the scene back when it ends
		return
	}
	v.endPreview()
	if camera, ok := v.cameras[drawing.Process]; another && ok {
		v.diagram.SetCamera(camera)
		v.reveal()
	} else if another && len(drawing.Nodes) == 0 {
		v.diagram.SetCamera(draw.Camera{Zoom: 1})
	} else if another {
		v.diagram.Fit()
	}
}

func (v *view) endPreview() {
	v.preview, v.busy = nil, false
	v.diagram.SetScene(v.scene)
	v.refreshOverlay()
}

func (v *view) selected() {
	selection := v.shell.Selection()
	if !v.own {
		clear(v.picked)
		if selection.Port == "" && selection.ID != "" && edit.ProcessOf(v.shell.Scenario(), selection.ID) != "" {
			v.picked[selection.ID] = true
		}
		v.reveal()
	}
	if selection.Process != v.drawing.Process || v.builder.Busy() {
		v.rebuild()
	}
	v.refreshOverlay()
}

func (v *view) reveal() {
	if n := v.drawing.Node(v.shell.Selection().ID); n != nil {
		v.diagram.Reveal(n.Box())
	}
}

// choose sets the shared selection without disturbing picked.
func (v *view) choose(selection shell.Selection) {
	v.own, selection.Process = true, v.process()
	v.shell.Select(selection)
	v.own = false
	v.refreshOverlay()
}
