package flows

import (
	"slices"
	"strings"

	"millrace/internal/eval"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// footprint is the rows of the written stores that a run looks at or changes. It may say too much, never too little.
// Two runs whose footprints do not clash give the same in either order.
type footprint map[string]*touch

// touch is the rows of some data that have these values in these columns; with no columns, all rows.
type touch struct {
	data   string // the id of the first store that has it
	how    access
	values map[column]string
}

// column is a name and a type, since values of two types cannot be told apart by their keys.
type column struct {
	name string
	of   expr.Type
}

type access byte

const (
	reads access = iota
	appends
	changes
)

func (f footprint) add(data string, how access, schema plan.Schema, row plan.Row) {
	t, id := &touch{data, how, map[column]string{}}, append([]byte(data), 0, byte(how))
	for i, c := range schema {
		key := row[i].AppendKey(nil)
		t.values[column{strings.ToLower(c.Name), c.Type}], id = string(key), append(append(append(id, c.Name...), 0), key...)
	}
	f[string(id)] = t
}

// addWrite knows a changed row by its key only: an update does not assign that, so the row has it before and after.
func (f footprint) addWrite(data string, write *plan.Write, rows []plan.Row) {
	if write.Mode == plan.Replace {
		f.add(data, changes, nil, nil)
		return
	}
	schema := write.Store.Schema.Pick(write.Columns)
	for _, row := range rows {
		if write.IsKeyed() {
			f.add(data, changes, schema.Pick(write.Key), plan.Pick(row, write.Key))
		} else {
			f.add(data, appends, schema, row)
		}
	}
}

// addRead narrows a scan to the keys that it is asked for, if it is only ever the right side of joins.
func (f footprint) addRead(data string, task *plan.Task, scan *plan.Scan, circuit *eval.Circuit, computed bool) {
	var joins []*plan.Join
	if computed && scan.Position == "" && !scan.Lenient && scan.Mark == nil {
		joins = lookups(task, scan)
	}
	if joins == nil {
		f.add(data, reads, nil, nil)
	}
	for _, join := range joins {
		var left, scanned []int
		for _, key := range join.Keys {
			if at := origin(join.Right, key.Right); at >= 0 {
				left, scanned = append(left, key.Left), append(scanned, at)
			}
		}
		for _, row := range circuit.Rows(join.Left) {
			f.add(data, reads, scan.Schema().Pick(scanned), plan.Pick(row, left))
		}
	}
}

// lookups returns the joins that have an operator's rows on their right, through filters and projections.
// It returns nil if the rows are seen in any other way.
func lookups(task *plan.Task, op plan.Op) (joins []*plan.Join) {
	if slices.ContainsFunc(task.Exits, func(e *plan.Exit) bool { return e.Op == op }) || slices.ContainsFunc(task.Writes, func(w *plan.Write) bool { return w.In == op }) {
		return nil
	}
	for _, reader := range task.Ops() {
		if !slices.Contains(reader.Inputs(), op) {
			continue
		}
		var found []*plan.Join
		switch reader := reader.(type) {
		case *plan.Filter, *plan.Project:
			found = lookups(task, reader)
		case *plan.Join:
			if reader.Left != op && reader.Type != plan.Full {
				found = []*plan.Join{reader}
			}
		}
		if found == nil {
			return nil
		}
		joins = append(joins, found...)
	}
	return joins
}

// origin returns the column of the scan below of which a column is a copy, or -1.
func origin(op plan.Op, at int) int {
	switch op := op.(type) {
	case *plan.Filter:
		return origin(op.In, at)
	case *plan.Project:
		if copied, ok := op.Exprs[at].(*expr.Column); ok {
			return origin(op.In, copied.Index)
		}
	case *plan.Scan:
		return at
	}
	return -1
}

// clash reports whether the order of two runs may matter.
func (f footprint) clash(other footprint) bool {
	for _, a := range f {
		for _, b := range other {
			if a.data == b.data && (a.how != b.how || a.how == changes) && a.overlaps(b) {
				return true
			}
		}
	}
	return false
}

func (t *touch) overlaps(other *touch) bool {
	for c, value := range t.values {
		if theirs, ok := other.values[c]; ok && theirs != value {
			return false
		}
	}
	return true
}
