package archgraph

import (
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"millrace/internal/ldl"
)

func parsed(t *testing.T, source string) *Graph {
	t.Helper()
	program, problems := ldl.Parse(source)
	if problems != nil {
		t.Fatal(problems)
	}
	return Build(program)
}

const twoExits = `
	a.a_in1(K) <- src(K).
	a.a_in2(K) <- ref(J), K = J + 1.
	P: temp(K, <K>) <- a.a_in1(K), ~a.a_in2(K).
	Q: a.a_out(K) <- temp(K, _).
	R: a.a_rej(K) <- a.a_in1(K), K < 0.
	dst(K) <- a.a_out(K).`

func TestAProgramAsItsRulesAndAsOneNode(t *testing.T) {
	g := parsed(t, twoExits)
	outside := []string{"src > a.a_in1 []", "ref > a.a_in2 []", "a.a_out > dst []"}
	expectEdges(t, g.Zoom(g.AllAt(SchemaLevel), AsRules), Provider, append(outside,
		"a.a_in1 > a.P []", "a.a_in2 > a.P [not]", "a.P > a.temp [g]", "a.temp > a.Q []", "a.Q > a.a_out []", "a.a_in1 > a.R []", "a.R > a.a_rej []")...)
	expectEdges(t, g.Zoom(g.AllAt(SchemaLevel), AsNode), Provider, append(outside,
		"a.a_in1 > a.program []", "a.a_in2 > a.program [not]", "a.program > a.a_out []", "a.program > a.a_rej []")...)
	expectEdges(t, g.At(ActivityLevel), Provider, "src > a []", "ref > a []", "a > dst []")
}

func chain(t *testing.T, n int) *Graph {
	source := "t0.a_in(K, V) <- src(K, V).\n"
	for i := range n {
		source += fmt.Sprintf("t%d.a_out(K, V) <- t%[1]d.a_in(K, V).\nt%d.a_in(K, V) <- t%[1]d.a_out(K, V).\n", i, i+1)
	}
	return parsed(t, source)
}

func TestOneActivityOpenAmongClosedOnes(t *testing.T) {
	g := chain(t, 500)
	open := g.Zoom(g.Around(251, 12, 5), AsSchemata) // src comes first, and one activity has 9 nodes
	expectEdges(t, open, Provider, "t249 > t250.a_in.K []", "t249 > t250.a_in.V []", "t250.a_in.K > t250.a_out.K []",
		"t250.a_in.V > t250.a_out.V []", "t250.a_out.K > t251 []", "t250.a_out.V > t251 []")

	var lit []string
	for node, marked := range open.Kept(g.Flow().Reach(int32(slices.Index(g.IDs(), "src.V")))) {
		if marked {
			lit = append(lit, open.IDs()[node])
		}
	}
	if want := []string{"t249", "t250.R502", "t250.a_in.V", "t250.a_out.V", "t251"}; !slices.Equal(slices.Sorted(slices.Values(lit)), want) {
		t.Errorf("the path of V passes %q, want %q", lit, want)
	}
}

func TestUsersTextStaysTextInDOTAndGraphML(t *testing.T) {
	const name = `a"]; x -> y \N &lt;</data>`
	g := parsed(t, "dst(K) <- src(K).")
	g.Nodes[0].Label = name + "\x00"
	var dot, graphml strings.Builder
	if err := g.WriteDOT(&dot); err != nil || !strings.Contains(dot.String(), `label="a\"]; x -> y \\N &amp;lt;</data> "`) {
		t.Errorf("got %v and\n%s", err, &dot)
	}
	var read struct {
		Data  []string   `xml:"graph>node>data"`
		Edges []struct{} `xml:"graph>edge"`
	}
	if err := g.WriteGraphML(&graphml); err != nil {
		t.Fatal(err)
	}
	if err := xml.Unmarshal([]byte(graphml.String()), &read); err != nil || !slices.Contains(read.Data, name+"\ufffd") || len(read.Edges) != 3 {
		t.Errorf("got %v and\n%s", err, &graphml)
	}
}

func TestAnyTextGivesAGraph(t *testing.T) {
	pieces := regexp.MustCompile(`\w+|\s+|<-|.`).FindAllString(twoExits+`
		database({ s(a: int) }).
		up(A, B) <- s(A), B = A * 2, f(A, C), -s(A), +s(B).
		%millrace columns up.a_out(a, b).
		b.a_out(N) <- b.a_in(X), (X > 1 ; ~b.a_in(X)), g(X, Z), over(rank, [], [X], [X desc], N), sql('q', ['t', X], Y).`, -1)
	random := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		changed := slices.Clone(pieces)
		for range 1 + random.IntN(4) {
			changed[random.IntN(len(pieces))] = pieces[random.IntN(len(pieces))]
		}
		source := strings.Join(changed, "")
		program, faults := ldl.Parse(source)
		if problems := ldl.Check(program); problems != nil {
			t.Fatalf("%s\nkeeps a faulty rule: %v", source, problems)
		}
		g := Build(program)
		for inside := range AsNode + 1 {
			levels := g.AllAt(SchemaLevel)
			for i := range levels {
				levels[i] = []Level{Omitted, ActivityLevel, SchemaLevel, SchemaLevel, AttributeLevel}[random.IntN(5)]
			}
			zoomed := g.Zoom(levels, inside)
			zoomed.Describe()
			zoomed.Kept(g.Flow().Reach())
		}
		if again, problems := ldl.Parse(program.String()); faults == nil && (problems != nil || len(Build(again).Edges) != len(g.Edges)) {
			t.Fatalf("%s\nprints as\n%s\nwhich reads back differently: %v", source, program, problems)
		}
	}
}
