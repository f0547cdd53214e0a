// Package designview is the Design view: the drawing of a process or a control level, edited with the mouse and keys.
// What a gesture means is decided in package editor.
package designview

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/canvas"
	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/views/design"
	"millrace/internal/views/design/editor"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/palette"
	"millrace/ui/internal/shell"
)

const (
	title           = "Design"
	notesPreference = "design.notes"
	// A process of up to this many tasks is redrawn within the edit, so that the next key finds it current.
	smallProcess = 150
)

type view struct {
	shell                            *shell.Shell
	diagram                          *canvas.Diagram
	editor                           *editor.Editor
	advice, levelAdvice, eventAdvice fyne.CanvasObject
	remarks                          fyne.CanvasObject // the buttons for notes and groups
	typing                           *fyne.Container   // the layer that holds a field typed in place
	field                            *field
	notes, lasso                     *look.Button
	controls                         fyne.CanvasObject
	overlay                          *draw.Scene // the editor's

	builder, arranger shell.Worker
	latest            *design.Drawing    // what the next drawing starts from
	process           string             // the one last asked for
	badges            []model.Diagnostic // those last asked for
	opening           int
	cameras           map[string]draw.Camera // by process
	toReveal          string                 // a task chosen elsewhere before it was drawn

	own      bool // the selection is being changed from here
	carried  *carried
	scroller *fyne.Animation
}

// Install adds the view and the palette that feeds it.
func Install(s *shell.Shell) {
	v := &view{shell: s, diagram: canvas.New(look.Palette), typing: container.NewWithoutLayout(), opening: -1}
	v.editor = editor.New(v)
	v.editor.OnAdd = v.goToNeeded
	s.Window.Canvas().SetOnTypedKey(v.strayKey)
	v.diagram.On, v.diagram.OnKey = v.editor.Handlers(), v.key
	v.advice = look.Empty("process", "Drag an Input from the palette to begin, or drop a data file here.")
	v.advice.Hide() // until a drawing is known to be empty
	v.levelAdvice = look.Empty("start", "Drag a Start from the palette to begin this subprocess.")
	v.levelAdvice.Hide()
	v.eventAdvice = look.Empty("events", "Drag an adapter from the palette for events to come in by, and an ETLet to run a process on each.")
	v.eventAdvice.Hide()
	stage, showZoom := look.Stage(v.diagram), v.diagram.OnCamera
	v.diagram.OnCamera = func() {
		showZoom()
		v.placeField()
		v.editor.CameraMoved()
	}

	s.Palette, s.Drawing = palette.New(s, v), v
	s.Views = append(s.Views, shell.View{
		Title: title, Icon: "process", Fit: v.diagram.Fit, Zoom: v.diagram.Zoom, Scene: v.editor.Scene,
		Content: look.Column(0, v.bar(), look.Grow(v.withBanner(container.NewStack(stage, v.advice, v.levelAdvice, v.eventAdvice, v.typing)))),
	})
	s.Commands = append(s.Commands, v.commands()...)
	s.OnEdit(v.rebuild)
	s.OnDesign(func() {
		if !slices.Equal(v.badges, s.Design().Problems()) { // else the drawing made for the edit stands
			v.rebuild()
		}
	})
	s.OnCounts(v.rebuild)
	s.OnStepMarks(v.remark)
	s.OnEventMarks(func() {
		if s.OnEvents() {
			v.rebuild()
		}
	})
	s.OnTokens(v.remark)
	s.OnSelect(v.selected)
}

func (v *view) bar() fyne.CanvasObject {
	v.lasso = look.Tool("lasso", "Select by dragging round tasks. Shift and drag does it at any time.", v.toggleLasso)
	v.notes = look.Tool("note", "Show or hide each task's settings", v.toggleNotes)
	v.notes.Active = fyne.CurrentApp().Preferences().BoolWithFallback(notesPreference, true)
	v.remarks = look.Row(2, look.Tool("sticky", "Add a note", v.addNote), look.Tool("group", "Group the selected tasks", v.editor.MakeGroup))
	v.controls = look.Bar(look.Grow(v.shell.Breadcrumb()), look.Pad(0, 2, look.Row(2, v.simulationButton(), v.lasso,
		v.remarks,
		look.Pad(4, 4, look.Rule()), v.notes,
		look.Tool("layout", "Lay out the selected tasks, or else all of them", func() { v.layOut(len(v.editor.Picked()) > 1) }))))
	return v.controls
}

