package expr_test

import (
	"database/sql"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/duckdb/duckdb-go/v2"

	"millrace/internal/expr"
)

// engine is DuckDB with a table of edge values for each sort of column.
type engine struct {
	*sql.DB
	covered map[string]bool
}

func newEngine(t *testing.T) *engine {
	db, err := sql.Open("duckdb", "?autoinstall_known_extensions=false&autoload_known_extensions=false&ieee_floating_point_ops=false")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = db.Close() })
	for sort := range edges {
		column, _ := new(edgeTable).scope().Column("", sort+"1")
		var rows []string
		for i, v := range valuesOf(column.(*expr.Column)) {
			rows = append(rows, fmt.Sprintf("(%d, %s)", i, expr.SQLLiteral(v, column.Type())))
		}
		if _, err := db.Exec("CREATE TABLE edge_" + sort + "(place, v) AS VALUES " + strings.Join(rows, ", ")); err != nil {
			t.Fatal(err)
		}
	}
	return &engine{db, map[string]bool{}}
}

func (e *engine) cover(x expr.Expr) {
	if call, ok := x.(*expr.Call); ok {
		e.covered[call.Func.Name] = true
	}
	for _, operand := range expr.Operands(x) {
		e.cover(operand)
	}
}

// combinations gives every combination of the columns' values, as rows and as SQL with a column `place` in the same order.
func combinations(columns []*expr.Column) (rows [][]expr.Value, query string) {
	rows = [][]expr.Value{nil}
	place, selected, tables := "0", []string{}, []string{"(SELECT 1)"}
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
	return rows, "SELECT " + strings.Join(append(selected, place+" AS place"), ", ") + " FROM " + strings.Join(tables, ", ")
}

func newWriter() *expr.SQLWriter {
	return &expr.SQLWriter{Column: func(i int) string { return fmt.Sprint("c", i) }, Prefix: "shared"}
}

// ask runs a select list of a value, a text and the value's type.
func (e *engine) ask(t *testing.T, w *expr.SQLWriter, of expr.Type, value, failure, from, tail string) (values []expr.Value, failures []sql.NullString, err error) {
	for _, layer := range w.Layers {
		from = "SELECT *, " + strings.Join(layer, ", ") + " FROM (" + from + ")"
	}
	rows, err := e.Query("SELECT " + value + ", " + failure + ", typeof(" + value + ") FROM (" + from + ") " + tail)
	if err != nil {
		return nil, nil, err
	}
	defer func() { _ = rows.Close() }()
	for rows.Next() {
		var scanned any
		var cause sql.NullString
		var typeName string
		if err := rows.Scan(&scanned, &cause, &typeName); err != nil {
			return nil, nil, err
		}
		if typeName != expr.SQLType(of) {
			t.Fatalf("DuckDB gives %s for %s", typeName, of)
		}
		values, failures = append(values, valueOf(scanned, of)), append(failures, cause)
	}
	return values, failures, rows.Err()
}

func valueOf(scanned any, of expr.Type) expr.Value {
	switch v := scanned.(type) {
	case int64:
		return expr.IntValue(v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return expr.TextValue("not finite")
		}
		return expr.FloatValue(v)
	case string:
		return expr.TextValue(v)
	case bool:
		return expr.BoolValue(v)
	case duckdb.Decimal:
		if v.Value.CmpAbs(new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(of.Precision)), nil)) >= 0 {
			return expr.TextValue("too many digits")
		}
		return expr.BigDecimalValue(v.Value, of)
	case time.Time:
		if value := expr.TimeValue(v, of.Kind); !value.IsNull() {
			return value
		}
		return expr.TextValue("outside the calendar")
	}
	return expr.Null
}

// agree allows floats the last digits, in which mathematical libraries differ.
func agree(a, b expr.Value) bool {
	return a == b || a.Kind() == expr.Float && b.Kind() == expr.Float && math.Abs(a.Float()-b.Float()) <= 1e-13*math.Abs(a.Float())
}

func (e *engine) compareScalar(t *testing.T, x expr.Expr, table *edgeTable) {
	e.cover(x)
	failure := expr.FailureOf(x)
	if failure == nil {
		failure = expr.NullOf(expr.TextType)
	}
	rows, from := combinations(table.columns)
	w := newWriter()
	values, failures, err := e.ask(t, w, x.Type(), w.Write(x), w.Write(failure), from, "ORDER BY place")
	if err != nil || len(values) != len(rows) {
		t.Fatalf("DuckDB gave %d rows for %d: %v", len(values), len(rows), err)
	}
	for i, row := range rows {
		value, cause := x.Eval(row), failure.Eval(row)
		if !agree(value, values[i]) || cause.Text() != failures[i].String {
			t.Fatalf("for %q: in memory %q (failure: %v), on DuckDB %q (failure: %v)", row, value, cause, values[i], failures[i].String)
		}
	}
}

