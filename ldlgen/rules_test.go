package ldlgen

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/expr"
	"millrace/internal/ldl"
	"millrace/internal/plan"
	"millrace/model"
)

func compiled(t *testing.T, source string) *plan.Plan {
	t.Helper()
	result := compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte(source)), compile.Options{})
	if slices.ContainsFunc(result.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error && d.Code != "no-output" }) {
		t.Fatal(result.Diagnostics)
	}
	return result.Plan
}

func safeRules(t *testing.T, p *plan.Plan) *ldl.Program {
	t.Helper()
	program := Rules(p)
	for _, problem := range ldl.Check(program) {
		t.Error(problem.Message)
	}
	return program
}

func TestRulesGiveTheEvaluatorsRows(t *testing.T) {
	source, err := os.ReadFile("testdata/kinds.etl.yaml")
	if err != nil {
		t.Fatal(err)
	}
	p := compiled(t, string(source))
	want, err := eval.Run(t.Context(), p, nil)
	if err != nil || want.Abort != nil {
		t.Fatal(err, want)
	}
	program, in := safeRules(t, p), &interpreter{stores: map[*ldl.Schema][][]datum{}}
	asData := func(rows []plan.Row) (data [][]datum) {
		for _, row := range rows {
			data = append(data, nil)
			for _, v := range row {
				data[len(data)-1] = append(data[len(data)-1], datum{Value: v})
			}
		}
		return data
	}
	for i, store := range p.Stores {
		in.stores[program.Modules[i].Schemas[0]] = asData(store.Rows)
	}
	in.run(program)
	for i, store := range p.Stores {
		if !store.Target {
			continue
		}
		got, expected := bagOf(store, in.stores[program.Modules[i].Schemas[0]]), bagOf(store, asData(want.Targets[store.ID].Rows))
		if !slices.Equal(got, expected) || len(got) == 0 {
			t.Errorf("%s holds\n%s\nwant\n%s", store.ID, strings.Join(got, "\n"), strings.Join(expected, "\n"))
		}
	}
}

