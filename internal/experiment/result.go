package experiment

import (
	"math"
	"slices"

	"millrace/internal/plan"
)

// Result is what the experiment found.
type Result struct {
	Version int         `json:"format"`
	Engine  plan.Engine `json:"engine"`
	Machine string      `json:"machine"`
	Seed    uint64      `json:"seed"`
	Warmups int         `json:"warmups"`
	Repeats int         `json:"repeats"`
	Seconds float64     `json:"seconds"`
	Graphs  int         `json:"graphs"`
	Sizes   []int       `json:"sizes"` // in multiples of 290 rows, rising
	// Equal is set when every graph gave the rows that it read. Otherwise there are no verdicts.
	Equal bool `json:"equal"`
	// Noise is how far one run typically lies from its repeats on the largest data, as a share.
	Noise        float64       `json:"noise"`
	Hypotheses   []Hypothesis  `json:"hypotheses"`
	Correlations []Correlation `json:"correlations"`
	Samples      []*Sample     `json:"samples"`

	noise noise
}

// Sample is the runs of one graph on one size.
type Sample struct {
	Graph      string    `json:"graph"`
	Family     string    `json:"family"`
	Count      int       `json:"count"`   // of neutral nodes or, for cohesion, of actions
	Measure    float64   `json:"measure"` // the family's, of this graph
	Size       int       `json:"size"`
	Seconds    []float64 `json:"seconds"`
	Throughput float64   `json:"throughput"` // the median, in KB/ms
	Difference string    `json:"difference,omitempty"`
}

// throughput is in the paper's unit, KB/ms, which is also MB/s.
func (s *Sample) throughput(seconds float64) float64 {
	return float64(s.Size*baseRows*rowBytes) / 1e6 / seconds
}

// Correlation relates a family's measure to the throughput of all its runs on one size.
type Correlation struct {
	Family string    `json:"family"`
	Size   int       `json:"size"`
	Runs   int       `json:"runs"`
	R      *Estimate `json:"r,omitempty"`
	Paper  *float64  `json:"paper_ssis,omitempty"` // the paper's figure, for SSIS
}

func (r *Result) largest() int { return r.Sizes[len(r.Sizes)-1] }

// series is a family's samples on one size, by rising count.
func (r *Result) series(family string, size int) []*Sample {
	return slices.DeleteFunc(slices.Clone(r.Samples), func(s *Sample) bool { return s.Family != family || s.Size != size })
}

func (r *Result) correlationOf(family string, size int) *Estimate {
	for _, c := range r.Correlations {
		if c.Family == family && c.Size == size {
			return c.R
		}
	}
	return nil
}

var paperSizes = []int{1, 100}

func (r *Result) analyse() {
	r.Equal = true
	for _, s := range r.Samples {
		s.Throughput, r.Equal = s.throughput(median(s.Seconds)), r.Equal && s.Difference == ""
		if s.Size == r.largest() {
			r.noise.add(s.Seconds)
		}
	}
	r.Noise = math.Expm1(r.noise.deviation())
	for _, f := range families {
		for _, size := range r.Sizes {
			var measures, throughputs []float64
			for _, s := range r.series(f.key, size) {
				for _, seconds := range s.Seconds {
					measures, throughputs = append(measures, s.Measure), append(throughputs, s.throughput(seconds))
				}
			}
			c := Correlation{Family: f.key, Size: size, Runs: len(measures), R: correlation(measures, throughputs)}
			if at := slices.Index(paperSizes, size); at >= 0 && f.paper != nil {
				c.Paper = &f.paper[at]
			}
			if c.Runs > 0 {
				r.Correlations = append(r.Correlations, c)
			}
		}
	}
	r.Hypotheses = r.hypotheses()
}
