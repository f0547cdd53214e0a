package agreement

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/archgraph"
	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/expr"
	"millrace/internal/ldl"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/ldlgen"
	"millrace/model"
)

// trial is a plan, its rules as they read back from their exported text, and what the evaluator makes of it.
type trial struct {
	name    string
	plan    *plan.Plan
	program *ldl.Program
	want    *eval.Result
}

func TestExportedRulesGiveTheEvaluatorsRowsInProlog(t *testing.T) {
	var trials []trial
	var batch clauses
	add := func(t *testing.T, name string, p *plan.Plan) {
		want, err := eval.Run(t.Context(), p, run.World{})
		if err != nil {
			t.Fatal(err)
		}
		if next := (trial{name, p, readBack(t, p), want}); want.Committed > 0 {
			batch.scenario(t, next)
			trials = append(trials, next)
		}
	}
	for _, example := range assets.Examples() {
		path, err := assets.WriteExample(example.Name, filepath.Join(t.TempDir(), "example"))
		if err != nil {
			t.Fatal(err)
		}
		scenario, err := model.Open(path)
		if err != nil {
			t.Fatal(err)
		}
		add(t, example.Name, compile.Scenario(t.Context(), scenario, compile.Options{Sources: run.World{}}).Plan)
	}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		name := fmt.Sprint("seed", seed)
		t.Run(name, func(t *testing.T) { add(t, name, randomPlan(t, seed)) })
	}

	answers, beyond, rows := runProlog(t, batch.String()), 0, 0
	for _, c := range trials {
		switch end := answers[c.name+"\tend"]; {
		case len(end) == 1 && end[0][0] == "done":
			rows += c.compare(t, answers[c.name+"\trow"])
		case len(end) == 1 && strings.HasPrefix(end[0][0], "beyond(") && strings.HasPrefix(c.name, "seed"):
			beyond++ // it runs SQL that the rules cannot see into, or looks into the words of a failure
		default:
			t.Errorf("%s: Prolog ends with %v on\n%s", c.name, end, c.program)
		}
	}
	t.Logf("%d scenarios with %d rows compared, and %d beyond the rules", len(trials)-beyond, rows, beyond)
	if beyond > len(trials)/10 || rows < len(trials) {
		t.Error("too thin a test")
	}
}

// readBack exports a plan's rules and parses them, which must give the same text and the same graph.
func readBack(t *testing.T, p *plan.Plan) *ldl.Program {
	written := ldlgen.Rules(p)
	read, problems := ldl.Parse(written.String())
	if problems != nil {
		t.Fatalf("%v in\n%s", problems, written)
	}
	if a, b := outline(written), outline(read); !slices.Equal(a, b) {
		t.Fatalf("the graph loses %q and gains %q on reading back\n%s", without(a, b), without(b, a), written)
	}
	return read
}

func outline(program *ldl.Program) (lines []string) {
	g := archgraph.Build(program)
	ids := g.IDs()
	for i, node := range g.Nodes {
		lines = append(lines, fmt.Sprint(ids[i], node.Kind, node.Role, node.Label, g.Module(int32(i)).Process))
	}
	for _, e := range g.Edges {
		lines = append(lines, fmt.Sprint(ids[e.From], " ", ids[e.To], e.Kind, e.Tags, e.Rule))
	}
	for _, line := range program.Lines(100) {
		if text := line.String(); text != "" && text[0] != '%' {
			lines = append(lines, text)
		}
	}
	return slices.Sorted(slices.Values(lines))
}

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(others, line) })
}

// scenario writes a trial's rules, and its stores as they are before it. Rules describe only processes that commit.
func (c *clauses) scenario(t *testing.T, of trial) {
	processes := mapped(of.program.Processes[:of.want.Committed], func(process ldl.Process) string {
		return mapped(of.program.Only(process.ID).Rules, c.add)
	})
	stores := mapped(of.plan.Stores, func(store *plan.Store) string {
		types := mapped(store.Schema, func(column plan.Column) string { return column.Type.String() })
		return fmt.Sprintf("store(%s, %s, %s)", atomOf(store.ID), types, recordsOf(t, store))
	})
	fmt.Fprintf(&c.Builder, "scenario(%s, %s, %s).\n", atomOf(of.name), stores, processes)
}

