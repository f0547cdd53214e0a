package draw

import "math"

// Bezier flattens a cubic spline (a start, then three points a segment) into a polyline.
func Bezier(control ...Point) []Point {
	if len(control) < 4 {
		return control
	}
	line := []Point{control[0]}
	for i := 0; i+3 < len(control); i += 3 {
		a, b, c, d := control[i], control[i+1], control[i+2], control[i+3]
		bulge := max(b.SegmentDistance(a, d), c.SegmentDistance(a, d))
		steps := min(32, 1+int(math.Sqrt(bulge)*3.5))
		for s := 1; s <= steps; s++ {
			t := float64(s) / float64(steps)
			ab, bc, cd := a.Lerp(b, t), b.Lerp(c, t), c.Lerp(d, t)
			line = append(line, ab.Lerp(bc, t).Lerp(bc.Lerp(cd, t), t))
		}
	}
	return line
}

// Swoop is an S-shaped polyline that leaves from and reaches to horizontally, heading right.
func Swoop(from, to Point) []Point {
	pull := Point{X: max(24, math.Abs(to.X-from.X)/2)}
	return Bezier(from, from.Add(pull), to.Sub(pull), to)
}

// RoundCorners replaces each bend of a polyline with a small curve.
func RoundCorners(line []Point, radius float64) []Point {
	if len(line) < 3 {
		return line
	}
	out := append(make([]Point, 0, len(line)*5), line[0])
	for i := 1; i < len(line)-1; i++ {
		corner := line[i]
		back, ahead := line[i-1].Sub(corner), line[i+1].Sub(corner)
		r := min(radius, back.Len()/2, ahead.Len()/2)
		a, b := corner.Add(back.Unit().Mul(r)), corner.Add(ahead.Unit().Mul(r))
		for _, t := range [...]float64{0, .25, .5, .75, 1} {
			out = append(out, a.Lerp(corner, t).Lerp(corner.Lerp(b, t), t))
		}
	}
	return append(out, line[len(line)-1])
}

// Length is the length of a polyline.
func Length(line []Point) float64 {
	total := 0.0
	for i := 1; i < len(line); i++ {
		total += line[i].Sub(line[i-1]).Len()
	}
	return total
}

// Along returns the point a fraction t of the way along a polyline.
func Along(line []Point, t float64) Point {
	if len(line) == 0 {
		return Point{}
	}
	left := Length(line) * max(0, t)
	for i := 1; i < len(line); i++ {
		step := line[i].Sub(line[i-1]).Len()
		if step > 0 && left <= step {
			return line[i-1].Lerp(line[i], left/step)
		}
		left -= step
	}
	return line[len(line)-1]
}
