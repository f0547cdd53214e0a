package draw

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestIndexAgreesWithAScan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rect := func(most float64) Rect {
		return XYWH(random.Float64()*2e4-1e4, random.Float64()*2e4-1e4, random.Float64()*most, random.Float64()*most)
	}
	var index Index
	var all []Rect
	for i := range 3000 {
		all = append(all, rect([]float64{100, 300, 5000}[i%3]))
		index.Add(all[i])
	}
	for i := range 200 {
		area := rect([]float64{50, 9000}[i%2])
		var got, want []int
		index.Visit(area, func(n int) { got = append(got, n) })
		for n, r := range all {
			if r.Overlaps(area) {
				want = append(want, n)
			}
		}
		if !slices.Equal(got, want) {
			t.Fatalf("in %v: got %v, want %v", area, got, want)
		}
	}
}

func TestHitFollowsShapesAndOrder(t *testing.T) {
	var scene Scene
	scene.Add(
		Item{ID: "box", Rect: XYWH(0, 0, 100, 100)},
		Item{ID: "diamond", Shape: Diamond, Rect: XYWH(0, 0, 100, 100)},
		Item{Rect: XYWH(0, 0, 100, 100)},
		Item{ID: "line", Shape: Line, Points: []Point{{200, 0}, {200, 100}}})
	for at, want := range map[Point]string{{50, 50}: "diamond", {5, 5}: "box", {202, 50}: "line", {210, 50}: ""} {
		if got := scene.Hit(at, 3); got != want {
			t.Errorf("at %v: got %q, want %q", at, got, want)
		}
	}
}

func TestZoomKeepsThePointUnderThePointer(t *testing.T) {
	camera, pointer := Camera{Pt(30, -70), 0.5}, Pt(400, 120)
	if moved := camera.ZoomAt(pointer, 3).ToScene(pointer).Sub(Pt(830, 170)).Len(); moved > 1e-9 {
		t.Errorf("the point moved by %v", moved)
	}
}

func TestAlong(t *testing.T) {
	if got := Along([]Point{{0, 0}, {30, 0}, {30, 10}}, 0.875); math.Abs(got.Y-5) > 1e-9 || got.X != 30 {
		t.Errorf("got %v, want (30, 5)", got)
	}
}

func TestIconsStayOnTheirGrid(t *testing.T) {
	for name, strokes := range icons() {
		for _, stroke := range strokes {
			if b := Enclose(stroke...); len(stroke) < 2 || b.X < 1 || b.Y < 1 || b.Right() > IconGrid-1 || b.Bottom() > IconGrid-1 {
				t.Errorf("%s has a stroke of %d points over %v", name, len(stroke), b)
			}
		}
	}
}

// The Web Content Accessibility Guidelines ask for 4.5 to 1.
func TestTextHasContrast(t *testing.T) {
	for _, palette := range []*Palette{Light, Dark} {
		luminance := func(role Color) float64 {
			linear := func(v uint8) float64 { return math.Pow((float64(v)/255+0.055)/1.055, 2.4) }
			c := palette[role]
			return 0.2126*linear(c.R) + 0.7152*linear(c.G) + 0.0722*linear(c.B) + 0.05
		}
		for _, pair := range [][2]Color{{Ink, Surface}, {Muted, Panel}, {Muted, Paper}, {Accent, AccentSoft}, {OnAccent, Accent}, {Danger, Panel}, {Warning, Panel}} {
			a, b := luminance(pair[0]), luminance(pair[1])
			if ratio := max(a, b) / min(a, b); ratio < 4.5 {
				t.Errorf("roles %v on paper %v have a contrast of %.2f", pair, palette[Paper], ratio)
			}
		}
	}
}

func TestOnlyWhatShowsIsHit(t *testing.T) {
	var scene Scene
	scene.Add(Item{ID: "task", Rect: XYWH(0, 0, 100, 60)}, Item{ID: "detail", Rect: XYWH(0, 0, 100, 60), MinZoom: 0.25})
	if near, far := scene.HitSeen(Pt(50, 30), 5, 1), scene.HitSeen(Pt(50, 30), 50, 0.1); near != "detail" || far != "task" {
		t.Errorf("hit %q from near and %q from far", near, far)
	}
	var coarse []string
	scene.VisitCoarse(scene.Bounds(), func(it *Item) { coarse = append(coarse, it.ID) })
	if len(coarse) != 1 || coarse[0] != "task" {
		t.Errorf("from far there is %q", coarse)
	}
}
