package archgraph

import (
	"fmt"
	"slices"
	"testing"

	"millrace/internal/ldl"
)

// raise is the salary update of the paper's Fig. 2.
func raise() *ldl.Program {
	const name, sal, newSal ldl.Var = 0, 1, 2
	store, activity := &ldl.Module{ID: "employee"}, &ldl.Module{ID: "raise"}
	employee, out := store.Add("", ldl.Stored, []string{"Name", "Sal"}), activity.Add("a_out", ldl.Output, []string{"Name", "Sal", "NewSal"})
	return &ldl.Program{Modules: []*ldl.Module{store, activity}, Rules: []*ldl.Rule{{
		Label: "R1", Vars: out.Columns, Head: &ldl.Atom{Schema: out, Args: []ldl.Term{name, sal, newSal}},
		Body: []ldl.Goal{
			&ldl.Atom{Schema: employee, Args: []ldl.Term{name, sal}},
			&ldl.Compare{Op: ldl.Equal, Left: sal, Right: ldl.Constant{Kind: ldl.Number, Text: "1100"}},
			&ldl.Compare{Op: ldl.Equal, Left: newSal, Right: ldl.Call("*", sal, ldl.Constant{Kind: ldl.Number, Text: "1.1"})},
			&ldl.Atom{Schema: employee, Args: []ldl.Term{name, sal}, Effect: ldl.Deletes},
			&ldl.Atom{Schema: employee, Args: []ldl.Term{name, newSal}, Effect: ldl.Inserts},
		},
	}}}
}

func expectEdges(t *testing.T, g *Graph, kind Relation, want ...string) {
	t.Helper()
	var got []string
	for ids, i := g.IDs(), 0; i < len(g.Edges); i++ {
		if e := g.Edges[i]; e.Kind == kind {
			got = append(got, fmt.Sprint(ids[e.From], " > ", ids[e.To], " ", e.Tags.Names()))
		}
	}
	if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
		t.Errorf("the %s level's %s edges are\n%q\nwant\n%q", g.Level, kind, got, want)
	}
}

func TestSideEffectAtEachLevel(t *testing.T) {
	g := Build(raise())
	expectEdges(t, g, Provider,
		"employee.Name > raise.a_in1.Name []", "employee.Sal > raise.a_in1.Sal []",
		"raise.a_in1.Name > raise.a_out.Name []", "raise.a_in1.Sal > raise.a_out.Sal []", "raise.R1.function.result > raise.a_out.NewSal []",
		"raise.a_out.Name > employee.Name [-]", "raise.a_out.Sal > employee.Sal [-]",
		"raise.a_out.Name > employee.Name [+]", "raise.a_out.NewSal > employee.Sal [+]")
	expectEdges(t, g, Regulator,
		"raise.a_in1.Sal > raise.R1.function.arg1 []", "raise.R1.constant > raise.R1.function.arg2 []",
		"raise.a_in1.Sal > raise.R1.condition []", "raise.R1.condition > raise.R1.constant#2 []")
	expectEdges(t, g.At(SchemaLevel), Provider,
		"employee > raise.a_in1 []", "raise.a_in1 > raise.a_out []", "raise.function > raise.a_out []", "raise.a_out > employee [+ -]")
	expectEdges(t, g.At(SchemaLevel), PartOf, "raise > raise.a_in1 []", "raise > raise.a_out []", "raise > raise.function []")
	expectEdges(t, g.At(ActivityLevel), Provider, "employee > raise []", "raise > employee [+ -]")
	if ids := g.At(ActivityLevel).IDs(); !slices.Equal(ids, []string{"employee", "raise"}) {
		t.Errorf("the activity level has %q", ids)
	}
}

func TestNegatedSelfJoinIsAnAlias(t *testing.T) {
	const a, b, c ldl.Var = 0, 1, 2
	module := &ldl.Module{ID: "m"}
	in, out := module.Add("in", ldl.Input, []string{"id", "boss"}), module.Add("out", ldl.Output, []string{"id"})
	g := Build(&ldl.Program{Modules: []*ldl.Module{module}, Rules: []*ldl.Rule{{
		Label: "R1", Vars: []string{"A", "B", "C"}, Head: &ldl.Atom{Schema: out, Args: []ldl.Term{a}},
		Body: []ldl.Goal{&ldl.Atom{Schema: in, Args: []ldl.Term{a, b}}, &ldl.Not{Goals: []ldl.Goal{&ldl.Atom{Schema: in, Args: []ldl.Term{c, a}}}}},
	}}})
	expectEdges(t, g, Alias, "m.in > m.in#2 []")
	expectEdges(t, g, Regulator, "m.in.id > m.R1.condition []", "m.R1.condition > m.in#2.boss []")
	ids := g.IDs()
	node := func(id string) int32 { return int32(slices.Index(ids, id)) }
	if !slices.Contains(g.Edges, Edge{node("m.R1"), node("m.in#2"), 0, PartOf, Negates}) || !slices.Contains(g.Edges, Edge{node("m.R1"), node("m.out"), 0, PartOf, Head}) {
		t.Error("the head or the negated predicate has no tag")
	}
	if reached := g.Flow().Reach(node("m.in.boss")); !reached[node("m.R1.condition")] || reached[node("m.out.id")] {
		t.Error("boss should reach the condition through the alias, and no value of the output")
	}
}
