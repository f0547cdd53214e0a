package experiment

import (
	"math"
	"slices"
)

// Estimate is a figure with its 95% confidence interval.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

const (
	confidence = 0.95
	normalEdge = 1.959963984540054 // the normal distribution has that share within so many deviations
)

func mean(values []float64) float64 {
	sum := 0.0
	for _, v := range values {
		sum += v
	}
	return sum / float64(len(values))
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// products sums the products of two series' distances from their means.
func products(x, y []float64) (sum float64) {
	meanX, meanY := mean(x), mean(y)
	for i := range x {
		sum += (x[i] - meanX) * (y[i] - meanY)
	}
	return sum
}

func logs(values []float64) []float64 {
	out := make([]float64, len(values))
	for i, v := range values {
		out[i] = math.Log(v)
	}
	return out
}

// correlation is Pearson's r, with its interval by Fisher's transformation. It is nil for under four points,
// or when a series is constant.
func correlation(x, y []float64) *Estimate {
	if len(x) < 4 || slices.Min(x) == slices.Max(x) || slices.Min(y) == slices.Max(y) {
		return nil
	}
	r := max(-1, min(1, products(x, y)/math.Sqrt(products(x, x)*products(y, y))))
	z, half := math.Atanh(r), normalEdge/math.Sqrt(float64(len(x)-3))
	return &Estimate{r, math.Tanh(z - half), math.Tanh(z + half)}
}

// studentEdge is the t within which Student's distribution has 95% of its weight.
// With t = √ν·tan θ the density is proportional to cos θ to the power ν-1, whose integral reduces by parts.
func studentEdge(freedom int) float64 {
	weight := func(angle float64) float64 {
		sin, cos := math.Sincos(angle)
		power, sum := 0, angle
		if freedom%2 == 0 {
			power, sum = 1, sin
		}
		for power += 2; power < freedom; power += 2 {
			sum = (math.Pow(cos, float64(power-1))*sin + float64(power-1)*sum) / float64(power)
		}
		return sum
	}
	low, high, wanted := 0.0, math.Pi/2, confidence*weight(math.Pi/2)
	for range 50 {
		if middle := (low + high) / 2; weight(middle) < wanted {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(float64(freedom)) * math.Tan(low)
}

// ratioOf turns the logarithm of a ratio and its standard error into the ratio and its interval.
func ratioOf(log, standardError float64, freedom int) *Estimate {
	half := studentEdge(freedom) * standardError
	return &Estimate{math.Exp(log), math.Exp(log - half), math.Exp(log + half)}
}

// pairedRatio is the geometric mean of a ÷ b over rounds. Pairing takes out what slowed a whole round.
func pairedRatio(a, b []float64) *Estimate {
	each := logs(a)
	for i := range each {
		each[i] -= math.Log(b[i])
	}
	n := len(each)
	return ratioOf(mean(each), math.Sqrt(products(each, each)/float64((n-1)*n)), n-1)
}

// noise is the variance of the logarithms of repeated timings, pooled over designs.
type noise struct {
	squares float64
	freedom int
}

func (n *noise) add(seconds []float64) {
	each := logs(seconds)
	n.squares, n.freedom = n.squares+products(each, each), n.freedom+len(each)-1
}

func (n *noise) deviation() float64 { return math.Sqrt(n.squares / float64(n.freedom)) }

// ratio is the geometric mean of a over that of b.
func (n *noise) ratio(a, b []float64) *Estimate {
	return ratioOf(mean(logs(a))-mean(logs(b)), n.deviation()*math.Sqrt(1/float64(len(a))+1/float64(len(b))), n.freedom)
}
