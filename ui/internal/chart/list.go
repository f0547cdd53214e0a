package chart

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"
)

// NewList returns a virtual list whose rows a function draws.
func NewList(height float32, length func() int, paint func(row int, pen *Pen, size fyne.Size), onRow func(row int)) *widget.List {
	list := widget.NewList(length, func() fyne.CanvasObject { return NewSketch(fyne.NewSize(0, height), nil) },
		func(row int, o fyne.CanvasObject) {
			sketch := o.(*Sketch)
			sketch.Paint = func(pen *Pen, size fyne.Size) {
				if row < length() {
					paint(row, pen, size)
				}
			}
			sketch.Refresh()
		})
	list.HideSeparators = true
	list.OnSelected = func(row int) {
		list.UnselectAll()
		onRow(row)
	}
	return list
}