// recordsOf reads each column on its own, since a record is only bad for those who read its bad column.
func recordsOf(t *testing.T, store *plan.Store) string {
	var rows []plan.Row
	var faults, records []string
	for column := range store.Schema {
		read, err := eval.NewStores(run.World{}).Read(t.Context(), store, []int{column})
		if err != nil {
			t.Fatal(err)
		}
		for i, record := range read {
			if column == 0 {
				rows, faults = append(rows, nil), append(faults, "none")
			}
			if rows[i] = append(rows[i], record.Values[0]); record.Error != "" {
				faults[i] = fmt.Sprintf("bad(d(%d, 0), t(%s), t(%s))", record.Line, quoted(record.Raw, `"`), quoted(record.Error, `"`))
			}
		}
	}
	for i, row := range rows {
		records = append(records, mapped(row, valueOf)+"-"+faults[i])
	}
	return "[" + strings.Join(records, ", ") + "]"
}

func valueOf(v expr.Value) string {
	if v.IsNull() {
		return "null"
	} else if v.Kind() == expr.Float {
		return "f(" + strconv.FormatFloat(v.Float(), 'e', 17, 64) + ")"
	}
	kinds := map[expr.Kind]ldl.ConstantKind{expr.Int: ldl.Number, expr.Decimal: ldl.Number, expr.Text: ldl.Text, expr.Date: ldl.Date, expr.Timestamp: ldl.Timestamp}
	return termOf(ldl.Constant{Kind: kinds[v.Kind()], Text: v.String()})
}

// runProlog returns the fields of the lines that Prolog prints, by their first two.
func runProlog(t *testing.T, program string) map[string][][]string {
	runtime, err := os.ReadFile(filepath.Join("testdata", "rules.pl"))
	path := filepath.Join(t.TempDir(), "batch.pl")
	if err == nil {
		err = os.WriteFile(path, fmt.Append(runtime, ":- style_check(-singleton).\n", program), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	var complaints strings.Builder
	prolog := exec.CommandContext(t.Context(), "swipl", "-q", "-f", "none", "-g", "main", "-t", "halt", path)
	prolog.Stderr, prolog.Env = &complaints, append(os.Environ(), "LC_ALL=C.UTF-8")
	out, err := prolog.Output()
	if err != nil || strings.Contains(complaints.String(), "ERROR") {
		t.Fatalf("SWI-Prolog, which scripts/setup.sh installs, fails: %v\n%s", err, &complaints)
	}
	answers := map[string][][]string{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		key := fields[0] + "\t" + fields[1]
		answers[key] = append(answers[key], fields[2:])
	}
	return answers
}

// compare checks each target, and returns how many rows they hold.
func (c trial) compare(t *testing.T, answer [][]string) (rows int) {
	for id, want := range c.want.Targets {
		got, worded := plan.Table{}, map[int]bool{}
		for _, fields := range answer {
			if fields[0] != id {
				continue
			}
			row := make(plan.Row, len(fields)-1)
			for i, field := range fields[1:] {
				var text []rune
				if err := json.Unmarshal([]byte(field), &text); err != nil {
					row[i], worded[i] = expr.TextValue(field), true
				} else if text != nil {
					row[i] = expr.TextValue(string(text))
				}
			}
			got.Rows = append(got.Rows, row)
		}
		if a, b := bagOf(withoutWords(got, worded)), bagOf(withoutWords(want, worded)); !slices.Equal(a, b) {
			t.Errorf("%s: Prolog leaves in %s\n%v\nand the evaluator\n%v\n%s", c.name, id, without(a, b), without(b, a), c.program)
		}
		rows += len(want.Rows)
	}
	return rows
}

// withoutWords keeps, of the columns that hold the reason for a failure, only whether they are null.
func withoutWords(table plan.Table, columns map[int]bool) (bare plan.Table) {
	for _, row := range table.Rows {
		row = slices.Clone(row)
		for i := range columns {
			row[i] = expr.BoolValue(row[i].IsNull())
		}
		bare.Rows = append(bare.Rows, row)
	}
	return bare
}
