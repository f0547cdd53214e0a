package agreement

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/expr"
	"millrace/internal/lineage"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/portable"
	"millrace/model"
)

// questioned is a random scenario with the rows that it leaves.
type questioned struct {
	*author
	scenario *model.Scenario
	graph    *lineage.Graph
	result   *eval.Result
}

// eachCommitting tries the random scenarios that do not abort. The count that try returns shows that it did some work.
func eachCommitting(t *testing.T, least int64, try func(*testing.T, questioned) int) {
	var total atomic.Int64
	t.Cleanup(func() {
		if t.Logf("%d comparisons", total.Load()); *seeds >= 400 && total.Load() < least {
			t.Errorf("too thin a test: %d comparisons", total.Load())
		}
	})
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			a := &author{Rand: rand.New(rand.NewPCG(seed, 0)), path: filepath.Join(t.TempDir(), "s.etl.yaml"), files: map[string]string{}}
			a.compose()
			for name, content := range a.files {
				if err := os.WriteFile(filepath.Join(a.plan.Dir, name), []byte(content), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			q := questioned{author: a, scenario: model.Parse(a.path, []byte(a.text()))}
			a.plan = a.compile().Plan
			q.graph = lineage.Of(q.scenario, a.plan, compile.Options{Sources: run.World{}})
			if q.result = q.evaluate(t, run.World{}); q.result.Abort == nil {
				total.Add(int64(try(t, q)))
			}
			if t.Failed() {
				t.Logf("scenario:\n%s\nfiles: %q", a.text(), a.files)
			}
		})
	}
}

