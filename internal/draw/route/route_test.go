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
