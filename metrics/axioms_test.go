package metrics

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"millrace/internal/archgraph"
	"millrace/internal/ldl"
	"millrace/internal/measure"
)

// sketch is a random design, whose ids all start with one prefix.
type sketch struct{ stores, tasks string }

func sketchOf(random *rand.Rand, prefix string) sketch {
	middle := []string{
		"filter, from: A, where: v > 0", "filter, from: A, where: k < v AND w IS NULL", "derive, from: A, set: {w: v + k}",
		"lookup, from: A, store: @ref, match: {k: k}, take: {w: v}, missing: keep", "union, from: [A, B]", "difference, from: A, with: B",
		"join, from: A, with: B, type: left, match: {k: k}, take: {w: v}", "aggregate, from: A, by: [k], set: {v: max(v), w: count(*)}",
		"distinct, from: A, by: [k]", "sort, from: A, order: [v]", "sequence, from: A, column: w",
		`script, from: {a: A, b: B}, sql: "SELECT a.k, b.v, a.w + 1 AS w FROM a JOIN b ON a.k = b.k WHERE a.v > 1"`,
	}
	tasks, n := "      @0: {kind: input, store: @src}\n", random.IntN(7)
	for i := 1; i <= n; i++ {
		arrows := strings.NewReplacer(": A", fmt.Sprint(": @", i-1), "[A", fmt.Sprint("[@", i-1), " B", fmt.Sprint(" @", random.IntN(i)))
		tasks += fmt.Sprintf("      @%d: {kind: %s}\n", i, arrows.Replace(middle[random.IntN(len(middle))]))
	}
	tasks += fmt.Sprintf("      @out: {kind: output, from: @%d, store: @%s}\n", n, []string{"dst", "ref", "ref, mode: upsert, key: [k]"}[random.IntN(3)])
	stores := ""
	for _, id := range []string{"src", "ref", "dst"} {
		stores += "  @" + id + ": {file: @" + id + ".csv, columns: {k: int, v: int, w: int}}\n"
	}
	return sketch{strings.ReplaceAll(stores, "@", prefix), strings.ReplaceAll(tasks, "@", prefix)}
}

func (s sketch) measured(t *testing.T) *Report {
	return measured(t, parsed("millrace: 1\nstores:\n"+s.stores+"processes:\n  p:\n    tasks:\n"+s.tasks))
}

// forAll tries a property on pairs of unrelated designs.
func forAll(t *testing.T, holds func(random *rand.Rand, a, b sketch) bool) {
	t.Helper()
	for seed := range uint64(150) {
		random := rand.New(rand.NewPCG(seed, 0))
		if a, b := sketchOf(random, "a"), sketchOf(random, "b"); !holds(random, a, b) {
			t.Fatalf("it fails for seed %d:\n%s\n%s", seed, a.tasks, b.tasks)
		}
	}
}

func (s sketch) beside(other sketch) sketch {
	return sketch{s.stores + other.stores, s.tasks + other.tasks}
}

// altered measures a graph after a change to a copy of it.
func altered(g *archgraph.Graph, change func(*archgraph.Graph)) *Report {
	next := &archgraph.Graph{Program: g.Program, Level: g.Level, Nodes: slices.Clone(g.Nodes), Edges: slices.Clone(g.Edges)}
	change(next)
	return ofGraph(next)
}

func attributeOf(random *rand.Rand, g *archgraph.Graph, fits func(module *ldl.Module) bool) int32 {
	for {
		if node := random.Int32N(int32(len(g.Nodes))); g.Nodes[node].Kind == archgraph.Attribute && fits(g.Module(node)) {
			return node
		}
	}
}

func TestNonNegativityAndNormalisation(t *testing.T) {
	forAll(t, func(_ *rand.Rand, a, _ sketch) bool {
		r := a.measured(t)
		ratios := append(slices.Collect(maps.Values(r.Processes[0].CA)), *r.Overall.Cohesion)
		all := slices.Concat(r.Overall.Values(), r.Processes[0].Values(), ratios)
		for _, m := range r.Modules {
			if all = append(all, m.Values()...); !m.Store {
				ratios = append(ratios, *m.Cohesion)
			}
		}
		return !slices.ContainsFunc(all, func(v float64) bool { return v < 0 }) && slices.Max(ratios) <= 1
	})
}

func TestNullValue(t *testing.T) {
	if values := slices.Concat(OfRules(&ldl.Program{}).Overall.Values(), countTasks().Values()); slices.Max(values) != 0 {
		t.Errorf("nothing measures %v", values)
	}
	forAll(t, func(_ *rand.Rand, a, _ sketch) bool {
		return slices.Max(altered(a.measured(t).graph(), func(g *archgraph.Graph) { g.Edges = nil }).Overall.Values()[1:]) == 0
	})
}

