// Package exprtest tries every function on awkward values, as SQL of any dialect, and holds an engine's
// answers against the evaluator's. It runs nothing itself, so an engine may ask its queries in batches.
package exprtest

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"millrace/internal/expr"
)

// Tables gives the query of each table that the trials read, by its name.
func Tables(d expr.Dialect) map[string]string {
	tables := map[string]string{}
	for sort := range edges {
		column, _ := new(edgeTable).scope().Column("", sort+"1")
		var rows []string
		for i, v := range valuesOf(column.(*expr.Column)) {
			rows = append(rows, fmt.Sprintf("(%d, %s)", i, d.Literal(v, column.Type())))
		}
		tables["edge_"+sort] = "SELECT * FROM (VALUES " + strings.Join(rows, ", ") + ") AS edge(place, v)"
	}
	return tables
}

// Trial is one query, and what the evaluator answers.
type Trial struct {
	Name string
	// Refusal is why the dialect refuses the call. Then there is no SQL.
	Refusal string
	// SQL selects place (a whole number), v (of type Of) and failure (text), in any order of rows.
	SQL string
	Of  expr.Type
	// Raises says that the query must fail, as a sum that is too large does.
	Raises bool

	inputs [][]expr.Value
	want   []Row
}

// Row is one row of an answer. Failure is "" for NULL.
type Row struct {
	Place   int64
	Value   expr.Value
	Failure string
}

// Check compares an engine's answer, or the error that it gave, with the evaluator's.
func (t Trial) Check(got []Row, err error) error {
	switch {
	case t.Raises && err != nil:
		return nil
	case t.Raises:
		return fmt.Errorf("%s: the engine did not fail", t.Name)
	case err != nil:
		return fmt.Errorf("%s: %w", t.Name, err)
	case len(got) != len(t.want):
		return fmt.Errorf("%s: the engine gave %d rows for %d", t.Name, len(got), len(t.want))
	}
	slices.SortFunc(got, func(a, b Row) int { return cmp.Compare(a.Place, b.Place) })
	for i, want := range t.want {
		if !agree(want.Value, got[i].Value) || want.Failure != got[i].Failure {
			return fmt.Errorf("%s for %q: in memory %.80q (failure: %s), on the engine %.80q (failure: %s)",
				t.Name, t.inputs[i], want.Value, want.Failure, got[i].Value, got[i].Failure)
		}
	}
	return nil
}

// agree allows floats the last digits, in which mathematical libraries differ.
func agree(a, b expr.Value) bool {
	return a == b || a.Kind() == expr.Float && b.Kind() == expr.Float && math.Abs(a.Float()-b.Float()) <= 1e-13*math.Abs(a.Float())
}

// combinations gives every combination of the columns' values, as rows and as SQL with a column `place` in the same order.
func combinations(columns []*expr.Column) (rows [][]expr.Value, query string) {
	rows = [][]expr.Value{nil}
	place, selected, tables := "0", []string{}, []string{"(SELECT 1 AS one) AS one"}
	for i, column := range columns {
		var longer [][]expr.Value
		for _, row := range rows {
			for _, v := range valuesOf(column) {
				longer = append(longer, append(slices.Clone(row), v))
			}
		}
		rows, place = longer, fmt.Sprintf("(%s) * 100 + e%d.place", place, i)
		selected = append(selected, fmt.Sprintf("e%d.v AS c%[1]d", i))
		tables = append(tables, fmt.Sprintf("edge_%s e%d", column.Name[:len(column.Name)-1], i))
	}
	return rows, "SELECT " + strings.Join(append(selected, place+" AS place"), ", ") + " FROM " + strings.Join(tables, " CROSS JOIN ")
}

func newWriter(d expr.Dialect) *expr.SQLWriter {
	return &expr.SQLWriter{Dialect: d, Column: func(i int) string { return fmt.Sprint("c", i) }, Prefix: "shared"}
}

func query(w *expr.SQLWriter, place, value, failure, from string) string {
	for _, layer := range w.Layers {
		from = "SELECT *, " + strings.Join(layer, ", ") + " FROM (" + from + ") AS layer"
	}
	return "SELECT " + place + " AS place, " + value + " AS v, " + failure + " AS failure FROM (" + from + ") AS layer"
}
