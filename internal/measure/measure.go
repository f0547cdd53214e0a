// Package measure names and words the design measures, so that reports and the window say the same.
package measure

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Measure describes one figure.
type Measure struct {
	Key, Title, Meaning string
	// Ratio marks a figure between 0 and 1. The others count.
	Ratio bool
}

// Main is how many of Architecture are the main measures.
const Main = 5

// Architecture lists the measures of the Architecture Graph.
var Architecture = []Measure{
	{"size", "Size", "Nodes: schemata, attributes, conditions, constants and functions", false},
	{"length", "Length", "Steps on the longest path that a value is handed along", false},
	{"complexity", "Complexity", "Edges; one between two modules counts half for each", false},
	{"cohesion", "Cohesion", "The share of an activity's attributes that its work involves, per condition or function", true},
	{"coupling", "Coupling", "Provider edges into and out of each module", false},
	{"dependency", "Dependency", "The most attributes that any one is handed down from", false},
}

// Counts lists the node and action counts of a process.
var Counts = []Measure{
	{"BN", "Branching nodes", "Filters and routes", false},
	{"JN", "Joining nodes", "Joins, differences and unions", false},
	{"LN", "Lookup nodes", "Lookups that do nothing else", false},
	{"LN_all", "Lookup nodes, with scripts", "All lookups", false},
	{"SN", "Script nodes", "Tasks with two or more actions", false},
	{"RSN", "Row-set nodes", "Tasks that wait for all their rows", false},
	{"RbRN", "Row-by-row nodes", "Tasks that derive or generate fields", false},
	{"ION", "Input and output nodes", "Inputs and outputs that do nothing else", false},
	{"ION_all", "Input and output nodes, with scripts", "All inputs and outputs", false},
	{"CAC", "Actions", "The actions of all tasks", false},
}

// Share is the measure of a single task among the counts.
var Share = Measure{"CA", "Share of the actions", "A script node's actions, as a share of all those of its process", true}

// All lists every measure.
var All = slices.Concat(Architecture, Counts, []Measure{Share})

// Named finds a measure by its key, without regard to case.
func Named(key string) (Measure, bool) {
	at := slices.IndexFunc(All, func(m Measure) bool { return strings.EqualFold(m.Key, key) })
	return All[max(at, 0)], at >= 0
}

// Format writes a value: a ratio to two places, or three when it is small. NaN is a figure that does not apply.
func (m Measure) Format(value float64) string {
	switch {
	case math.IsNaN(value):
		return ""
	case !m.Ratio:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case value != 0 && math.Abs(value) < 0.095:
		return strings.TrimSuffix(strconv.FormatFloat(value, 'f', 3, 64), "0")
	}
	return strconv.FormatFloat(value, 'f', 2, 64)
}

// IsBetter reports whether a is a better figure than b.
func (m Measure) IsBetter(a, b float64) bool {
	if m.Ratio && m != Share {
		return a > b
	}
	return a < b
}

// Moves words each main measure that reads differently after a change, as in "size 55 → 43".
func Moves(before, after []float64) string {
	var moves []string
	for i, m := range Architecture[:Main] {
		if was, is := m.Format(before[i]), m.Format(after[i]); was != is {
			moves = append(moves, m.Key+" "+was+" → "+is)
		}
	}
	if moves == nil {
		return "no measure changes"
	}
	return strings.Join(moves, ", ")
}
