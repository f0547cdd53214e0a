// Package editor turns gestures and commands on a drawing into edits of its scenario. It knows
// no window: a Host shows what it draws and asks what it needs to ask.
package editor

import (
	"maps"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/model"
)

// Host is the window round an Editor.
type Host interface {
	Scenario() *model.Scenario
	// Apply makes an edit, as one undo step. Then, or a little later, the host calls Show.
	Apply(*model.Scenario)
	// Viewport returns the camera and the size of the view.
	Viewport() (draw.Camera, draw.Point)
	SetScene(scene *draw.Scene, hidden map[string]bool)
	SetOverlay(*draw.Scene)
	// Reveal brings an area of the scene into view.
	Reveal(draw.Rect)
	// Chose reports what the user has selected.
	Chose(Choice)
	// Refuse tells the user why something cannot be done.
	Refuse(error)
	AskKind(KindQuestion)
	AskText(TextQuestion)
	// ShowMenu opens the context menu of the selection at a point of the scene.
	ShowMenu(at draw.Point)
	ShowRows()
}

// Choice is the one thing that other views show as selected: a task or a store, or an arrow from an exit to a reader.
type Choice struct{ Process, ID, Port, Reader string }

// KindQuestion asks which kind of task to add and, if there are Exits, at which of them.
type KindQuestion struct {
	Title  string
	At     draw.Point
	Kinds  []*kinds.Kind
	Exits  []kinds.Exit
	Exit   int // the one proposed
	Answer func(kind *kinds.Kind, exit int)
}

// TextQuestion asks for text, to be typed over an area of the scene.
type TextQuestion struct {
	Over      draw.Rect
	Text      string
	Multiline bool
	Hint      string // shown while it is empty
	Answer    func(string)
}

// Editor holds the selection and the gesture in progress.
type Editor struct {
	// OnAdd, if set, is told of a task that has just been added and selected.
	OnAdd func(process, id string)

	// Lasso makes a drag on the background select, as it does with Shift. Otherwise it pans.
	Lasso bool

	host    Host
	drawing *design.Drawing
	scene   *draw.Scene
	waiting func() // shows the drawing that came during a gesture

	picked map[string]bool // tasks and notes
	choice Choice
	group  string // the group that was chosen by its frame

	hover   gesture.Pointer
	active  *tracked
	preview []draw.Item // of the gesture in progress, or of one whose result is being drawn
	hiding  bool
}

// New returns an editor with an empty drawing.
func New(host Host) *Editor {
	return &Editor{host: host, drawing: design.Read(model.New(), "", false), picked: map[string]bool{}}
}

// Drawing returns the drawing on show, which may be a moment behind the scenario.
func (e *Editor) Drawing() *design.Drawing { return e.drawing }

// Scene returns the scene on show.
func (e *Editor) Scene() *draw.Scene { return e.scene }

// Show replaces the drawing, as soon as no gesture depends on the old one.
func (e *Editor) Show(drawing *design.Drawing, scene *draw.Scene) {
	if drawing.Process != e.drawing.Process {
		e.Cancel()
	}
	if e.active != nil {
		e.waiting = func() { e.Show(drawing, scene) }
		return
	}
	e.drawing, e.scene, e.waiting, e.preview, e.hiding = drawing, scene, nil, nil, false
	maps.DeleteFunc(e.picked, func(id string, _ bool) bool { return drawing.Node(id) == nil && !e.exists(e.host.Scenario(), id) })
	e.host.SetScene(scene, nil)
	e.Refresh()
}

func (e *Editor) process() string { return e.drawing.Process }

// Sheet returns the process or the control level on show.
func (e *Editor) Sheet() edit.Sheet { return edit.SheetOf(e.process()) }

func (e *Editor) shape(id string) model.Value { return e.Sheet().Shape(e.host.Scenario(), id) }

func (e *Editor) name(id string) string { return e.Sheet().Name(e.host.Scenario(), id) }

// InProcess reports whether the drawing is of a data process, which alone has stores, rows, notes and groups.
func (e *Editor) InProcess() bool { return edit.IsData(e.process()) }

func (e *Editor) exists(s *model.Scenario, id string) bool {
	return e.Sheet().Shape(s, id).Shape() != model.Absent || edit.Notes(s, e.process()).Get(id).Shape() != model.Absent
}

// current returns an arrow if the scenario still has it, else nil.
func (e *Editor) current(a *design.Arrow) *design.Arrow {
	held := func(id string) bool { return slices.Contains(e.Sheet().Links(id, e.shape(id)), a.Link) }
	if a == nil || !held(a.To) && !held(a.From.Task) {
		return nil
	}
	return a
}

// centre is where a shape is in the latest scenario.
func (e *Editor) centre(n *design.Node) draw.Point {
	if at, ok := edit.Position(e.host.Scenario(), n.ID); ok {
		return at
	}
	return n.Center
}

// placed sets the centres of those shapes that still exist.
func (e *Editor) placed(s *model.Scenario, centres map[string]draw.Point) *model.Scenario {
	maps.DeleteFunc(centres, func(id string, _ draw.Point) bool { return e.drawing.Node(id) != nil && !e.exists(s, id) })
	return edit.Place(s, centres)
}

// pinned writes down where the unplaced shapes are. A change to the arrows would otherwise
// give them another automatic layout the next time the file is opened.
func (e *Editor) pinned(s *model.Scenario) *model.Scenario {
	if s == e.host.Scenario() {
		return s
	}
	loose := e.drawing.Loose()
	maps.DeleteFunc(loose, func(id string, _ draw.Point) bool { _, placed := edit.Position(s, id); return placed })
	return e.placed(s, loose)
}

// apply makes an edit. A preview stays until the new drawing is ready.
func (e *Editor) apply(next *model.Scenario) {
	if next == e.host.Scenario() {
		e.endPreview()
		return
	}
	e.waiting = nil
	e.host.Apply(next)
}

func (e *Editor) zoom() float64 {
	camera, _ := e.host.Viewport()
	return camera.Zoom
}

func (e *Editor) seen() draw.Rect {
	camera, size := e.host.Viewport()
	return camera.Sees(size)
}
