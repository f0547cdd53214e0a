package advice

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
)

const stores = `millrace: 1
connections: {db: {driver: duckdb, path: db.duckdb}}
stores:
  src: {file: a.csv, columns: {k: int, a: text, b: text, n: int}}
  ref: {file: r.csv, key: [id], columns: {id: int, name: text}}
  keys: {connection: db, table: keys, columns: {k: int}}
  some: {connection: db, table: some, columns: {k: int, b: text}}
  table: {connection: db, table: t}
  file: {file: out.csv}
processes:
  p:
    tasks:
      in: {kind: input, store: src}
`

// designOf adds tasks, given as "id kind settings", each reading the one before unless it is an input or says otherwise.
func designOf(t testing.TB, tasks ...string) (*model.Scenario, *plan.Plan) {
	t.Helper()
	var text strings.Builder
	last := "in"
	for _, task := range tasks {
		parts := strings.SplitN(task, " ", 3)
		if parts[1] != "input" && !strings.Contains(task, "from:") {
			parts[2] = "from: " + last + ", " + parts[2]
		}
		last = parts[0]
		text.WriteString("      " + last + ": {kind: " + parts[1] + ", " + parts[2] + "}\n")
	}
	s := model.Parse("s.etl.yaml", []byte(stores+text.String()))
	compiled := compile.Scenario(t.Context(), s, compile.Options{})
	if compiled.Errors() > 0 {
		t.Fatal(compiled.Diagnostics)
	}
	return s, compiled.Plan
}

// In want, ! marks advice that loosens a check, and ? advice to be taken by hand.
func TestWhatIsFound(t *testing.T) {
	for name, c := range map[string]struct {
		code, want string
		tasks      []string
	}{
		"a condition uses a column": {UnusedColumn, "src.b src.n!", []string{"f filter where: a = 'x'", "w output store: keys"}},
		"so does SQL":               {UnusedColumn, "src.a? src.n?", []string{"q script from: {t: in}, sql: SELECT k FROM t WHERE b = 'x'", "w output store: keys"}},
		"a tie-break picks b":       {UnusedColumn, "src.n!", []string{"d distinct by: [k]", "w output store: some"}},
		"no tie-break picks k":      {UnusedColumn, "src.a src.b src.n!", []string{"d distinct by: [k]", "w output store: keys"}},
		"a conversion can abort":    {UnusedColumn, "src.b? src.n!", []string{`c derive set: {x: "CAST(a AS int)", y: upper(b)}`, "w output store: keys"}},

		"filters in a row":         {MergeFilters, "g", []string{"f filter where: k > 0", "g filter where: n > 0", "w output store: table"}},
		"rejected rows are wanted": {MergeFilters, "", []string{"f filter where: k > 0", "g filter where: n > 0", "w output store: table", "x output from: g.rejected, store: file"}},

		"past a derivation":       {FilterEarlier, "f", []string{"d derive set: {x: upper(a)}", "f filter where: k > 0", "w output store: table"}},
		"past one that can abort": {FilterEarlier, "f!", []string{"d derive set: {x: n / k}", "f filter where: k > 0", "w output store: table"}},
		"on a replaced column":    {FilterEarlier, "", []string{"d derive set: {k: n}", "f filter where: k > 0", "w output store: table"}},
		"past a limit":            {FilterEarlier, "", []string{"s sort order: [n], limit: 3", "f filter where: k > 0", "w output store: table"}},

		"a table has no order": {NeedlessSort, "s", []string{"s sort order: [n]", "w output store: table"}},
		"a file has":           {NeedlessSort, "", []string{"s sort order: [n]", "c select drop: [n]", "w output store: file"}},
		"numbering needs it":   {NeedlessSort, "", []string{"s sort order: [n]", "q sequence column: sk", "w output store: table"}},
		"sorted again":         {NeedlessSort, "s", []string{"s sort order: [n]", "z sort order: [k]", "w output store: file"}},

		"on the key":  {JoinIsLookup, "j", []string{"r input store: ref", "j join from: in, with: r, match: {k: id}", "w output store: table"}},
		"off the key": {JoinIsLookup, "", []string{"r input store: ref", "j join from: in, with: r, match: {a: name}", "w output store: table"}},

		"a dead branch":        {UnreachableTask, "z", []string{"w output store: table", "f filter from: in, where: k > 0", "z sort order: [k]"}},
		"it swallows bad rows": {UnreachableTask, "z?", []string{"w output store: table", "z sort from: in.error, order: [line]"}},

		"unused exits": {DroppedRows, "r.low r.default", []string{"r route cases: {high: k > 9, low: k > 0}", "w output from: r.high, store: table"}},
	} {
		var got []string
		for _, a := range For(designOf(t, c.tasks...)) {
			switch {
			case a.Code != c.code:
			case !a.Applies():
				got = append(got, a.ID+"?")
			case a.Loosens:
				got = append(got, a.ID+"!")
			default:
				got = append(got, a.ID)
			}
		}
		if !slices.Equal(got, strings.Fields(c.want)) {
			t.Errorf("%s: %s is given on %q, want %q", name, c.code, got, c.want)
		}
	}
}

func TestMergedConditionsKeepTheirMeaning(t *testing.T) {
	for _, c := range [][3]string{
		{"k > 0 or n > 0", "a = 'x'", "(k > 0 or n > 0) AND a = 'x'"},
		{"n > 0", "1 / k > 0", "coalesce(n > 0, false) AND 1 / k > 0"},
	} {
		s, p := designOf(t, "f filter where: "+c[0], "g filter where: "+c[1], "w output store: table")
		next, _, err := For(s, p)[0].Apply(t.Context(), s, compile.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := edit.Tasks(next, "p").Get("g").Get("where").Text(); got != c[2] || edit.Exists(next, "f") {
			t.Errorf("got %s, want %s alone", got, c[2])
		}
	}
}

func TestABrokenDesignGetsNoAdvice(t *testing.T) {
	s, _ := designOf(t, "f filter where: k > 0", "w output store: keys")
	s = s.Set(model.Text("a = 'x' AND nn > 0"), append(edit.TaskPath("p", "f"), "where")...)
	if got := For(s, compile.Scenario(t.Context(), s, compile.Options{}).Plan); got != nil {
		t.Errorf("got %v", got)
	}
}

func diamonds(t testing.TB, n int) (*model.Scenario, *plan.Plan) {
	var tasks []string
	for i := range n {
		tasks = append(tasks, fmt.Sprintf("f%d filter where: k > 0", i), fmt.Sprintf("u%d union from: [f%[1]d, f%[1]d.rejected]", i))
	}
	return designOf(t, append(tasks, "w output store: keys")...)
}

// Allocations stand in for time, which a test cannot hold to a figure.
func TestWorkGrowsWithTheDesign(t *testing.T) {
	work := func(n int) float64 {
		s, p := diamonds(t, n)
		return testing.AllocsPerRun(1, func() { For(s, p) })
	}
	if small, large := work(50), work(500); large > 12*small {
		t.Errorf("ten times the tasks take %.0f times the work", large/small)
	}
}

func BenchmarkFor(b *testing.B) {
	s, p := diamonds(b, 500)
	for b.Loop() {
		For(s, p)
	}
}
