package route

import (
	"math/rand/v2"
	"testing"

	"millrace/internal/draw"
)

func TestPathsAreRightAngledAndMissEveryBox(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 60 {
		var router Router
		var boxes []draw.Rect
		for _, cell := range random.Perm(30)[:18] {
			box := draw.XYWH(float64(cell%6*170+random.IntN(10)), float64(cell/6*130+random.IntN(20)), 110, 60)
			boxes = append(boxes, box)
			router.Avoid(box)
		}
		for i := range 6 {
			from, to := Side(boxes[i], headings[i%2]), Side(boxes[i+6], West)
			path := router.Route(from, to)
			if path[0] != from.At || path[len(path)-1] != to.At {
				t.Fatalf("%v does not join %v and %v", path, from, to)
			}
			for n := 1; n < len(path); n++ {
				run := draw.Enclose(path[n-1], path[n])
				for _, box := range boxes {
					if run.W != 0 && run.H != 0 || run.Overlaps(box.Grow(-1)) {
						t.Fatalf("%v is slanted or goes through %v", path, box)
					}
				}
			}
		}
	}
}

func TestFacingPortsAreJoinedStraight(t *testing.T) {
	var router Router
	if path := router.Route(Port{draw.Pt(0, 0), East}, Port{draw.Pt(20, 0), West}); len(path) != 2 {
		t.Errorf("got %v", path)
	}
}

// crowd returns a router with rows of boxes, and the boxes.
func crowd(across, down int) (*Router, []draw.Rect) {
	router, boxes := &Router{}, make([]draw.Rect, across*down)
	for i := range boxes {
		boxes[i] = draw.XYWH(float64(i%across*190), float64(i/across*150+i%3*10), 110, 60)
		router.Avoid(boxes[i])
	}
	return router, boxes
}

func TestStrangersNeverRunTogether(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 10 {
		router, boxes := crowd(10, 8)
		var earlier []draw.Rect
		order := random.Perm(len(boxes))
		for i := range 25 {
			path := router.Route(Side(boxes[order[i]], East), Side(boxes[order[i+25]], West))
			var own []draw.Rect
			for n := 1; n < len(path); n++ {
				run := draw.Enclose(path[n-1], path[n])
				if own = append(own, run); !router.Free(run.Grow(-1)) {
					t.Errorf("%v goes through a box", path)
				}
				for _, other := range earlier {
					if (run.H == 0) == (other.H == 0) && run.Overlaps(other.Grow(1)) && shared(run, other) > 0 {
						t.Errorf("%v lies on %v", path, other)
					}
				}
			}
			earlier = append(earlier, own...)
		}
	}
}

func TestADraftIgnoresWhatHasMovedAndChangesNothing(t *testing.T) {
	var router Router
	box, from, to := draw.XYWH(100, -30, 100, 60), Port{draw.Pt(0, 0), East}, Port{draw.Pt(300, 0), West}
	router.Avoid(box)
	if path := router.Draft(func(draw.Rect) bool { return false }).Route(from, to); len(path) != 6 {
		t.Errorf("round the box: %v", path)
	}
	if path := router.Draft(box.Overlaps).Route(from, to); len(path) != 2 {
		t.Errorf("with the box gone: %v", path)
	}
	spot := draw.Around(draw.Pt(8, 0), 10, 10)
	if !router.Clear(spot) {
		t.Error("a draft left a path behind")
	}
	if router.Keep([]draw.Point{from.At, to.At}); router.Clear(spot) || !router.Free(spot) {
		t.Error("a kept path must count as a path, and not as a box")
	}
}

func BenchmarkDraft(b *testing.B) {
	router, boxes := crowd(200, 100)
	for b.Loop() {
		router.Draft(boxes[0].Overlaps).Route(Side(boxes[4050], East), Side(boxes[4856], West))
	}
}
