package eval

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// ints reads rows such as "1 2; - 3", where - is NULL.
func ints(text string) []plan.Row {
	var rows []plan.Row
	for line := range strings.SplitSeq(text, ";") {
		var row plan.Row
		for cell := range strings.FieldsSeq(line) {
			value := expr.Null
			if n, err := strconv.ParseInt(cell, 10, 64); err == nil {
				value = expr.IntValue(n)
			}
			row = append(row, value)
		}
		if row != nil {
			rows = append(rows, row)
		}
	}
	return rows
}

func show(rows []plan.Row) string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		for _, value := range row {
			lines[i] += " " + strings.Replace(value.String(), "NULL", "-", 1)
		}
	}
	return strings.TrimSpace(strings.Join(lines, ";"))
}

func schema(names ...string) (s plan.Schema) {
	for _, name := range names {
		s = append(s, plan.Column{Name: name, Type: expr.IntType})
	}
	return s
}

func values(text string) *plan.Values { return plan.NewValues(schema("k", "v"), ints(text)) }

func TestOperators(t *testing.T) {
	left, right := values("1 10; 2 20; - 30"), values("1 5; 1 6; 3 7; - 8")
	join := func(spec plan.JoinSpec) plan.Op {
		if spec.Keys == nil {
			spec.Keys = []plan.JoinKey{{}}
		}
		return plan.NewJoin(left, right, spec)
	}
	k, v := left.Schema().Ref(0), left.Schema().Ref(1)
	isOne := plan.NewFilter(left, expr.Must("=", k, expr.Const(expr.IntValue(1))))
	totals := []plan.Output{{Name: "n", Expr: expr.Must("count")}, {Name: "total", Expr: expr.Must("sum", v)}}
	texts := plan.NewValues(plan.Schema{{Name: "t", Type: expr.TextType}}, []plan.Row{{expr.TextValue("a,,b")}, {expr.Null}})
	for name, c := range map[string]struct {
		op   plan.Op
		want string
	}{
		"the rest takes NULL": {isOne.Rest(), "2 20; - 30"},
		"inner":               {join(plan.JoinSpec{Type: plan.Inner}), "1 10 1 5; 1 10 1 6"},
		"equal NULLs":         {join(plan.JoinSpec{Type: plan.Semi, Keys: []plan.JoinKey{{NullsEqual: true}}}), "1 10; - 30"},
		"anti":                {join(plan.JoinSpec{Type: plan.Anti}), "2 20; - 30"},
		"full":                {join(plan.JoinSpec{Type: plan.Full}), "1 10 1 5; 1 10 1 6; 2 20 - -; - 30 - -; - - 3 7; - - - 8"},
		"first match": {
			join(plan.JoinSpec{Type: plan.Left, Matches: plan.FirstMatch, Order: []plan.SortKey{{Column: 1, Descending: true}}}),
			"1 10 1 6 true; 2 20 - - false; - 30 - - false",
		},
		"sole match": {
			join(plan.JoinSpec{Type: plan.Left, Matches: plan.SoleMatch}),
			"1 10 1 5 true true; 2 20 - - false false; - 30 - - false false",
		},
		"groups":           {plan.NewGroup(values("1 1; - 2; 1 3; - -"), []int{0}, totals), "1 2 4; - 2 2"},
		"total of no rows": {plan.NewGroup(values(""), nil, totals), "0 -"},
		"window": {
			plan.NewWindow(values("2 5; 1 2; 1 1"), nil, []plan.SortKey{{}}, []plan.WindowCall{
				{Call: expr.Must("rank")}, {Call: expr.Must("sum", v), Frame: expr.UpToRow}, {Call: expr.Must("sum", v), Frame: expr.UpToPeers},
			}),
			"1 1 1 1 3; 1 2 1 3 3; 2 5 3 8 8",
		},
		"unnest": {plan.NewUnnest(texts, 0, ","), "a; ; b; -"},
		"union":  {plan.NewUnion(isOne, isOne), "1 10; 1 10"},
	} {
		circuit := NewCircuit(&plan.Task{Exits: []*plan.Exit{{Op: c.op}}}, nil)
		if err := circuit.Compute(t.Context(), c.op); err != nil {
			t.Errorf("%s: %v", name, err)
		} else if got := show(circuit.Rows(c.op)); got != c.want {
			t.Errorf("%s gives %q, want %q", name, got, c.want)
		}
	}
}

