package measure

import "math"

// Band is some neighbouring figures of a heat map.
type Band struct{ Least, Most float64 }

// Heat parts figures into n bands of equal width, the best first, and says which band each is in.
// A figure that does not apply is in none, which is -1. A band without figures has Least > Most.
func (m Measure) Heat(values []float64, n int) (bands []Band, bandOf []int) {
	none := Band{math.Inf(1), math.Inf(-1)}
	all := none
	for _, value := range values {
		all = all.with(value)
	}
	for range n {
		bands = append(bands, none)
	}
	for _, value := range values {
		at, fromBest := -1, value-all.Least
		if m.IsBetter(1, 0) {
			fromBest = all.Most - value
		}
		if !math.IsNaN(value) {
			if at = 0; fromBest > 0 {
				at = min(n-1, int(float64(n)*fromBest/(all.Most-all.Least)))
			}
			bands[at] = bands[at].with(value)
		}
		bandOf = append(bandOf, at)
	}
	return bands, bandOf
}

func (b Band) with(value float64) Band {
	if math.IsNaN(value) {
		return b
	}
	return Band{min(b.Least, value), max(b.Most, value)}
}
