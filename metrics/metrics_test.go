package metrics

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"millrace/assets"
	"millrace/internal/compile"
	"millrace/model"
)

func measured(t *testing.T, scenario *model.Scenario) *Report {
	t.Helper()
	report, diagnostics := Measure(t.Context(), scenario)
	if slices.ContainsFunc(diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error && d.Code != "no-output" }) {
		t.Fatal(diagnostics)
	}
	return report
}

func parsed(source string) *model.Scenario { return model.Parse("s.etl.yaml", []byte(source)) }

func example(t *testing.T, name string) *Report {
	t.Helper()
	path, err := assets.WriteExample(name, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	scenario, err := model.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	return measured(t, scenario)
}

// figures lists size, length, complexity, cohesion and coupling for each module, and then overall.
func figures(r *Report) (lines []string) {
	for _, m := range append(slices.Clone(r.Modules), Module{Measures: r.Overall}) {
		v := m.Values()
		lines = append(lines, fmt.Sprintf("%v %v %v %.2f %v", v[0], v[1], v[2], v[3], v[4]))
	}
	return lines
}

// The figures are the paper's, but for those that docs/measures.md works out by hand.
func TestThePapersThreeDesigns(t *testing.T) {
	for name, want := range map[string][]string{
		"blueprints-serial":   {"6 0 7.5 NaN 5", "3 8 3 NaN 2", "14 2 24 0.10 10", "14 4 24 0.10 10", "18 7 24.5 0.29 7", "55 8 83 0.16 34"},
		"blueprints-merged":   {"6 0 7.5 NaN 5", "3 6 3 NaN 2", "16 2 28 0.10 10", "18 5 24.5 0.29 7", "43 6 63 0.19 24"},
		"blueprints-parallel": {"6 0 10 NaN 10", "3 8 3 NaN 2", "14 2 24 0.10 10", "14 2 24 0.10 10", "23 4 42.5 0.13 15", "18 7 24.5 0.29 7", "78 8 128 0.15 54"},
	} {
		if got := figures(example(t, name)); !slices.Equal(got, want) {
			t.Errorf("%s measures\n%q\nwant\n%q", name, got, want)
		}
	}
}

const twoStores = `
millrace: 1
stores:
  src: {file: a.csv, columns: {k: int, v: int}}
  dst: {file: b.csv, columns: {k: int, v: int}}
processes:
  p:
    tasks:
      t0: {kind: input, store: src}
`

func TestLengthIsFiniteOnACycle(t *testing.T) {
	report := measured(t, parsed(twoStores+"      w: {kind: output, from: t0, store: dst, mode: upsert, key: [k]}\n"))
	if report.Overall.Length != 3 { // src, a_in1, a_out, dst
		t.Errorf("the length is %d, want 3", report.Overall.Length)
	}
}

func TestDiamondsCountEachAttributeOnce(t *testing.T) {
	const diamonds = 40
	source := twoStores
	for i := range diamonds {
		source += fmt.Sprintf("      f%d: {kind: filter, from: t%[1]d, where: v > 0}\n      t%d: {kind: union, from: [f%[1]d, f%[1]d.rejected]}\n", i, i+1)
	}
	// A column takes four steps through a diamond, and is in six of its schemata.
	if got := measured(t, parsed(source)).Overall; got.Length != 4*diamonds || got.Dependency != 6*diamonds {
		t.Errorf("the length is %d and the dependency %d", got.Length, got.Dependency)
	}
}

func TestScriptNodesAreCountedApart(t *testing.T) {
	p := measured(t, parsed(`
millrace: 1
connections: {db: {driver: sqlite, path: db.sqlite}}
stores:
  joined: {connection: db, query: "SELECT a.k FROM a JOIN b ON a.k = b.k", columns: {k: int}}
  plain: {file: a.csv, columns: {k: int, v: int}}
  dst: {file: b.csv}
processes:
  p:
    tasks:
      read: {kind: input, store: joined}
      one: {kind: lookup, from: read, store: plain, match: {k: k}, take: {v: v}}
      two: {kind: lookup, from: one, store: joined, match: {v: k}, take: {w: k}}
      write: {kind: output, from: two, store: dst}
`)).Processes[0]
	if want := []float64{0, 0, 1, 2, 2, 0, 0, 1, 2, 6}; !slices.Equal(p.Values(), want) || math.Abs(p.CA["two"]-2.0/6) > 1e-9 || p.CA["one"] != 0 {
		t.Errorf("got %+v, want %v", p, want)
	}
}

func written(t *testing.T, format string, reports ...*Report) string {
	t.Helper()
	var b strings.Builder
	if err := Write(t.Context(), &b, format, reports...); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestUsersTextStaysText(t *testing.T) {
	const label = "=1|<b>&"
	report := measured(t, parsed(twoStores+`      f: {kind: derive, label: "`+label+`", from: t0, set: {"<b>": "'<b>'"}}`+"\n      w: {kind: output, from: t0, store: dst}\n"))
	report.Name = label
	if page := written(t, "html", report); strings.Contains(page, "|<b>") || strings.Contains(page, "'<b>") || !strings.Contains(page, "=1|&lt;b&gt;&amp;") || !strings.Contains(page, "<svg") {
		t.Error("the HTML holds a user's markup, or lacks the label or a diagram")
	}
	if page := written(t, "markdown", report); !strings.Contains(page, `| =1\|\<b\>\& | activity |`) || !strings.Contains(page, `No row of =1\|\<b\>\& reaches`) {
		t.Errorf("the Markdown is\n%s", page)
	}
	records, err := csv.NewReader(strings.NewReader(written(t, "csv", report))).ReadAll()
	if err != nil || !slices.ContainsFunc(records, func(r []string) bool { return r[0] == "'"+label && r[3] == "'"+label }) {
		t.Errorf("the CSV is %q, %v", records, err)
	}
}

func TestSeveralDesignsStandSideBySide(t *testing.T) {
	serial, merged := example(t, "blueprints-serial"), example(t, "blueprints-merged")
	if text := strings.Join(strings.Fields(written(t, "text", serial, merged)), " "); !strings.Contains(text, "Cohesion 0.16 * 0.19 Coupling 34 * 24") {
		t.Errorf("the comparison is %s", text)
	}
	var got struct {
		Designs []struct {
			Architecture struct{ Overall Measures }
		}
	}
	if err := json.Unmarshal([]byte(written(t, "json", serial, merged)), &got); err != nil || len(got.Designs) != 2 || got.Designs[1].Architecture.Overall.Coupling != 24 {
		t.Errorf("the JSON gives %+v, %v", got, err)
	}
}

func TestAnEmptyDesignMeasuresZero(t *testing.T) {
	report, _ := Measure(t.Context(), model.New())
	for _, format := range []string{"text", "json", "html", "markdown", "csv"} {
		if text := written(t, format, report); text == "" || strings.Contains(text, "NaN") || slices.Max(report.Overall.Values()) != 0 {
			t.Errorf("as %s: %s", format, text)
		}
	}
}

// BenchmarkOf takes a plan of 1,000 tasks of 50 columns to its rules, graph and measures.
func BenchmarkOf(b *testing.B) {
	columns := ""
	for i := range 48 {
		columns += fmt.Sprintf("c%d: int, ", i)
	}
	source := strings.Replace(twoStores, "{k: int", "{"+columns+"k: int", 1)
	kinds := []string{"filter, where: v > 0", "derive, set: {c1: c1 + k}", "lookup, store: dst, match: {k: k}, take: {v: v}"}
	for i := range 1000 {
		source += fmt.Sprintf("      t%d: {from: t%d, kind: %s}\n", i+1, i, kinds[i%len(kinds)])
	}
	source += "      w: {kind: output, from: t1000, store: dst}\n"
	compiled := compile.Scenario(b.Context(), parsed(source), compile.Options{})
	if compiled.Errors() > 0 {
		b.Fatal(compiled.Diagnostics)
	}
	for b.Loop() {
		Of(compiled.Plan)
	}
}
