// Package archview is the window's view of the Architecture Graph.
package archview

import (
	"context"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/canvas"
	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/views/architecture"
	"millrace/ldlgen"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// subject is what a picture is of, apart from edits. The camera starts afresh when it changes.
type subject struct {
	opening int
	level   archgraph.Level
	process string // "" for the whole scenario
}

type view struct {
	shell   *shell.Shell
	diagram *canvas.Diagram
	legend  *legend
	scope   *look.Choice
	hint    *look.Text
	empty   fyne.CanvasObject
	worker  shell.Worker

	shown, whole bool
	level        archgraph.Level

	asked   subject // the last request, with its design
	design  *shell.Design
	drawn   subject
	picture *architecture.Picture
	scene   *draw.Scene
	// clicked is the very shape that was clicked, which says more than the selection that it made.
	clicked     []int32
	clickedMade shell.Selection
}

// Install adds the view.
func Install(s *shell.Shell) {
	v := &view{
		shell: s, diagram: canvas.New(look.Palette), legend: newLegend(), drawn: subject{opening: -1},
		hint:  look.NewText("", look.Small, draw.Muted, look.Elided),
		empty: look.Empty("graph", "Connect some tasks in Design, and their graph shows here."),
	}
	v.hint.Align = draw.Right
	v.diagram.On.Click, v.diagram.OnKey = v.click, v.key
	levels := look.NewChoice([]string{"Activity", "Schema", "Attribute"}, func(i int) {
		v.level = archgraph.Level(i)
		v.update()
	})
	v.scope = look.NewChoice([]string{"This process", "All"}, func(i int) {
		v.whole = i == 1
		v.update()
	})
	s.Views = append(s.Views, shell.View{
		Title: "Architecture", Icon: "graph",
		Content: look.Column(0, look.Bar(levels.Container, v.scope.Container, look.Grow(v.hint)),
			look.Grow(container.NewStack(look.Stage(v.diagram), v.empty)), look.Rule(), look.Sized(0, legendStrip, v.legend.raster)),
		Shown: func(shown bool) {
			v.shown = shown
			v.update()
			v.follow()
		},
		Fit: v.diagram.Fit, Zoom: v.diagram.Zoom, Scene: func() *draw.Scene { return v.scene },
	})
	v.empty.Hide()
	s.OnDesign(v.update)
	s.OnSelect(func() {
		v.update()
		v.follow()
	})
}

// update lays the graph out again if the design, the level or the process on show has changed.
func (v *view) update() {
	design := v.shell.Design()
	wanted := subject{opening: design.Opening, level: v.level}
	several := len(design.Plan.Processes) > 1
	if several && !v.whole {
		wanted.process = v.shell.Selection().Process
	}
	if !v.shown || design == v.design && wanted == v.asked {
		return
	}
	v.design, v.asked = design, wanted
	setVisible(v.scope.Container, several)
	v.hint.Set("Laying out…", draw.Muted)
	v.worker.Start(func(ctx context.Context) func() {
		program := ldlgen.Rules(design.Plan)
		if wanted.process != "" {
			program = program.Only(wanted.process)
		}
		picture, err := architecture.Draw(ctx, archgraph.Build(program).At(wanted.level))
		if err != nil {
			return nil
		}
		return func() { v.show(picture, wanted) }
	})
}

func (v *view) show(picture *architecture.Picture, of subject) {
	v.picture, v.clicked = picture, nil
	setVisible(v.empty, len(picture.Graph.Nodes) == 0)
	v.legend.show(of.level)
	focus := v.paint()
	if of != v.drawn {
		v.drawn = of
		v.aim(picture.Bounds(focus.Module))
	}
}

func setVisible(o fyne.CanvasObject, visible bool) {
	if visible {
		o.Show()
	} else {
		o.Hide()
	}
}

// aim shows the whole picture if its words can then be read. Otherwise it starts at the chosen module, or on the left.
func (v *view) aim(chosen draw.Rect) {
	const readable, near, margin = 0.6, 0.85, 20
	if v.diagram.Fit(); v.diagram.Camera().Zoom >= readable || v.drawn.level == archgraph.ActivityLevel {
		return
	}
	all, size := v.scene.Bounds().Grow(margin), v.diagram.Size()
	seen := draw.Pt(float64(size.Width), float64(size.Height)).Mul(1 / near)
	if chosen == (draw.Rect{}) {
		chosen = v.picture.Start()
	}
	within := func(centre, extent, low, high float64) float64 {
		if high-low <= extent {
			return (low + high - extent) / 2
		}
		return min(max(centre-extent/2, low), high-extent)
	}
	v.diagram.SetCamera(draw.Camera{Zoom: near, Origin: draw.Pt(
		within(chosen.Center().X, seen.X, all.X, all.Right()),
		min(within(chosen.Center().Y, seen.Y, all.Y, all.Bottom()), chosen.Y-margin))})
}

// follow shows the window's selection, and pans to it unless it was made here.
func (v *view) follow() {
	if !v.shown || v.picture == nil {
		return
	}
	if focus := v.paint(); v.shell.Selection() != v.clickedMade {
		v.diagram.Reveal(v.picture.Bounds(focus.Module))
	}
}

func (v *view) paint() architecture.Focus {
	selection := v.shell.Selection()
	focus := architecture.Focus{Module: architecture.ModuleOf(v.shell.Design().Plan, selection.ID)}
	if selection == v.clickedMade {
		focus.Nodes = v.clicked
	}
	if focus.Nodes == nil && selection.Column != "" {
		focus.Nodes = v.picture.Column(focus.Module, selection.Column)
	}
	v.scene = v.picture.Scene(focus)
	v.diagram.SetScene(v.scene)
	switch {
	case v.worker.Busy():
	case v.shell.Design().Faulty():
		v.hint.Set("Tasks with problems give no rows yet", draw.Warning)
	case focus.Nodes != nil:
		v.hint.Set("Click the background to clear the path", draw.Muted)
	case v.level == archgraph.AttributeLevel:
		v.hint.Set("Click a column to light its path", draw.Muted)
	default:
		v.hint.Set("", draw.Muted)
	}
	return focus
}

func (v *view) click(at gesture.Pointer) {
	if v.picture == nil {
		return
	}
	var selection shell.Selection
	v.clicked = nil
	if node, ok := v.picture.NodeAt(at.Hit); ok {
		g := v.picture.Graph
		if selection.ID = g.Module(node).ID; v.picture.IsColumn(node) {
			selection.Column = g.Nodes[node].Label
		}
		if g.Level == archgraph.AttributeLevel && !slices.Contains([]archgraph.Kind{archgraph.Store, archgraph.Activity, archgraph.Schema}, g.Nodes[node].Kind) {
			v.clicked = []int32{node}
		}
		selection.Process = g.Module(node).Process
	}
	if selection.Process == "" {
		selection.Process = v.shell.Selection().Process
	}
	v.clickedMade = selection
	v.shell.Select(selection)
	v.paint()
}

func (v *view) key(key fyne.KeyName) {
	if key == fyne.KeyEscape {
		v.click(gesture.Pointer{})
	}
}
