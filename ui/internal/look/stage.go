package look

import (
	"fmt"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/canvas"
	"millrace/internal/draw"
)

// BarHeight is the height of the strip above each view and panel.
const BarHeight = 40

// Bar returns the strip above a view: its controls in a row, over a hairline.
// In half of a split window the row may not fit, and then it scrolls.
func Bar(controls ...fyne.CanvasObject) fyne.CanvasObject {
	return Column(0, container.NewHScroll(Sized(0, BarHeight-1, Pad(10, 3, Row(6, controls...)))), Rule())
}

// Stage returns a diagram with zoom buttons and a minimap in its corner. It takes over the diagram's OnCamera.
func Stage(d *canvas.Diagram) fyne.CanvasObject {
	const step = 1.25
	percent := NewText("100%", Small, draw.Muted, Natural)
	percent.Align = draw.Center
	d.OnCamera = func() { percent.Set(fmt.Sprintf("%.0f%%", d.Camera().Zoom*100), draw.Muted) }
	zoom := Card(Pad(2, 2, Row(0,
		Tool("minus", "Zoom out", func() { d.Zoom(1 / step) }), Sized(36, 0, percent),
		Tool("plus", "Zoom in", func() { d.Zoom(step) }), Tool("fit", "Fit to the window", d.Fit), minimapSwitch(d))))
	return container.NewStack(d, Pad(10, 10, Column(6, Grow(), Row(0, Grow(), d.Minimap()), Row(0, Grow(), zoom))))
}

const minimapPreference = "minimap"

func minimapEnabled() bool {
	return fyne.CurrentApp().Preferences().BoolWithFallback(minimapPreference, true)
}

// ToggleMinimap hides or shows the minimap of every view.
func ToggleMinimap() { fyne.CurrentApp().Preferences().SetBool(minimapPreference, !minimapEnabled()) }

func minimapSwitch(d *canvas.Diagram) fyne.CanvasObject {
	button := Tool("minimap", "Show or hide the minimap", ToggleMinimap)
	follow := func() {
		button.SetActive(minimapEnabled())
		d.EnableMinimap(button.Active)
	}
	follow()
	fyne.CurrentApp().Preferences().AddChangeListener(func() { fyne.Do(follow) })
	return button
}
