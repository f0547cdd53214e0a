package lineage

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/expr"
	"millrace/internal/ldlfile"
	"millrace/internal/run"
	"millrace/model"
)

// graphOf compiles tasks after a task r that reads src, and stores beside src, ref and out.
func graphOf(stores string, tasks ...string) *Graph {
	text := `millrace: 1
connections: {db: {driver: sqlite, path: none.sqlite}}
stores:
  src: {rows: [], columns: {a: int, b: int, c: text, d: date}}
  ref: {rows: [], columns: {a: int, v: text, w: int}}
  out: {file: out.csv}
  ` + stores + `
processes:
  p:
    tasks:
      r: {kind: input, store: src}
`
	for _, task := range tasks {
		if task == "then" {
			text += "  q:\n    tasks:\n"
		} else {
			text += "      " + task + "\n"
		}
	}
	scenario, options := model.Parse("s.etl.yaml", []byte(text)), compile.Options{Sources: run.World{}}
	return Of(scenario, compile.Scenario(context.Background(), scenario, options).Plan, options)
}

const write = "w: {kind: output, from: t, store: out, mode: replace}"

func checkSources(t *testing.T, g *Graph, address, want string) *Trace {
	t.Helper()
	trace, err := g.Trace(address)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, s := range slices.Concat(trace.Sources, trace.Minor) {
		got = append(got, s.ID()+" "+s.How.String())
	}
	if strings.Join(got, ", ") != want {
		t.Errorf("%s\n got %s\nwant %s", address, strings.Join(got, ", "), want)
	}
	return trace
}

func TestSourcesThroughEachKind(t *testing.T) {
	for _, c := range []struct{ task, column, want, step string }{
		{"filter, from: r, where: b > 1", "a", "src.a feeds, src.b decides", "where b > 1"},
		{"derive, from: r, set: {x: CASE WHEN c = 'y' THEN a END}", "x", "src.a feeds, src.c decides", "x = CASE WHEN c = 'y' THEN a END"},
		{"derive, from: r, set: {x: 1 / b}", "a", "src.a feeds, src.b checks", ""},
		{"lookup, from: r, store: ref, match: {b: a}, take: {v: v}", "v", "ref.v feeds, src.b decides, ref.a decides", "match b = a"},
		{"lookup, from: r, store: ref, match: {b: a}, take: {v: v}, missing: keep", "c", "src.c feeds, src.b checks, ref.a checks", ""},
		{"lookup, from: r, store: ref, match: {b: a}, take: {v: v}, duplicates: first, order: [w]", "v", "ref.v feeds, src.b decides, ref.a decides, ref.w decides", "first by w"},
		{"aggregate, from: r, by: [c], set: {x: sum(a * b)}", "x", "src.a feeds, src.b feeds, src.c decides", "x = sum(a * b)"},
		{"aggregate, from: r, by: [c], set: {x: count(*)}", "c", "src.c feeds, src.c decides", "group by c"},
		{"distinct, from: r, by: [c], order: [d]", "a", "src.a feeds, src.c decides, src.d decides, src.b ties", "for each c, in the order of d"},
		{"window, from: r, by: [c], order: [d], set: {x: rank()}", "x", "src.c decides, src.d decides", "x = rank()"},
		{"sort, from: r, order: [d desc]", "a", "src.a feeds, src.d decides", "in the order of d desc"},
		{"script, from: {s: r}, sql: 'SELECT a FROM s WHERE b IN (SELECT length(c) FROM s)'", "a", "src.a feeds, src.b decides, src.c decides", ""},
		{"script, from: {s: r}, sql: 'SELECT bit_count(a) AS a FROM s'", "a", "src.a unknown, src.b unknown, src.c unknown, src.d unknown", ""},
	} {
		t.Run(c.task, func(t *testing.T) {
			trace := checkSources(t, graphOf("", "t: {kind: "+c.task+"}", write), "out."+c.column, c.want)
			if c.step != "" && !slices.ContainsFunc(trace.Steps, func(s Step) bool { return s.Formula() == c.step }) {
				t.Errorf("no step is %s: %v", c.step, trace.Steps)
			}
		})
	}
}

