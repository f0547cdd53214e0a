// Package archview is the window's view of the Architecture Graph.
package archview

import (
	"context"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/canvas"
	"millrace/internal/archgraph"
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/views/architecture"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const title = "Architecture"

// subject is what a picture is of, apart from edits.
type subject struct {
	opening int
	process string // "" for the whole scenario
	architecture.Detail
}

type view struct {
	shell                  *shell.Shell
	diagram                *canvas.Diagram
	legend                 *legend
	levels, insides, scope *look.Choice
	hint                   *look.Text
	empty                  fyne.CanvasObject
	worker                 shell.Worker

	shown, whole bool
	detail       architecture.Detail

	asked   subject // the last request, with its design
	design  *shell.Design
	drawn   subject
	source  *shell.Design // of the picture
	picture *architecture.Picture
	scene   *draw.Scene
	named   float64 // the zoom that the names on the overlay are for
	// clicked is the very node of the whole graph that was clicked, which says more than the selection that it made.
	clicked     []int32
	clickedMade shell.Selection
}

// Install adds the view and its commands.
func Install(s *shell.Shell) {
	v := &view{
		shell: s, diagram: canvas.New(look.Palette), legend: newLegend(), drawn: subject{opening: -1},
		hint:  look.NewText("", look.Small, draw.Muted, look.Elided),
		empty: look.Empty("graph", "Connect some tasks in Design, and their graph shows here."),
	}
	v.hint.Align = draw.Right
	v.diagram.On.Click, v.diagram.On.DoubleClick, v.diagram.OnKey = v.click, v.doubleClick, v.key
	v.levels = look.NewChoice([]string{"Activity", "Schema", "Attribute"}, func(i int) { v.setLevel(archgraph.Level(i)) })
	v.insides = look.NewChoice([]string{"Parts", "Rules", "Program"}, func(i int) { v.setInside(archgraph.Inside(i)) })
	v.scope = look.NewChoice([]string{"This process", "All"}, func(i int) { v.setWhole(i == 1) })
	v.insides.Hide()
	s.Views = append(s.Views, shell.View{
		Title: title, Icon: "graph", ShowsRules: true,
		Content: look.Column(0, look.Bar(v.levels.Container, v.scope.Container, v.insides.Container, look.Grow(v.hint)),
			look.Grow(container.NewStack(look.Stage(v.diagram), v.empty)), look.Rule(), look.Sized(0, legendStrip, v.legend.raster)),
		Shown: func(shown bool) {
			v.shown = shown
			v.update()
			v.follow()
		},
		Fit: v.diagram.Fit, Zoom: v.diagram.Zoom, Scene: func() *draw.Scene { return v.scene },
	})
	v.empty.Hide()
	showZoom := v.diagram.OnCamera // the stage's
	v.diagram.OnCamera = func() {
		showZoom()
		v.name()
	}
	v.addCommands()
	s.OnDesign(v.update)
	s.OnSelect(func() {
		v.update()
		v.follow()
	})
}

// chosen returns the id of the module that stands for the selection.
func (v *view) chosen() string {
	return architecture.ModuleOf(v.shell.Design().Plan, v.shell.Subject().ID)
}

func (v *view) wanted(design *shell.Design) subject {
	if design.Opening != v.asked.opening {
		v.detail.Open, v.detail.Centre = "", ""
	}
	// Of a large graph only a part is drawn, and it moves on when the selection leaves it.
	if id := v.chosen(); id != "" && v.detail.Level == archgraph.AttributeLevel && v.picture != nil && v.picture.Level(id) != archgraph.AttributeLevel {
		v.detail.Centre = id
	}
	wanted := subject{opening: design.Opening, Detail: v.detail}
	if len(design.Plan.Processes) > 1 && !v.whole {
		wanted.process = v.shell.Subject().Process
	}
	return wanted
}

// update lays the graph out again if the design, the detail or the process on show has changed.
func (v *view) update() {
	if !v.shown {
		return
	}
	design := v.shell.Design()
	wanted := v.wanted(design)
	if design == v.design && wanted == v.asked {
		return
	}
	v.design, v.asked = design, wanted
	setVisible(v.scope.Container, len(design.Plan.Processes) > 1)
	setVisible(v.insides.Container, wanted.Level == archgraph.SchemaLevel)
	v.hint.Set("Laying out…", draw.Muted)
	var graph *archgraph.Graph
	if design == v.source && wanted.process == v.drawn.process {
		graph = v.picture.Graph
	}
	v.worker.Start(func(ctx context.Context) func() {
		if graph == nil {
			program := design.Program()
			if wanted.process != "" {
				program = program.Only(wanted.process)
			}
			graph = archgraph.Build(program)
		}
		picture, err := architecture.Draw(ctx, wanted.Of(graph))
		if err != nil {
			return nil
		}
		return func() { v.show(picture, design, wanted) }
	})
}

func (v *view) show(picture *architecture.Picture, source *shell.Design, of subject) {
	before, camera := v.drawn, v.diagram.Camera()
	at, anchored := v.anchor()
	if v.picture != nil && v.picture.Graph.Whole() != picture.Graph.Whole() {
		v.clicked = nil
	}
	v.picture, v.source, v.drawn = picture, source, of
	setVisible(v.empty, len(picture.Graph.Nodes) == 0 && source.Rules == nil)
	v.legend.show(picture)
	v.named = 0
	defer v.name()
	focus := v.paint()
	if _, shown := picture.Anchor(focus); of != before && anchored && shown && of.opening == before.opening {
		v.keepInPlace(focus, at, camera.Zoom)
	} else if of != before {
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

// follow shows the window's selection, and pans to it unless it was made here.
func (v *view) follow() {
	if !v.shown || v.picture == nil {
		return
	}
	if focus := v.paint(); v.shell.Selection() != v.clickedMade {
		v.diagram.Reveal(v.picture.Bounds(focus.Module))
	}
}

func (v *view) focus() architecture.Focus {
	selection := v.shell.Selection()
	focus := architecture.Focus{Module: v.chosen()}
	if selection == v.clickedMade {
		focus.Nodes = v.clicked
	}
	if focus.Nodes == nil && selection.Column != "" {
		focus.Nodes = v.picture.Column(focus.Module, selection.Column)
	}
	return focus
}

func (v *view) paint() architecture.Focus {
	focus, g := v.focus(), v.picture.Graph
	v.scene = v.picture.Scene(focus)
	v.diagram.SetScene(v.scene)
	switch shown, all := len(g.Program.Modules), len(g.Whole().Program.Modules); {
	case v.worker.Busy():
	case v.source.Faulty() && v.source.Rules != nil:
		v.hint.Set("Rules with problems are left out", draw.Warning)
	case v.source.Faulty():
		v.hint.Set("Tasks with problems give no rows yet", draw.Warning)
	case shown < all:
		v.hint.Set(fmt.Sprintf("%d of %s. Click a closed one to move on", shown, words.Count(all, "module")), draw.Muted)
	case focus.Nodes != nil:
		v.hint.Set("Click the background to clear the path", draw.Muted)
	case g.Level == archgraph.AttributeLevel:
		v.hint.Set("Click a column to light its path", draw.Muted)
	default:
		v.hint.Set("Double-click an activity to open it", draw.Muted)
	}
	return focus
}

func (v *view) click(at gesture.Pointer) {
	if v.picture == nil {
		return
	}
	node, ok := v.picture.NodeAt(at.Hit)
	if !ok {
		node = archgraph.None
	}
	v.choose(node)
}

// choose selects a node of the picture, or nothing.
func (v *view) choose(node int32) {
	var selection shell.Selection
	if g := v.picture.Graph; node == archgraph.None {
		v.clicked = nil
	} else {
		if selection.ID = g.Module(node).ID; v.picture.IsColumn(node) {
			selection.Column = g.Nodes[node].Label
		}
		if v.clicked = nil; slices.Contains([]archgraph.Kind{archgraph.Attribute, archgraph.Condition, archgraph.Function, archgraph.Constant}, g.Nodes[node].Kind) {
			v.clicked = []int32{g.Origin(node)}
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
