package plan

import (
	"math"
	"strconv"
	"strings"

	"millrace/internal/words"
)

// Unit is what a factor's figures are in.
type Unit string

// The units.
const (
	Number  Unit = "number"
	Share   Unit = "share" // from 0 to 1
	Seconds Unit = "seconds"
)

// Range is the figures from Min to Max, both included. An open end is infinite.
type Range struct {
	Min, Max float64
	Unit     Unit
}

// Holds reports whether a figure is in the range.
func (r Range) Holds(value float64) bool { return r.Min <= value && value <= r.Max }

// Badness orders figures from good to bad. With two ends, all the figures between them are equally good.
func (r Range) Badness(value float64) float64 {
	switch {
	case math.IsInf(r.Min, -1):
		return value - r.Max
	case math.IsInf(r.Max, 1):
		return r.Min - value
	}
	return max(0, value-r.Max, r.Min-value)
}

// Expected words the range, as in "at most 2%".
func (r Range) Expected() string {
	switch {
	case r.Min == r.Max:
		return "exactly " + r.Format(r.Min)
	case math.IsInf(r.Min, -1):
		return "at most " + r.Format(r.Max)
	case math.IsInf(r.Max, 1):
		return "at least " + r.Format(r.Min)
	}
	return "from " + r.Format(r.Min) + " to " + r.Format(r.Max)
}

// Format writes a figure in the range's unit.
func (r Range) Format(value float64) string {
	const minute, hour, day = 60, 3600, 86400
	switch size := math.Abs(value); {
	case r.Unit == Share:
		return rounded(value*100) + "%"
	case r.Unit != Seconds:
		return rounded(value)
	case size >= 2*day:
		return rounded(value/day) + " days"
	case size >= hour:
		return rounded(value/hour) + " h"
	case size >= minute:
		return rounded(value/minute) + " min"
	case size < 1 && size > 0:
		return rounded(math.Round(value*1000)) + " ms"
	}
	return rounded(value) + " s"
}

// rounded keeps two places, or three digits of a figure below 1.
func rounded(value float64) string {
	if size := math.Abs(value); size < 1 || size >= 1e15 {
		return strconv.FormatFloat(value, 'g', 3, 64)
	}
	whole, places, _ := strings.Cut(strconv.FormatFloat(value, 'f', 2, 64), ".")
	n, _ := strconv.ParseInt(whole, 10, 64)
	return words.Number(n) + strings.TrimRight("."+places, ".0")
}
