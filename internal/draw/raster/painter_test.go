package raster

import (
	"image"
	"math"
	"testing"

	"millrace/internal/draw"
)

// inked is the area, in pixels, that an item covers in ink.
func inked(it draw.Item, camera draw.Camera) float64 {
	var scene draw.Scene
	scene.Add(it)
	img, frame := image.NewRGBA(image.Rect(0, 0, 200, 200)), Frame{Camera: camera, Scale: 1, Palette: draw.Light}
	var p Painter
	p.Clear(img, frame)
	p.Paint(img, &scene, frame)
	paper, ink, area := float64(draw.Light[draw.Paper].R), float64(draw.Light[draw.Ink].R), 0.0
	for i := 0; i < len(img.Pix); i += 4 {
		area += (paper - float64(img.Pix[i])) / (paper - ink)
	}
	return area
}

func TestShapesCoverTheirArea(t *testing.T) {
	r := draw.XYWH(20, 30, 120, 80)
	for name, c := range map[string]struct {
		item draw.Item
		area float64
	}{
		"box":      {draw.Item{Rect: r, Radius: 20, Fill: draw.Ink}, 120*80 - (4-math.Pi)*400},
		"outline":  {draw.Item{Rect: r, Stroke: draw.Ink, Width: 2}, 120*80 - 116*76},
		"ellipse":  {draw.Item{Shape: draw.Ellipse, Rect: r, Fill: draw.Ink}, math.Pi * 60 * 40},
		"diamond":  {draw.Item{Shape: draw.Diamond, Rect: r, Fill: draw.Ink}, 120 * 80 / 2},
		"cylinder": {draw.Item{Shape: draw.Cylinder, Rect: r, Fill: draw.Ink}, 120*48 + math.Pi*60*16},
		"line":     {draw.Item{Shape: draw.Line, Points: []draw.Point{{X: 10, Y: 10}, {X: 130, Y: 170}}, Stroke: draw.Ink, Width: 4}, 200*4 + math.Pi*4},
		"clipped":  {draw.Item{Rect: draw.XYWH(-1e6, 150, 2e6, 1e6), Radius: 8, Fill: draw.Ink}, 200 * 50},
	} {
		if got := inked(c.item, draw.Camera{Zoom: 1}); math.Abs(got-c.area) > c.area/50 {
			t.Errorf("%s covers %.0f pixels, want %.0f", name, got, c.area)
		}
	}
}

func TestTextShowsOnlyWhenItCanBeRead(t *testing.T) {
	label := draw.Label("Lookup", draw.XYWH(10, 10, 100, 20), draw.Font{Size: 13}, draw.Ink, draw.Left)
	if near, far := inked(label, draw.Camera{Zoom: 1}), inked(label, draw.Camera{Zoom: 0.1}); near < 50 || far != 0 {
		t.Errorf("text covers %v pixels from near and %v from far", near, far)
	}
}
