// Command emptywindow is the benchmark's yardstick: a window with nothing but a dot that follows the pointer.
package main

import (
	"image/color"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/app"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/widget"
)

type pane struct {
	widget.BaseWidget
	dot *canvas.Rectangle
}

func (p *pane) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(container.NewWithoutLayout(p.dot))
}

func (p *pane) MouseIn(e *desktop.MouseEvent)    { p.MouseMoved(e) }
func (p *pane) MouseMoved(e *desktop.MouseEvent) { p.dot.Move(e.Position) }
func (p *pane) MouseOut()                        {}

func main() {
	app.SetMetadata(fyne.AppMetadata{ID: "org.millrace.empty", Migrations: map[string]bool{"fyneDo": true}})
	window, p := app.New().NewWindow("Empty"), &pane{dot: canvas.NewRectangle(color.Black)}
	p.ExtendBaseWidget(p)
	p.dot.Resize(fyne.NewSquareSize(8))
	window.SetContent(p)
	window.Resize(fyne.NewSize(1280, 720))
	window.ShowAndRun()
}