func TestEveryFunctionAgreesWithDuckDB(t *testing.T) {
	e := newEngine(t)
	for _, text := range scalarCalls {
		t.Run(text, func(t *testing.T) {
			table := &edgeTable{}
			x, err := expr.Parse(text, table.scope())
			if err != nil {
				t.Fatal(err)
			}
			e.compareScalar(t, x, table)
			if cast, ok := x.(*expr.Call); ok && cast.Func.Name == "CAST" {
				converted, _ := expr.Convert(cast.Args[0], cast.Of)
				e.compareScalar(t, converted, table)
			}
		})
	}
	for _, text := range callsOverRows {
		t.Run(text, func(t *testing.T) { e.compareOverRows(t, text) })
	}
	for _, f := range expr.Functions() {
		if !e.covered[f.Name] {
			t.Errorf("%s was not tried", f.Name)
		}
	}
}

var callsOverRows = expand(
	"count(*)", "count({,DISTINCT} t1)", "{sum,avg}({,DISTINCT} {i1,n1,d1,c1,m1,w1})", "round(avg(d1), 1)", "{min,max}({i1,d1,f1,t1,b1,day1,at1})", "{bool_and,bool_or}(b1)",
	"{median,variance,stddev}({n1,c1})", "median({,DISTINCT} {i1,d1,m1})", "{sum,avg,median}(CAST(n1 AS float))", "string_agg({,DISTINCT} t1, {'','; '})",
	"{row_number,rank,dense_rank}()", "ntile({1,4,100})", "{lag,lead}(t1{,; 2,; 0,; 3; 'none'})", "{first_value,last_value}(d1)",
)

// compareOverRows tries each frame over the values, each of them twice, ordered by a key on which pairs of them tie.
func (e *engine) compareOverRows(t *testing.T, text string) {
	table := &edgeTable{}
	x, err := expr.Parse(text, table.scope())
	if err != nil {
		t.Fatal(err)
	}
	call := expr.Written(x).(*expr.Call)
	if call.Func.Name == "round" {
		call = call.Args[0].(*expr.Call)
	}
	e.cover(call)
	if _, err := table.scope().Column("", "b9"); err != nil { // three rows for each value
		t.Fatal(err)
	}
	rows, from := combinations(table.columns)
	for i := range rows {
		rows[i] = append(rows[i], expr.IntValue(int64(i/2)))
	}
	from = "SELECT *, (row_number() OVER (ORDER BY place) - 1) // 2 AS peer FROM (" + from + ")"
	partition := expr.Partition{Rows: rows, ArePeers: func(a, b []expr.Value) bool { return a[len(a)-1] == b[len(b)-1] }}
	for _, frame := range []expr.Frame{expr.WholeGroup, expr.UpToRow, expr.UpToPeers} {
		order := map[expr.Ordering]string{expr.ByPeers: "ORDER BY peer ", expr.ByRows: "ORDER BY place "}[call.Ordering(frame)]
		want, wantErr := call.Over(partition, frame)
		w := newWriter()
		got, _, err := e.ask(t, w, call.Of, w.WriteOver(call, " OVER ("+order+call.FrameSQL(frame)+")"), "NULL", from, "ORDER BY place")
		if (err != nil) != (wantErr != nil) || !slices.EqualFunc(want, got, agree) {
			t.Fatalf("frame %d: in memory %v (%v), on DuckDB %v (%v)", frame, want, wantErr, got, err)
		}
	}
	if call.Func.IsAggregate() {
		for _, count := range []int{0, 3, 9} {
			aggregator := expr.NewAggregator(call)
			for _, row := range rows[:min(count, len(rows))] {
				aggregator.AddRow(row)
			}
			want, _ := aggregator.Result()
			w := newWriter()
			got, _, err := e.ask(t, w, call.Of, w.WriteOver(call, ""), "NULL", fmt.Sprint(from, " ORDER BY place LIMIT ", count), "")
			if err != nil || !agree(want, got[0]) {
				t.Fatalf("over %d rows: in memory %v, on DuckDB %v (%v)", count, want, got, err)
			}
		}
	}
}