func (q questioned) evaluate(t *testing.T, world eval.World) *eval.Result {
	result, err := eval.Run(t.Context(), q.plan, world)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// disturbed is a world in which one column of one file holds other values.
type disturbed struct {
	run.World
	store  *plan.Store
	column int
	values []expr.Value
}

func (d disturbed) Read(ctx context.Context, store *plan.Store, columns []int) ([]plan.Record, error) {
	records, err := d.World.Read(ctx, store, columns)
	if at := slices.Index(columns, d.column); store == d.store && at >= 0 {
		for i := range records {
			if records[i].Error == "" {
				records[i].Values[at] = d.values[i%len(d.values)]
			}
		}
	}
	return records, err
}

// disturb runs the scenario with random values in one column of a source.
func (q questioned) disturb(t *testing.T, store *plan.Store, column int) *eval.Result {
	columnType, values := store.Schema[column].Type, make([]expr.Value, 16)
	for i := range values {
		if !q.chance(12) {
			values[i], _ = expr.ParseValue(pick(q.author, valuesOf[columnType.String()]...), columnType)
		}
	}
	rows := store.Rows
	defer func() { store.Rows = rows }()
	store.Rows = nil
	for i, row := range rows {
		store.Rows = append(store.Rows, slices.Clone(row))
		store.Rows[i][column] = values[i%len(values)]
	}
	return q.evaluate(t, disturbed{store: store, column: column, values: values})
}

func columnOf(table plan.Table, at int) []string {
	rows := make([]plan.Row, len(table.Rows))
	for i, row := range table.Rows {
		rows[i] = row[at : at+1]
	}
	return bagOf(plan.Table{Rows: rows})
}

// Changing a source column never changes a target column whose lineage does not name it, or that its impact leaves out.
func TestLineageIsSound(t *testing.T) {
	eachCommitting(t, 1000, func(t *testing.T, q questioned) (changed int) {
		for _, source := range q.plan.Stores {
			for i, column := range source.Schema {
				if !source.Inline && q.files[source.ID+".csv"] == "" {
					continue
				}
				for range 2 {
					if other := q.disturb(t, source, i); other.Abort == nil {
						changed += q.checkNamed(t, source.ID+"."+column.Name, other)
					}
				}
			}
		}
		return changed
	})
}

func (q questioned) checkNamed(t *testing.T, source string, other *eval.Result) (changed int) {
	impact, err := q.graph.Impact(t.Context(), lineage.Change{Kind: lineage.Drop, Of: source})
	if err != nil {
		t.Fatal(err)
	}
	for id, table := range q.result.Targets {
		for at, column := range table.Schema {
			target := id + "." + column.Name
			if target == source || slices.Equal(columnOf(table, at), columnOf(other.Targets[id], at)) {
				continue
			}
			changed++
			trace, err := q.graph.Trace(target)
			if err != nil {
				t.Fatal(err)
			}
			if !slices.ContainsFunc(slices.Concat(trace.Sources, trace.Minor), func(s lineage.Source) bool { return s.ID() == source && s.How != lineage.Checks }) {
				t.Errorf("%s changes %s, whose lineage is %v", source, target, trace.Sources)
			}
			if !slices.ContainsFunc(slices.Concat(impact.Affected, impact.Minor), func(e lineage.Effect) bool { return e.ID() == target && e.How != lineage.Checks }) {
				t.Errorf("%s changes %s, which its impact leaves out", source, target)
			}
		}
	}
	return changed
}

// Whatever the compiler faults once a source column is really dropped was said to need editing.
func TestImpactForetellsEveryFault(t *testing.T) {
	eachCommitting(t, 500, func(t *testing.T, q questioned) (faults int) {
		for _, store := range q.plan.Stores {
			for _, column := range store.Schema {
				if store.Target {
					continue
				}
				impact, err := q.graph.Impact(t.Context(), lineage.Change{Kind: lineage.Drop, Of: store.ID + "." + column.Name})
				if err != nil {
					t.Fatal(err)
				}
				without := q.scenario.Set(model.Value{}, "stores", store.ID, "columns", column.Name)
				if store.Inline {
					without = without.Set(model.List(), "stores", store.ID, "rows")
				}
				for _, d := range compile.Scenario(t.Context(), without, compile.Options{Sources: run.World{}}).Diagnostics {
					if d.Severity != model.Error || d.Code == expr.CodeType { // which only follows from an earlier fault
						continue
					}
					if faults++; !slices.ContainsFunc(impact.Affected, func(e lineage.Effect) bool { return e.Direct && e.Owner == d.Task }) {
						t.Errorf("without %s.%s, %s has a fault that was not foretold: %s", store.ID, column.Name, d.Task, d.Message)
					}
				}
			}
		}
		return faults
	})
}

func TestDefinitionGivesTheRows(t *testing.T) {
	eachCommitting(t, 300, func(t *testing.T, q questioned) int {
		for _, content := range q.files {
			if strings.Contains(content, "\n2.5,") { // a record that cannot be read is in no table
				return 0
			}
		}
		compareDefinitions(t, q.plan, q.result, q.chance(50) || q.writesFilledFile())
		return len(q.result.Targets)
	})
}

func TestDefinitionOfAwkwardSQL(t *testing.T) {
	result := compile.Scenario(t.Context(), model.Parse(filepath.Join(t.TempDir(), "s.etl.yaml"), []byte(`millrace: 1
stores:
  order: {columns: {select: int, "a \"b\"": text, by: "decimal(18,2)"}, rows: [[3, "x\n  y", 9999999999999999.99], [7, z, 1.5], [7, z, 1.5]]}
  out: {file: out.jsonl}
processes:
  p:
    tasks:
      r: {kind: input, store: order}
      f: {kind: derive, from: r, set: {same: "\"a \"\"b\"\"\" = 'x\n  y'", big: '"by" * "by" - -1', half: '"select" / 2'}}
      s: {kind: script, from: {f: f, r: r}, sql: "SELECT f.*, bit_count(r.\"select\") AS bits FROM f, r -- every pair"}
      w: {kind: output, from: s, store: out}
`)), compile.Options{Sources: run.World{}})
	want, err := eval.Run(t.Context(), result.Plan, run.World{})
	if err != nil || result.Errors() > 0 || len(want.Targets["out"].Rows) != 9 {
		t.Fatal(err, result.Diagnostics, want)
	}
	compareDefinitions(t, result.Plan, want, false)
}

// compareDefinitions runs the definition of each target on DuckDB, over the sources as they were.
func compareDefinitions(t *testing.T, p *plan.Plan, result *eval.Result, withHeld bool) {
	for id, want := range result.Targets {
		store := p.Store(id)
		definition, err := portable.Define(p, store, withHeld)
		if err != nil {
			t.Fatal(err)
		}
		var tables []string
		var inputs []plan.Op
		var rows [][]plan.Row
		for _, source := range definition.Sources {
			before, err := eval.NewStores(run.World{}).Table(t.Context(), source)
			if err != nil {
				t.Fatal(err)
			}
			tables, inputs, rows = append(tables, source.ID), append(inputs, plan.NewValues(source.Schema, nil)), append(rows, before.Rows)
		}
		got, err := run.World{}.Query(t.Context(), plan.NewSQL(definition.SQL, tables, inputs, store.Schema), rows)
		if err != nil || !slices.Equal(bagOf(plan.Table{Rows: got}), bagOf(want)) {
			t.Errorf("%s: the definition gives %v (%v), the evaluator %v\n%s", id, bagOf(plan.Table{Rows: got}), err, bagOf(want), definition.SQL)
		}
	}
}

// writesFilledFile reports whether some target holds rows before the run.
func (q questioned) writesFilledFile() bool {
	return slices.ContainsFunc(q.plan.Stores, func(s *plan.Store) bool { return s.Target && q.files[s.ID+".csv"] != "" })
}
