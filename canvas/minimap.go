package canvas

import (
	"image"

	"fyne.io/fyne/v2"
	fynecanvas "fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/draw/raster"
)

// minimap shows the whole scene with a frame round the part in view. A press or a drag moves the view.
type minimap struct {
	widget.BaseWidget
	diagram *Diagram
	raster  *fynecanvas.Raster
	painter raster.Overview
	off     bool
	held    bool
	grip    draw.Point // from the point pressed to the middle of the view, in the scene
}

func newMinimap(d *Diagram) *minimap {
	m := &minimap{diagram: d}
	m.raster = fynecanvas.NewRaster(m.paint)
	m.raster.ScaleMode = fynecanvas.ImageScalePixels
	m.ExtendBaseWidget(m)
	m.Hide()
	return m
}

// Minimap returns the diagram's overview, to be placed over one of its corners. It shows only while
// some of the scene is out of view.
func (d *Diagram) Minimap() fyne.CanvasObject {
	size := fyne.NewSize(144, 88)
	d.minimap.Resize(size)
	return container.NewGridWrap(size, container.NewWithoutLayout(d.minimap))
}

// EnableMinimap lets the minimap show, as it does at first, or keeps it hidden.
func (d *Diagram) EnableMinimap(enabled bool) {
	d.minimap.off = !enabled
	d.minimap.follow()
}

func (m *minimap) follow() {
	d := m.diagram
	fits := len(d.scene.Items()) == 0 || d.camera.Sees(d.size()).Holds(d.scene.Bounds())
	switch wanted := !m.off && (m.held || !fits); {
	case wanted && m.Hidden:
		m.Show()
	case wanted:
		m.raster.Refresh()
	case !m.Hidden:
		m.Hide()
	}
}

func (m *minimap) CreateRenderer() fyne.WidgetRenderer { return widget.NewSimpleRenderer(m.raster) }

func (m *minimap) paint(w, h int) image.Image {
	d := m.diagram
	return m.painter.Paint(image.Pt(w, h), sizeOf(m), d.scene, d.camera.Sees(d.size()), d.palette())
}

func (m *minimap) scenePoint(at fyne.Position) draw.Point {
	return raster.OverviewCamera(m.diagram.scene, sizeOf(m)).ToScene(point(at))
}

func (m *minimap) MouseDown(e *desktop.MouseEvent) {
	d, at := m.diagram, m.scenePoint(e.Position)
	m.held, m.grip = true, draw.Point{}
	if seen := d.camera.Sees(d.size()); seen.Contains(at) {
		m.grip = seen.Center().Sub(at)
	}
	d.centre(at.Add(m.grip))
}

func (m *minimap) Dragged(e *fyne.DragEvent) {
	at, size := e.AbsolutePosition.Subtract(fyne.CurrentApp().Driver().AbsolutePositionForObject(m)), m.Size()
	inside := fyne.NewPos(max(0, min(size.Width, at.X)), max(0, min(size.Height, at.Y)))
	m.diagram.centre(m.scenePoint(inside).Add(m.grip))
}

func (m *minimap) MouseUp(*desktop.MouseEvent) { m.DragEnd() }

func (m *minimap) DragEnd() {
	m.held = false
	m.follow()
}

// Being hoverable keeps the shapes under the minimap from lighting up.
func (m *minimap) MouseIn(*desktop.MouseEvent)    {}
func (m *minimap) MouseMoved(*desktop.MouseEvent) {}
func (m *minimap) MouseOut()                      {}

func (m *minimap) Cursor() desktop.Cursor { return desktop.PointerCursor }
