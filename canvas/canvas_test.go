package canvas

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"
	"fyne.io/fyne/v2/test"

	"millrace/internal/draw"
)

func wide(t *testing.T) *Diagram {
	test.NewTempApp(t)
	var scene draw.Scene
	scene.Add(draw.Item{Rect: draw.XYWH(1, 1, 12998, 998), Fill: draw.Ink}) // 13,000 by 1,000 with its pen
	d := New(func() *draw.Palette { return draw.Light })
	d.Resize(fyne.NewSize(400, 300))
	d.Minimap()
	d.SetScene(&scene)
	return d
}

func TestTheMinimapShowsOnlyWhenItIsOfUse(t *testing.T) {
	d := wide(t)
	for _, step := range []struct {
		name  string
		do    func()
		shown bool
	}{
		{"zooming in", func() { d.Zoom(2) }, true},
		{"switching it off", func() { d.EnableMinimap(false) }, false},
		{"switching it on", func() { d.EnableMinimap(true) }, true},
		{"fitting", d.Fit, false},
	} {
		if step.do(); d.minimap.Visible() != step.shown {
			t.Errorf("after %s, shown is %v", step.name, !step.shown)
		}
	}
}

func TestAPressOnTheMinimapCentresTheView(t *testing.T) {
	d := wide(t)
	d.SetCamera(draw.Camera{Zoom: 1})
	// The scene takes 130 of the minimap's 144 units, so one of them is a hundred of the scene's.
	d.minimap.MouseDown(&desktop.MouseEvent{PointEvent: fyne.PointEvent{Position: fyne.NewPos(107, 44)}})
	if got := d.Camera().Sees(d.size()).Center(); got.Sub(draw.Pt(10000, 500)).Len() > 0.01 {
		t.Errorf("the view is centred on %v", got)
	}
}

func TestTheWheelPansBothWays(t *testing.T) {
	d := wide(t)
	d.SetCamera(draw.Camera{Zoom: 2})
	d.input.Scrolled(&fyne.ScrollEvent{Scrolled: fyne.NewDelta(-3, -25)})
	if got, want := d.Camera(), (draw.Camera{Origin: draw.Pt(3, 25), Zoom: 2}); got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
