package measure

import (
	"math"
	"slices"
	"testing"
)

func TestTheWorstFiguresAreHottest(t *testing.T) {
	for _, c := range []struct {
		key    string
		values []float64
		want   []int
	}{
		{"size", []float64{3, 6, 14, 18, 33}, []int{0, 0, 1, 1, 2}},
		{"cohesion", []float64{math.NaN(), 0.1, 0.2, 0.3}, []int{-1, 2, 1, 0}},
		{"coupling", []float64{5, 5}, []int{0, 0}},
	} {
		m, _ := Named(c.key)
		if _, got := m.Heat(c.values, 3); !slices.Equal(got, c.want) {
			t.Errorf("%s %v falls in %v, want %v", c.key, c.values, got, c.want)
		}
	}
}
