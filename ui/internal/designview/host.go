package designview

import (
	"millrace/internal/draw"
	"millrace/internal/views/design/editor"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// These methods make the view an editor.Host.

func (v *view) Scenario() *model.Scenario { return v.shell.Scenario() }

func (v *view) Apply(next *model.Scenario) {
	v.holdCamera()
	v.shell.Apply(next)
}

func (v *view) Viewport() (draw.Camera, draw.Point) {
	size := v.diagram.Size()
	return v.diagram.Camera(), draw.Pt(float64(size.Width), float64(size.Height))
}

func (v *view) SetScene(scene *draw.Scene, hidden map[string]bool) {
	if hidden == nil {
		v.diagram.SetScene(scene)
		return
	}
	v.holdCamera()
	v.diagram.SetScene(scene, func(id string) bool { return hidden[id] })
}

func (v *view) SetOverlay(overlay *draw.Scene) {
	v.overlay = overlay
	v.showOverlay()
	v.scrollAtEdge()
}

func (v *view) Chose(choice editor.Choice) {
	v.own, v.toReveal = true, ""
	v.shell.Select(shell.Selection{Process: choice.Process, ID: choice.ID, Port: choice.Port, Reader: choice.Reader})
	v.own = false
}

func (v *view) Refuse(err error) { v.shell.Notify(look.Sentence(err.Error())) }

func (v *view) ShowRows() { v.shell.ShowPanel("Data") }
