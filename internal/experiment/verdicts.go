package experiment

import (
	"fmt"
	"slices"
	"strings"
)

// Verdict is what the runs say of a hypothesis or one of its claims.
type Verdict string

// The verdicts.
const (
	Supported    Verdict = "supported"
	Refuted      Verdict = "refuted"
	Partly       Verdict = "partly refuted" // some claims hold, and some do not
	Inconclusive Verdict = "inconclusive"
	Untested     Verdict = "not tested"
)

// The limits are fixed before any run: a change of a tenth matters, and a loss of under a quarter is low.
const (
	realLoss = 0.9
	realGain = 1.1
	lowLoss  = 0.75
)

const rule = "Each claim compares the throughput of two graphs on the largest data. It is supported when the whole 95% interval of their ratio " +
	"lies on its side of the limit, refuted when the whole interval lies on the other, and otherwise inconclusive. " +
	"H1 also needs a correlation whose interval lies below 0. A hypothesis is supported when all its claims are."

// Hypothesis is one of the paper's, which confirmed all five on SSIS.
type Hypothesis struct {
	ID      string  `json:"id"`
	Says    string  `json:"says"`
	Verdict Verdict `json:"verdict"`
	Claims  []Claim `json:"claims"`
}

// Claim says that one graph's throughput, over another's, is above or below a limit.
type Claim struct {
	About   string    `json:"about"`
	Ratio   *Estimate `json:"ratio,omitempty"`
	Above   bool      `json:"above"`
	Limit   float64   `json:"limit"`
	Verdict Verdict   `json:"verdict"`
}

const above, below = true, false

func (r *Result) claim(about string, a, b *Sample, isAbove bool, limit float64) Claim {
	c := Claim{About: about, Above: isAbove, Limit: limit, Verdict: Untested}
	if a == nil || b == nil || a == b || !r.Equal {
		return c
	}
	switch c.Ratio = r.noise.ratio(b.Seconds, a.Seconds); {
	case c.Ratio.Low <= limit && limit <= c.Ratio.High:
		c.Verdict = Inconclusive
	case (c.Ratio.Value > limit) == isAbove:
		c.Verdict = Supported
	default:
		c.Verdict = Refuted
	}
	return c
}

// growth compares a family's largest graph with its smallest.
func (r *Result) growth(key string, isAbove bool, limit float64) Claim {
	title := families[slices.Index(Families(), key)].title
	series := r.series(key, r.largest())
	if len(series) < 2 {
		return r.claim(title, nil, nil, isAbove, limit)
	}
	fewest, most := series[0], series[len(series)-1]
	return r.claim(fmt.Sprintf("%d %s against %d", most.Count, strings.ToLower(title), fewest.Count), most, fewest, isAbove, limit)
}

// sample finds a graph's runs on the largest data, or nil.
func (r *Result) sample(family string, count int) *Sample {
	for _, s := range r.series(family, r.largest()) {
		if s.Count == count {
			return s
		}
	}
	return nil
}

func (r *Result) hypotheses() []Hypothesis {
	var costly, forms []Claim
	for _, key := range []string{"JN", "LN", "SN", "RSN", "ION"} {
		c := r.growth(key, below, realLoss)
		if related := r.correlationOf(key, r.largest()); c.Verdict == Supported && (related == nil || related.High >= 0) {
			c.Verdict = Inconclusive
		}
		costly = append(costly, c)
	}
	for actions := 2; actions <= 4; actions++ {
		about := fmt.Sprintf("SQL of %d actions in an input against a script", actions)
		forms = append(forms, r.claim(about, r.sample(inInput, actions+1), r.sample(inScript, actions), above, realGain))
	}
	joining := r.sample(inInput, 2)
	all := []Hypothesis{
		{ID: "H1", Says: "More join, lookup, script, row-set or input and output nodes lower the throughput", Claims: costly},
		{ID: "H2", Says: "Row-by-row nodes have a low impact", Claims: []Claim{r.growth("RbRN", above, lowLoss)}},
		{ID: "H3", Says: "Branching nodes do not lower the throughput", Claims: []Claim{r.growth("BN", above, realLoss)}},
		{ID: "H4", Says: "SQL is faster in an input than in a script node", Claims: forms},
		{ID: "H5", Says: "An input's SQL is faster than a join node, but not than a lookup node", Claims: []Claim{
			r.claim("A join in an input against a join node", joining, r.sample("JN", 1), above, realGain),
			r.claim("A join in an input against a lookup node", joining, r.sample("LN", 1), below, realGain),
		}},
	}
	for i := range all {
		all[i].Verdict = verdictOf(all[i].Claims)
	}
	return all
}

func verdictOf(claims []Claim) Verdict {
	count := map[Verdict]int{}
	for _, c := range claims {
		count[c.Verdict]++
	}
	switch {
	case count[Supported] == len(claims):
		return Supported
	case count[Untested] == len(claims):
		return Untested
	case count[Refuted] > 0 && count[Supported] > 0:
		return Partly
	case count[Refuted] > 0:
		return Refuted
	}
	return Inconclusive
}
