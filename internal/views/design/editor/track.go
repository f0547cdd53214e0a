package editor

import (
	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/model"
)

// edgeBand is how near to the edge of the view a gesture starts to scroll it.
const edgeBand = 28.0

// tool is a gesture: it previews each position, and edits once.
type tool interface {
	move(gesture.Pointer) []draw.Item
	drop(gesture.Pointer)
}

// tracked is the tool in use. Once it has ended, by a drop or otherwise, it ignores the pointer.
type tracked struct {
	tool
	editor     *Editor
	scenario   *model.Scenario
	buttonless bool // it follows the pointer or the keys until a click or Enter
	last       *gesture.Pointer
}

func (e *Editor) track(t tool) *tracked {
	e.active = &tracked{tool: t, editor: e, scenario: e.host.Scenario()}
	return e.active
}

func (t *tracked) Move(p gesture.Pointer) {
	if t.editor.active == t {
		t.last = &p
		t.editor.setPreview(t.move(p))
	}
}

func (t *tracked) Drop(p gesture.Pointer) {
	e := t.editor
	if e.active != t {
		return
	}
	if e.active = nil; !edit.Unchanged(e.host.Scenario(), t.scenario) { // an undo, say, has pulled the ground away
		e.endPreview()
		return
	}
	t.drop(p)
}

func (t *tracked) Cancel() {
	if t.editor.active == t {
		t.editor.Cancel()
	}
}

// Busy reports whether a gesture is in progress.
func (e *Editor) Busy() bool { return e.active != nil }

// Cancel abandons the gesture in progress, and reports whether there was one.
func (e *Editor) Cancel() bool {
	if e.active == nil {
		return false
	}
	e.active = nil
	e.endPreview()
	return true
}

func (e *Editor) hide(ids map[string]bool) {
	e.hiding = true
	e.host.SetScene(e.scene, ids)
}

func (e *Editor) setPreview(items []draw.Item) {
	if e.preview, e.hover = items, (gesture.Pointer{}); items == nil {
		e.preview = []draw.Item{}
	}
	for i := range items {
		items[i].ID = "" // what lies under a preview is what the pointer is over
	}
	e.Refresh()
}

func (e *Editor) endPreview() {
	if e.waiting != nil {
		e.waiting()
		return
	}
	if e.hiding {
		e.host.SetScene(e.scene, nil)
	}
	e.preview, e.hiding = nil, false
	e.Refresh()
}

// EdgePull says how hard, from -1 to 1 on each axis, the gesture in progress presses against the edges of the view.
func (e *Editor) EdgePull() draw.Point {
	if e.active == nil || e.active.last == nil || e.active.buttonless {
		return draw.Point{}
	}
	pull := func(at, size float64) float64 {
		return max(-1, min(1, (min(0, at-edgeBand)+max(0, at-size+edgeBand))/(2*edgeBand)))
	}
	_, size := e.host.Viewport()
	return draw.Pt(pull(e.active.last.View.X, size.X), pull(e.active.last.View.Y, size.Y))
}

// CameraMoved redraws what depends on the camera, and keeps a drag under the pointer.
func (e *Editor) CameraMoved() {
	switch {
	case e.active != nil && e.active.last != nil && !e.active.buttonless:
		camera, _ := e.host.Viewport()
		p := *e.active.last
		p.At = camera.ToScene(p.View)
		p.Hit = e.scene.Hit(p.At, 5/camera.Zoom)
		e.active.Move(p)
	case len(e.picked) > 0 || e.choice.ID != "" || e.hover.Hit != "":
		e.hover.Hit = ""
		e.Refresh()
	}
}
