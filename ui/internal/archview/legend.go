package archview

import (
	"image"

	"fyne.io/fyne/v2/canvas"

	"millrace/internal/draw"
	"millrace/internal/draw/raster"
	"millrace/internal/views/architecture"
	"millrace/ui/internal/look"
)

const legendStrip = 26

// legend is the strip under the diagram. It is painted as the diagram is, so that its samples match.
type legend struct {
	raster  *canvas.Raster
	painter raster.Painter
	scene   *draw.Scene
}

func newLegend() *legend {
	l := &legend{scene: &draw.Scene{}}
	l.raster = canvas.NewRaster(func(w, h int) image.Image {
		strip := image.NewRGBA(image.Rect(0, 0, max(1, w), max(1, h)))
		camera := draw.Camera{Origin: draw.Pt(-12, (architecture.LegendHeight-legendStrip)/2), Zoom: 1}
		frame := raster.Frame{Camera: camera, Scale: float64(max(1, h)) / legendStrip, Palette: look.Palette()}
		l.painter.Clear(strip, frame)
		l.painter.Paint(strip, l.scene, frame)
		return strip
	})
	l.raster.ScaleMode = canvas.ImageScalePixels
	return l
}

func (l *legend) show(picture *architecture.Picture) {
	l.scene = picture.Legend()
	l.raster.Refresh()
}