// disk is a world with one file of columns k, v and w, or with none that can be read.
type disk string

func (d disk) Read(_ context.Context, store *plan.Store, columns []int) (records []plan.Record, err error) {
	if d == "" {
		return nil, errors.New("the file is locked")
	}
	for _, row := range ints(string(d)) {
		var record plan.Record
		for _, column := range store.Schema.Pick(columns) {
			record.Values = append(record.Values, row[strings.Index("kvw", column.Name)])
		}
		records = append(records, record)
	}
	return records, nil
}

func (disk) Query(context.Context, *plan.SQL, [][]plan.Row) ([]plan.Row, error) {
	return nil, errors.ErrUnsupported
}

func writing(store *plan.Store, mode plan.WriteMode, in plan.Op) *plan.Process {
	task := &plan.Task{ID: "write"}
	task.Writes = []*plan.Write{{Task: task, Store: store, Mode: mode, In: in, Columns: []int{0, 1}}}
	if task.Writes[0].IsKeyed() {
		task.Writes[0].Key = []int{0}
	}
	return &plan.Process{Tasks: []*plan.Task{task}, Writes: task.Writes}
}

func fileStore(id string, columns ...string) *plan.Store {
	return &plan.Store{ID: id, Target: true, Schema: schema(columns...), File: &plan.File{Path: "/t.csv"}}
}

func TestWrites(t *testing.T) {
	for mode, want := range map[plan.WriteMode][2]string{
		plan.Append:  {"1 1 7; - 2 8; - 20 -; 3 30 -", "7 1; 8 2; - 20; - 30"},
		plan.Replace: {"- 20 -; 3 30 -", "- 20; - 30"},
		plan.Upsert:  {"1 1 7; - 20 8; 3 30 -", "7 1; 8 20; - 30"},
		plan.Update:  {"1 1 7; - 20 8", "7 1; 8 20"},
		plan.Delete:  {"1 1 7", "7 1"},
	} {
		target, alias := fileStore("target", "k", "v", "w"), fileStore("alias", "w", "v")
		p := &plan.Plan{Stores: []*plan.Store{target, alias}, Processes: []*plan.Process{writing(target, mode, values("- 20; 3 30"))}}
		result, err := Run(t.Context(), p, disk("1 1 7; - 2 8"))
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]string{show(result.Targets["target"].Rows), show(result.Targets["alias"].Rows)}; got != want {
			t.Errorf("%s leaves %q, want %q", mode, got, want)
		}
	}
}

func TestAnAbortKeepsOnlyEarlierProcesses(t *testing.T) {
	target, rows := fileStore("target", "k", "v"), values("2 2")
	second := writing(target, plan.Append, rows)
	second.Tasks[0].Checks = []*plan.Assert{plan.NewAssert(rows, expr.Const(expr.TextValue("no good")))}
	p := &plan.Plan{Stores: []*plan.Store{target}, Processes: []*plan.Process{writing(target, plan.Replace, values("1 1")), second}}
	result, err := Run(t.Context(), p, disk("")) // a replaced target is never read
	if err != nil {
		t.Fatal(err)
	}
	want := plan.Abort{Task: "write", Cause: "no good", Row: "row: k = 2, v = 2"}
	if result.Abort == nil || *result.Abort != want || result.Committed != 1 || !slices.Equal(result.Targets["target"].Rows[0], ints("1 1")[0]) {
		t.Errorf("got %+v", result)
	}
}
