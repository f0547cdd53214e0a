package draw

import (
	"math"
	"slices"
)

const (
	cellSize = 256
	// A rectangle over more cells than this is kept in one list that every query reads.
	maxCells = 64
)

// Index finds rectangles by area. They are numbered in the order added. The zero value is ready.
type Index struct {
	rects []Rect
	cells map[[2]int32][]int32
	huge  []int32
}

func cellRange(r Rect) (x0, y0, x1, y1 int32, count float64) {
	cell := func(v float64) int32 { return int32(max(-1e9, min(1e9, math.Floor(v/cellSize)))) }
	x0, y0, x1, y1 = cell(r.X), cell(r.Y), cell(r.Right()), cell(r.Bottom())
	return x0, y0, x1, y1, float64(x1-x0+1) * float64(y1-y0+1)
}

// Add enters a rectangle.
func (ix *Index) Add(r Rect) {
	n := int32(len(ix.rects))
	ix.rects = append(ix.rects, r)
	x0, y0, x1, y1, count := cellRange(r)
	if count > maxCells {
		ix.huge = append(ix.huge, n)
		return
	}
	if ix.cells == nil {
		ix.cells = map[[2]int32][]int32{}
	}
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			ix.cells[[2]int32{x, y}] = append(ix.cells[[2]int32{x, y}], n)
		}
	}
}

// Rect returns rectangle number i.
func (ix *Index) Rect(i int) Rect { return ix.rects[i] }

// Visit calls f, in ascending order, with the number of each rectangle that overlaps the area.
func (ix *Index) Visit(area Rect, f func(int)) {
	x0, y0, x1, y1, count := cellRange(area)
	if count*16 > float64(len(ix.cells)) { // reading them all is cheaper than sorting so many
		for i, r := range ix.rects {
			if r.Overlaps(area) {
				f(i)
			}
		}
		return
	}
	var buf [64]int32
	found := buf[:0]
	collect := func(list []int32) {
		for _, i := range list {
			if ix.rects[i].Overlaps(area) {
				found = append(found, i)
			}
		}
	}
	collect(ix.huge)
	for y := y0; y <= y1; y++ {
		for x := x0; x <= x1; x++ {
			collect(ix.cells[[2]int32{x, y}])
		}
	}
	slices.Sort(found)
	for _, i := range slices.Compact(found) {
		f(int(i))
	}
}