func (v *view) toggleLasso() {
	v.editor.Lasso = !v.editor.Lasso
	v.lasso.SetActive(v.editor.Lasso)
}

func (v *view) toggleNotes() {
	v.notes.SetActive(!v.notes.Active)
	fyne.CurrentApp().Preferences().SetBool(notesPreference, v.notes.Active)
	v.rebuild()
}

// remark draws the states of the steps again, if steps are on show.
func (v *view) remark() {
	if !edit.IsData(v.process) {
		v.rebuild()
	}
}

func (v *view) rebuild() {
	s := v.shell
	if v.opening != s.Opening() {
		v.opening, v.cameras, v.latest = s.Opening(), nil, design.Read(model.New(), s.Selection().Process, false)
		v.closeField(false)
		v.editor.Show(v.latest, nil)
		v.advise()
	}
	latest, scenario, process, notes := v.latest, s.Scenario(), s.Selection().Process, v.notes.Active
	v.process = process
	marks := design.Marks{Rows: s.Counts(), Highlight: s.Highlight().Highlight, Steps: s.StepMarks(), Events: s.EventMarks()}
	if tokens := s.Tokens(); tokens != nil {
		marks.Steps = tokens.Steps
	}
	if s.Design().Opening == s.Opening() {
		marks.Diagnostics = s.Design().Problems()
	}
	v.badges = marks.Diagnostics
	finish := func(ctx context.Context, drawing *design.Drawing) func() {
		if drawing.Place(ctx, nil) != nil {
			return nil
		}
		scene, err := drawing.Scene(ctx, marks)
		if err != nil {
			return nil
		}
		return func() { v.show(drawing, scene) }
	}
	if v.cameras != nil && process == latest.Process && len(latest.Nodes) <= smallProcess && len(edit.SheetOf(process).Shapes(scenario)) <= smallProcess {
		if drawing := latest.Next(scenario, process, notes); !drawing.NeedsLayout() {
			v.builder.Cancel()
			if show := finish(context.Background(), drawing); show != nil {
				show()
			}
			return
		}
	}
	v.builder.Start(func(ctx context.Context) func() { return finish(ctx, latest.Next(scenario, process, notes)) })
}

func (v *view) show(drawing *design.Drawing, scene *draw.Scene) {
	another := v.cameras == nil || drawing.Process != v.latest.Process
	if v.cameras == nil {
		v.cameras = map[string]draw.Camera{}
		v.takeFocus()
	} else if another && !v.diagram.Fitted() {
		v.cameras[v.latest.Process] = v.diagram.Camera()
	}
	v.latest = drawing
	v.editor.Show(drawing, scene)
	v.advise()
	if another {
		v.closeField(true)
		v.firstLook(drawing, scene)
	}
	v.revealChosen()
}

func (v *view) advise() {
	empty := len(v.editor.Drawing().Nodes) == 0 && v.cameras != nil && !v.editor.Busy() && v.field == nil
	showIf(v.advice, empty && v.editor.InProcess())
	showIf(v.levelAdvice, empty && edit.IsControl(v.editor.Drawing().Process))
	showIf(v.eventAdvice, empty && edit.IsEvents(v.editor.Drawing().Process))
	if v.remarks.Visible() != v.editor.InProcess() {
		showIf(v.remarks, v.editor.InProcess())
		v.controls.Refresh()
	}
}

func showIf(object fyne.CanvasObject, shown bool) {
	if shown {
		object.Show()
	} else {
		object.Hide()
	}
}

func (v *view) selected() {
	selection := v.shell.Selection()
	if !v.own {
		v.editor.Follow(editor.Choice{Process: selection.Process, ID: selection.ID, Port: selection.Port, Reader: selection.Reader})
		v.toReveal = selection.ID
		v.revealChosen()
	}
	if selection.Process != v.process {
		v.rebuild()
	}
}

func (v *view) layOut(selection bool) {
	scenario, job := v.shell.Scenario(), v.editor.Layout(selection)
	v.arranger.Start(func(ctx context.Context) func() {
		next, err := job(ctx)
		return func() {
			switch {
			case err != nil:
				v.Refuse(err)
			case !edit.Unchanged(v.shell.Scenario(), scenario): // the user has gone on editing
			case selection:
				v.Apply(next)
			default:
				v.shell.Apply(next)
				v.diagram.Fit()
			}
		}
	})
}