func TestWriteKeysDecide(t *testing.T) {
	for mode, want := range map[string]string{"update": "src.b feeds, src.a decides, dim.a decides", "upsert": "src.b feeds, src.a decides, dim.a decides", "delete": "src.a decides, dim.a decides"} {
		checkSources(t, graphOf("dim: {file: dim.csv, key: [a], columns: {a: int, b: int}}", "w: {kind: output, from: r, store: dim, mode: "+mode+"}"), "dim.b", want)
	}
}

func TestBrokenTaskIsUnknown(t *testing.T) {
	g := graphOf("dim: {file: dim.csv, columns: {a: int}}", "t: {kind: filter, from: r, where: nope > 1}", "w: {kind: output, from: t, store: dim}")
	if trace := checkSources(t, g, "dim.a", "src.a unknown, src.b unknown, src.c unknown, src.d unknown"); len(trace.Gaps) == 0 || trace.Gaps[0].Owner != "t" {
		t.Errorf("gaps: %v", trace.Gaps)
	}
}

func TestFaultyStoresAndCyclesStillAnswer(t *testing.T) {
	g := graphOf("x: {connection: gone, table: t, columns: {a: int}}\n  y: {connection: gone, table: t, columns: {a: int}}",
		"u: {kind: union, from: [r, v]}", "v: {kind: fliter, from: u}", "s: {kind: sort, from: u, order: [b]}", "w: {kind: output, from: s, store: x}")
	checkImpact(t, g, Change{Of: "src.b"}, "s", "x.a unknown")
}

func queryGraph(query string) *Graph {
	return graphOf(fmt.Sprintf("known: {connection: db, table: people, columns: {id: int, name: text}}\n  q: {connection: db, columns: {x: text}, query: %q}", query))
}

func TestQueries(t *testing.T) {
	for query, want := range map[string]string{
		"SELECT name AS x FROM people WHERE id > 1":                                        "known.name feeds, q.x feeds, known.id decides",
		"SELECT strftime('%Y', born) AS x FROM people WHERE id > 1":                        "q.x feeds, people.born feeds, known.id decides",
		"SELECT t.name AS x FROM people p JOIN geo.town t ON t.id = p.town":                "q.x feeds, geo.town.name feeds, geo.town.id decides, people.town decides",
		"WITH u AS (SELECT * FROM town WHERE size > 1) SELECT * FROM u":                    "q.x feeds, town.x feeds, town.size decides",
		"SELECT max(a) AS x FROM town GROUP BY b":                                          "q.x feeds, town.a feeds, town.b decides",
		"SELECT a AS x FROM town t WHERE EXISTS (SELECT 1 FROM people p WHERE p.id = t.b)": "q.x feeds, town.a feeds, known.id decides, town.b decides",
		"SELECT x FROM town JOIN land USING (k)":                                           "q.x feeds, town.k decides, land.k decides",
		"SELECT `name` x FROM people":                                                      "known.name feeds, q.x feeds",
		"SELECT name x FROM people WHERE name GLOB 'a*'":                                   "q.x feeds, known.id unknown, known.name unknown",
	} {
		trace := checkSources(t, queryGraph(query), "q.x", want)
		if isUnsure := strings.Contains(query, "USING") || strings.Contains(query, "GLOB"); isUnsure != (len(trace.Gaps) > 0) {
			t.Errorf("%s has the gaps %v", query, trace.Gaps)
		}
	}
}

func checkImpact(t *testing.T, g *Graph, change Change, direct, columns string) {
	t.Helper()
	impact, err := g.Impact(t.Context(), change)
	if err != nil {
		t.Fatal(err)
	}
	var edited, reached []string
	for _, e := range impact.Affected {
		if e.Direct {
			edited = append(edited, e.ID())
		} else if e.Column != "" {
			reached = append(reached, e.ID()+" "+e.How.String())
		}
	}
	if strings.Join(edited, " ") != direct || strings.Join(reached, ", ") != columns {
		t.Errorf("%+v\n got %v and %v\nwant %s and %s", change, edited, reached, direct, columns)
	}
}

