package perspectivepanel

import "fyne.io/fyne/v2"

// shares sets objects side by side, each with its share of the width.
type shares []float32

func (shares) MinSize([]fyne.CanvasObject) fyne.Size { return fyne.Size{} }

func (s shares) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	var x float32
	for i, o := range objects {
		o.Move(fyne.NewPos(x, 0))
		o.Resize(fyne.NewSize(size.Width*s[i], size.Height))
		x += size.Width * s[i]
	}
}

// low makes a line lower than a button would have it, since the panel has little height.
type low struct{}

func (low) MinSize(objects []fyne.CanvasObject) fyne.Size {
	const height = 22
	return fyne.NewSize(objects[0].MinSize().Width, height)
}

func (low) Layout(objects []fyne.CanvasObject, size fyne.Size) { objects[0].Resize(size) }