func TestDisjointDesignsAddUp(t *testing.T) {
	forAll(t, func(_ *rand.Rand, a, b sketch) bool {
		ra, rb, both := a.measured(t), b.measured(t), a.beside(b).measured(t)
		for i, count := range both.Processes[0].Values() {
			if count != ra.Processes[0].Values()[i]+rb.Processes[0].Values()[i] {
				return false
			}
		}
		x, y, sum := ra.Overall, rb.Overall, both.Overall
		return sum.Size == x.Size+y.Size && sum.Complexity == x.Complexity+y.Complexity && sum.Coupling == x.Coupling+y.Coupling &&
			sum.Length == max(x.Length, y.Length) && sum.Dependency == max(x.Dependency, y.Dependency) && *sum.Cohesion <= max(*x.Cohesion, *y.Cohesion)+1e-12
	})
}

func TestAnEdgeBetweenUnrelatedDesignsLowersNothing(t *testing.T) {
	forAll(t, func(random *rand.Rand, a, b sketch) bool {
		before := a.beside(b).measured(t)
		after := altered(before.graph(), func(g *archgraph.Graph) {
			in := func(prefix string) int32 {
				return attributeOf(random, g, func(m *ldl.Module) bool { return strings.HasPrefix(m.ID, prefix) })
			}
			g.Edges = append(g.Edges, archgraph.Edge{From: in("a"), To: in("b"), Kind: archgraph.Provider})
		}).Overall
		return after.Coupling == before.Overall.Coupling+2 && after.Complexity == before.Overall.Complexity+1 && after.Length >= before.Overall.Length
	})
}

func TestARegulatorInsideAModuleLowersNoCohesion(t *testing.T) {
	forAll(t, func(random *rand.Rand, a, _ sketch) bool {
		before := a.measured(t)
		after := altered(before.graph(), func(g *archgraph.Graph) {
			from := attributeOf(random, g, func(*ldl.Module) bool { return true })
			to := attributeOf(random, g, func(m *ldl.Module) bool { return m == g.Module(from) })
			g.Edges = append(g.Edges, archgraph.Edge{From: from, To: to, Kind: archgraph.Regulator})
		}).Overall
		return *after.Cohesion >= *before.Overall.Cohesion && after.Coupling == before.Overall.Coupling
	})
}

func TestMergingModulesRaisesNoCoupling(t *testing.T) {
	forAll(t, func(random *rand.Rand, a, _ sketch) bool {
		before := a.measured(t)
		from, into := random.Int32N(int32(len(before.Modules))), random.Int32N(int32(len(before.Modules)))
		after := altered(before.graph(), func(g *archgraph.Graph) {
			for i := range g.Nodes {
				if g.Nodes[i].Module == from {
					g.Nodes[i].Module = into
				}
			}
		}).Overall
		return after.Coupling <= before.Overall.Coupling && after.Size == before.Overall.Size && after.Complexity == before.Overall.Complexity
	})
}

// Part-of edges keep their direction, since it is what tells those that count from those that do not.
func TestComplexityIsSymmetric(t *testing.T) {
	forAll(t, func(_ *rand.Rand, a, _ sketch) bool {
		before := a.measured(t)
		return before.Overall.Complexity == altered(before.graph(), func(g *archgraph.Graph) {
			for i, e := range g.Edges {
				if e.Kind != archgraph.PartOf {
					g.Edges[i].From, g.Edges[i].To = e.To, e.From
				}
			}
		}).Overall.Complexity
	})
}

func TestAnExplanationAddsUpToItsFigure(t *testing.T) {
	forAll(t, func(_ *rand.Rand, a, _ sketch) bool {
		r := a.measured(t)
		addsUp := func(m measure.Measure, id string, figure float64) bool {
			text, parts := r.Explain(m.Key, id)
			sum := 0.0
			for _, part := range parts {
				sum += part
			}
			if m.Ratio {
				sum /= float64(max(1, len(parts)))
			}
			return text != "" && (math.IsNaN(figure) || math.Abs(sum-figure) < 1e-9)
		}
		for _, module := range append(slices.Clone(r.Modules), Module{Measures: r.Overall}) {
			for i, m := range measure.Architecture {
				if !addsUp(m, module.ID, module.Values()[i]) {
					return false
				}
			}
		}
		for i, m := range measure.Counts {
			if !addsUp(m, "p", r.Processes[0].Values()[i]) {
				return false
			}
		}
		return true
	})
}