func TestImpact(t *testing.T) {
	g := graphOf("sums: {file: sums.csv, columns: {kind: text, total: 'decimal(38,0)'}}",
		"f: {kind: filter, from: r, where: \"b > 1 AND c <> 'a'\"}",
		"l: {kind: lookup, from: f, store: ref, match: {b: w}, take: {v: v}, missing: keep}",
		"t: {kind: select, from: l, keep: [a, v], rename: {v: kind}}", write, "then",
		"r2: {kind: input, store: out}",
		"g: {kind: aggregate, from: r2, by: [kind], set: {total: sum(a)}}",
		"w2: {kind: output, from: g, store: sums, mode: replace}")
	const all, sums = "out.a decides, out.kind decides, sums.kind decides, sums.total decides", "sums.kind decides, sums.total decides"
	checkImpact(t, g, Change{Drop, "src.d", expr.Type{}}, "", "")
	checkImpact(t, g, Change{Of: "src.a"}, "t g", "out.a feeds, sums.total feeds")
	checkImpact(t, g, Change{Of: "src.c"}, "f", all)
	checkImpact(t, g, Change{Of: "ref.a"}, "", "")
	checkImpact(t, g, Change{Of: "ref.v"}, "l t g w2", "out.kind feeds, sums.kind feeds, sums.total decides")
	checkImpact(t, g, Change{Of: "sums.total"}, "w2", "")
	checkImpact(t, g, Change{Of: "ref"}, "l", "out.kind feeds, sums.kind feeds, sums.total decides")
	checkImpact(t, g, Change{Of: "f"}, "l", all)
	checkImpact(t, g, Change{Of: "l"}, "t g w2", "out.kind feeds, sums.kind feeds, sums.total decides")
	checkImpact(t, g, Change{Kind: Recondition, Of: "f"}, "f", all)
	checkImpact(t, g, Change{Kind: Regroup, Of: "g"}, "g", sums)
	checkImpact(t, g, Change{Kind: Regroup, Of: "g.a"}, "g", sums)
	checkImpact(t, g, Change{Kind: Regroup, Of: "g.kind"}, "g w2", "sums.kind feeds, sums.total decides")
	checkImpact(t, g, Change{Retype, "src.a", expr.DateType}, "g", "out.a feeds, sums.total feeds")
	checkImpact(t, g, Change{Retype, "f.b", expr.TextType}, "f l", "out.kind decides, "+sums)
	checkImpact(t, g, Change{Kind: Add, Of: "src.e"}, "", "")
	checkImpact(t, g, Change{Kind: Add, Of: "t.e"}, "t", "out.e feeds")
	checkImpact(t, g, Change{Kind: Add, Of: "sums.e"}, "w2", "")
}

func TestImpactInSQL(t *testing.T) {
	g := graphOf("", "r2: {kind: input, store: ref}", "t: {kind: script, from: {s: r, f: r2}, sql: 'SELECT y.a FROM s x JOIN f AS y ON x.b = y.w'}", write)
	checkImpact(t, g, Change{Of: "src.a"}, "", "")
	checkImpact(t, g, Change{Of: "ref.a"}, "t w", "out.a feeds")
	checkImpact(t, g, Change{Of: "src.b"}, "t", "out.a decides")
	checkImpact(t, queryGraph("SELECT name AS x FROM people WHERE id > 1"), Change{Of: "known.id"}, "q", "q.x decides")
}

func TestRules(t *testing.T) {
	g := OfProgram(ldlfile.Parse("p.ldl", []byte(`
R1: n.a_in1(K, V, M) <- src(K, V, M).
R2: n.a_in2(K) <- banned(K).
R3: n.a_out(W) <- n.a_in1(K, V, M), ~n.a_in2(K), W = V * 2.
R4: dw(W) <- n.a_out(W).`)).Program)
	checkSources(t, g, "dw.W", "src.V feeds, src.K decides, banned.K decides")
	checkImpact(t, g, Change{Of: "banned.K"}, "n", "dw.W decides")
}

func TestWrongQuestions(t *testing.T) {
	g := graphOf("", "t: {kind: derive, from: r, set: {amount: a}}", write)
	for change, want := range map[Change]string{
		{Of: "t.amuont"}: "amount", {Of: "scr.a"}: "src", {Kind: Recondition, Of: "t"}: "t has no condition",
		{Kind: Add, Of: "src.A"}: "already has", {Kind: Retype, Of: "src"}: "name a column",
	} {
		if _, err := g.Impact(t.Context(), change); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: %v, want %s", change, err, want)
		}
	}
}
