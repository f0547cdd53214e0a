package experiment

import (
	"math"
	"testing"
)

func expectNear(t *testing.T, got *Estimate, value, low, high float64) {
	t.Helper()
	if got == nil || math.Abs(got.Value-value)+math.Abs(got.Low-low)+math.Abs(got.High-high) > 3e-4 {
		t.Errorf("got %#v, want %v (%v to %v)", got, value, low, high)
	}
}

func TestStudentAgreesWithThePrintedTables(t *testing.T) {
	for freedom, want := range map[int]float64{1: 12.706, 2: 4.303, 3: 3.182, 4: 2.776, 9: 2.262, 30: 2.042, 120: 1.980} {
		if got := studentEdge(freedom); math.Abs(got-want) > 0.0005 {
			t.Errorf("with %d degrees of freedom t is %v, want %v", freedom, got, want)
		}
	}
}

func TestCorrelation(t *testing.T) {
	// The products sum to 8 and each sum of squares is 10. The interval is tanh(ln 3 ± 1.96/√2).
	expectNear(t, correlation([]float64{1, 2, 3, 4, 5}, []float64{2, 1, 4, 3, 5}), 0.8, -0.27964, 0.98620)
	expectNear(t, correlation([]float64{1, 2, 3, 4}, []float64{8, 6, 4, 2}), -1, -1, -1)
	if correlation([]float64{1, 1, 1, 1}, []float64{1, 2, 3, 4}) != nil || correlation([]float64{1, 2, 3}, []float64{1, 2, 4}) != nil {
		t.Error("a constant series, or one of three points, has a correlation")
	}
}

func TestRatios(t *testing.T) {
	// In powers of two the ratios are 0, 1 and 2: a mean of 1, and a standard error of 1/√3, with t = 4.30265.
	half := 4.302653 / math.Sqrt(3)
	expectNear(t, pairedRatio([]float64{3, 10, 4}, []float64{3, 5, 1}), 2, math.Exp2(1-half), math.Exp2(1+half))
	// Each pair is 1 either side of its mean, so the pooled variance is 2 and the standard error √2.
	a, b, pooled := []float64{1, 4}, []float64{4, 16}, noise{}
	pooled.add(a)
	pooled.add(b)
	half = 4.302653 * math.Sqrt2
	expectNear(t, pooled.ratio(a, b), 0.25, math.Exp2(-2-half), math.Exp2(-2+half))
}

// madeUp is a result whose times are given, and then spread by a factor.
func madeUp(spread float64, seconds func(graph) float64) *Result {
	r := &Result{Sizes: []int{1000}}
	for _, g := range graphsOf(Families(), DefaultNodes) {
		s := seconds(g)
		r.Samples = append(r.Samples, &Sample{Family: g.family.key, Count: g.count, Measure: float64(g.count), Size: 1000, Seconds: []float64{s / spread, s, s * spread}})
	}
	r.analyse()
	return r
}

func TestVerdictsWeighEffectAndNoise(t *testing.T) {
	asThePaper := func(g graph) float64 {
		costs := map[string]float64{"JN": 3, "LN": 0.2, "SN": 1, "RSN": 1, "ION": 1, "RbRN": 0.005, inInput: 0.3, inScript: 2}
		return 1 + costs[g.family.key]*float64(g.count)
	}
	steadyButTiny := func(g graph) float64 { return 1 + 0.001*float64(g.count) }
	onlyJoinsAndFilters := func(g graph) float64 { return 1 + map[string]float64{"JN": 1, "BN": 1}[g.family.key]*float64(g.count) }
	for name, c := range map[string]struct {
		result *Result
		want   [5]Verdict
	}{
		"as the paper":    {madeUp(1.01, asThePaper), [5]Verdict{Supported, Supported, Supported, Supported, Supported}},
		"steady but tiny": {madeUp(1.001, steadyButTiny), [5]Verdict{Refuted, Supported, Supported, Refuted, Partly}},
		"noisy":           {madeUp(2, steadyButTiny), [5]Verdict{Inconclusive, Inconclusive, Inconclusive, Inconclusive, Inconclusive}},
		"mixed":           {madeUp(1.01, onlyJoinsAndFilters), [5]Verdict{Partly, Supported, Refuted, Refuted, Supported}},
	} {
		for i, h := range c.result.Hypotheses {
			if h.Verdict != c.want[i] {
				t.Errorf("%s: %s is %s, want %s", name, h.ID, h.Verdict, c.want[i])
			}
		}
	}
	unequal := &Result{Sizes: []int{1000}, Samples: madeUp(1.01, asThePaper).Samples}
	unequal.Samples[3].Difference = "1 row, not 2"
	if unequal.analyse(); unequal.Equal || unequal.Hypotheses[0].Verdict != Untested {
		t.Error("graphs that give other rows were judged")
	}
}

func TestWhichVariantIsFaster(t *testing.T) {
	for want, seconds := range map[string][]float64{
		"b is faster: 2.00 times as fast as a (95% interval 2.00 to 2.00).":                                {1, 2, 3},
		"a is faster: 1.50 times as fast as b (95% interval 1.50 to 1.50).":                                {3, 6, 9},
		"The difference between a and b is within the noise: the second takes 0.18 to 5.59 times as long.": {1, 4, 12},
	} {
		c := Comparison{Variants: []Timed{{Name: "a", Seconds: []float64{2, 4, 6}}, {Name: "b", Seconds: seconds}}}
		if c.judge(); c.Variants[1].Verdict != want {
			t.Errorf("got %s\nwant %s", c.Variants[1].Verdict, want)
		}
	}
}
