package designview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/gesture"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/ui/internal/shell"
)

func (v *view) hovered(p gesture.Pointer) {
	p = v.onHandles(p)
	changed := p.Hit != v.hover.Hit
	if v.hover = p; changed {
		v.refreshOverlay()
	}
}

func (v *view) pressed(p gesture.Pointer) {
	p = v.onHandles(p)
	n := v.taskAt(p.Hit)
	switch {
	case n == nil:
		v.chooseOther(p.Hit)
	case p.Shift && v.picked[n.ID]:
		delete(v.picked, n.ID)
		v.chooseAnyPicked()
	default:
		if !p.Shift && !v.picked[n.ID] {
			clear(v.picked)
		}
		v.picked[n.ID] = true
		v.choose(shell.Selection{ID: n.ID})
	}
}

// chooseOther selects the arrow or the store that has an item id.
func (v *view) chooseOther(id string) {
	part, name := design.ParseID(id)
	if a := v.drawing.Arrow(id); a != nil {
		clear(v.picked)
		v.choose(shell.Selection{ID: a.From.Task, Port: a.From.Port, Reader: a.To})
	} else if n := v.drawing.Node(name); part == design.StorePart && n != nil {
		clear(v.picked)
		v.choose(shell.Selection{ID: n.Store})
	}
}

func (v *view) chooseAnyPicked() {
	for _, n := range v.drawing.Nodes {
		if v.picked[n.ID] {
			v.choose(shell.Selection{ID: n.ID})
			return
		}
	}
	v.choose(shell.Selection{})
}

// clicked narrows the choice, which a press must not do: it may be the start of moving them all.
func (v *view) clicked(p gesture.Pointer) {
	if p.Shift {
		return
	}
	clear(v.picked)
	if n := v.taskAt(p.Hit); n != nil {
		v.picked[n.ID] = true
		v.refreshOverlay()
	} else if p.Hit == "" {
		v.choose(shell.Selection{})
	} else if v.drawing.Arrow(p.Hit) != nil {
		v.showRows()
	}
}

func (v *view) doubleClicked(p gesture.Pointer) {
	if p.Hit != "" {
		v.showRows()
	}
}

func (v *view) showRows() { v.shell.ShowPanel("Data") }

func (v *view) dragged(start gesture.Pointer) gesture.Drag {
	var drag gesture.Drag
	start = v.onHandles(start)
	switch part, name := design.ParseID(start.Hit); {
	case part == design.ExitPart && v.taskAt(start.Hit) != nil:
		drag = &connecting{view: v, from: edit.ParseSource(name), start: v.taskAt(start.Hit)}
	case v.taskAt(start.Hit) != nil && len(v.picked) > 0:
		drag = v.startMoving(v.taskAt(start.Hit), start.At)
	case start.Shift:
		drag = &banding{v, start.At}
	default:
		return nil
	}
	v.holdCamera()
	v.busy = true
	return drag
}

// holdCamera keeps the drawing from fitting itself again under the user's hand.
func (v *view) holdCamera() { v.diagram.SetCamera(v.diagram.Camera()) }

var nudges = map[fyne.KeyName]draw.Point{fyne.KeyLeft: {X: -1}, fyne.KeyRight: {X: 1}, fyne.KeyUp: {Y: -1}, fyne.KeyDown: {Y: 1}}

func (v *view) key(key fyne.KeyName) {
	switch {
	case v.busy:
	case key == fyne.KeyDelete || key == fyne.KeyBackspace:
		v.deletePicked()
	case key == fyne.KeyEscape:
		v.clicked(gesture.Pointer{})
	case key == fyne.KeyF2 || key == fyne.KeyReturn:
		v.rename()
	case nudges[key] != draw.Point{}:
		v.holdCamera()
		v.shell.Apply(v.moved(nudges[key].Mul(design.Grid)))
	}
}

func (v *view) rename() {
	selection := v.shell.Selection()
	v.choose(shell.Selection{ID: selection.ID})
	v.choose(shell.Selection{ID: selection.ID, Field: "label"})
}

func (v *view) menu(p gesture.Pointer) {
	v.pressed(p)
	items := kindItems(false, func(kind *kinds.Kind) { v.add(kind, p.At, nil, nil) })
	if p.Hit != "" {
		items = []*fyne.MenuItem{fyne.NewMenuItem("Show rows", v.showRows)}
		if v.drawing.Arrow(p.Hit) == nil {
			items = append(items, fyne.NewMenuItem("Rename", v.rename))
		}
		if part, _ := design.ParseID(p.Hit); part != design.StorePart {
			items = append(items, fyne.NewMenuItem("Delete", v.deletePicked))
		}
	}
	v.popUp(items, p)
}

func (v *view) popUp(items []*fyne.MenuItem, p gesture.Pointer) {
	widget.ShowPopUpMenuAtRelativePosition(fyne.NewMenu("", items...), v.shell.Window.Canvas(), fyne.NewPos(float32(p.View.X), float32(p.View.Y)), v.diagram)
}