func bagOf(store *plan.Store, rows [][]datum) (lines []string) {
	for _, row := range rows {
		line := ""
		for i, d := range row {
			if store.Schema[i].Name == "error" && !d.IsNull() { // rules say that there is a cause, but not its words
				d.Value = expr.TextValue("failed")
			}
			line += d.Literal() + " "
		}
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}

const preamble = `
millrace: 1
stores:
  src: {file: a.csv, columns: {k: int, v: int}}
  ref: {file: b.csv, columns: {id: int, memo: text, sk: int}}
  odd: {file: c.csv, columns: {"a b": int, A_b: int, "2nd": text, 名: text}}
  dst: {file: d.csv}
  rest: {file: e.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: src}
`

func TestRulesAreWrittenAsThePaperWritesThem(t *testing.T) {
	for name, c := range map[string]struct{ tasks, rules string }{
		"a copy is one inter-activity rule": {"w: {kind: output, from: read, store: dst}", "R01: dst(K, V) <- src(K, V)."},
		"an unfinished task shows its main exit": {"f: {kind: filter, from: read, where: v <> -1}",
			"R01: f.a_in1(K, V) <- src(K, V). R02: f.a_out(K, V) <- f.a_in1(K, V), V ~= -1."},
		"grouping takes two rules": {"g: {kind: aggregate, from: read, by: [k], set: {least: min(v)}}",
			"R02: g.groups(K, <V>) <- g.a_in1(K, V). R03: g.a_out(K, Least) <- g.groups(K, All_v), aggr(min, All_v, Least)."},
		"a lookup reads only what it uses, and negates for the rest": {`l: {kind: lookup, from: read, store: ref, match: {k: id}, take: {sk: sk}}
      w: {kind: output, from: l, store: dst}
      x: {kind: output, from: l.missing, store: rest}`,
			`R02: l.a_in2(Id, Sk) <- ref(Id, Memo, Sk). R03: l.a_out(K, V, Sk) <- l.a_in1(K, V), l.a_in2(K, Sk).
			R04: l.a_out_missing(K, V) <- l.a_in1(K, V), ~l.a_in2(K, _).`},
		"an update deletes and inserts": {"u: {kind: output, from: read, store: ref, mode: update, key: [id], map: {id: k, sk: v}}",
			"ref(Id, Memo, Old_sk), K == Id, -ref(Id, Memo, Old_sk), +ref(Id, Memo, V)."},
		"a checked division leaves no trace of its assert": {"d: {kind: derive, from: read, set: {q: 'div(k, v - (k - 1))'}}",
			"R02: d.a_out(K, V, Q) <- d.a_in1(K, V), Q = div(K, V - (K - 1))."},
		"an input with an error exit is an activity": {`r: {kind: input, store: src, line: n}
      w: {kind: output, from: r.error, store: rest}`, "<- src(K, V), position(N), fault(Line, Raw, Error)."},
		"odd names stay apart": {`r: {kind: input, store: odd}
      w: {kind: output, from: r, store: dst}`, "dst(A_b, A_b_2, V2nd, V名) <- odd(A_b, A_b_2, V2nd, V名)."},
	} {
		t.Run(name, func(t *testing.T) {
			got := safeRules(t, compiled(t, preamble+"      "+c.tasks+"\n")).String()
			if flat := func(s string) string { return strings.Join(strings.Fields(s), " ") }; !strings.Contains(flat(got), flat(c.rules)) {
				t.Errorf("got\n%s\nwant in it\n%s", got, c.rules)
			}
		})
	}
}

func TestOpaqueSQLTakesItsInputsAsBags(t *testing.T) {
	p := compiled(t, preamble+"      s: {kind: sort, from: read, order: [k]}\n")
	task, _ := p.Task("s")
	task.Exits[0].Op = plan.NewSQL("SELECT 'x' FROM t", []string{"t"}, []plan.Op{task.Inlets[0]}, plan.Schema{{Name: "x", Type: expr.TextType}})
	task.Exits[0].Order = nil
	want := `s.a_out(X) <- s.groups(All_k, All_v), sql('SELECT \'x\' FROM t', ['t', All_k, All_v], X).`
	if got := safeRules(t, p).String(); !strings.Contains(got, want) {
		t.Errorf("got\n%s\nwant in it\n%s", got, want)
	}
}

func TestChainsOfOuterJoinsStaySmall(t *testing.T) {
	const joins = 40
	query := "WITH t0 AS (SELECT k, v FROM s)"
	for i := range joins {
		query += fmt.Sprintf(", t%d AS (SELECT a.k, b.v FROM t%d a LEFT JOIN t%[2]d b ON a.k = b.v)", i+1, i)
	}
	program := safeRules(t, compiled(t, preamble+fmt.Sprintf("      q: {kind: script, from: {s: read}, sql: '%s SELECT * FROM t%d'}\n", query, joins)))
	if n := len(program.Rules); n < joins || n > 4*joins {
		t.Errorf("%d joins gave %d rules", joins, n)
	}
}

func TestAHalfFinishedDesignGivesSafeRules(t *testing.T) {
	scenario, err := model.Open("testdata/kinds.etl.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for _, process := range scenario.Root().Get("processes").Entries() {
		for _, task := range process.Value.Get("tasks").Entries() {
			if strings.HasPrefix(task.Key, "put_") {
				continue
			}
			for _, setting := range task.Value.Entries() {
				unfinished := scenario.Set(model.Value{}, "processes", process.Key, "tasks", task.Key, setting.Key)
				if program := safeRules(t, compile.Scenario(t.Context(), unfinished, compile.Options{}).Plan); len(program.Rules) == 0 {
					t.Errorf("without the %s of %s there are no rules", setting.Key, task.Key)
				}
			}
		}
	}
}

func TestAFaultyScenarioGivesTheRestOfItsRules(t *testing.T) {
	source := preamble + "      f: {kind: filter, from: read, where: nope > 0}\n      x: {kind: output, from: f, store: rest}\n      w: {kind: output, from: read, store: dst}\n"
	text, diagnostics := Text(t.Context(), model.Parse("s.etl.yaml", []byte(source)))
	if len(diagnostics) == 0 || !strings.Contains(text, "dst(K, V) <- src(K, V).") || strings.Contains(text, "a_out") {
		t.Errorf("got %v and\n%s", diagnostics, text)
	}
}
