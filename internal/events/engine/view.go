package engine

import (
	"millrace/internal/eval"
	"millrace/internal/expr"
	"millrace/internal/plan"
)

// view is a table as one scan reads it.
type view struct {
	table  *table
	scan   *plan.Scan
	places []int
}

// indexedView is the view of a scan that adds no columns of its own.
type indexedView struct{ view }

func (t *table) view(scan *plan.Scan) eval.Table {
	v := view{t, scan, t.places(scan.Columns)}
	if scan.Lenient || scan.Position != "" {
		return &v
	}
	return &indexedView{v}
}

func (v *view) Version() uint64 { return v.table.version }

func (v *view) Check(task *plan.Task) error {
	if v.scan.Lenient {
		return nil
	}
	return v.table.check(task)
}

func (v *view) All() []plan.Row {
	rows := make([]plan.Row, 0, len(v.table.slots)-v.table.removed)
	for _, s := range v.table.slots {
		if s.row == nil {
			continue
		}
		record := s.bad
		if record == nil {
			record = &plan.Record{Values: plan.Pick(s.row, v.places)}
		}
		row, _ := eval.Scanned(nil, v.scan, record, len(rows)) // Check has ruled out an abort
		rows = append(rows, row)
	}
	return rows
}

func (v *indexedView) Finder(columns []int) func([]plan.Row, []byte) []plan.Row {
	x := v.table.indexOn(plan.Pick(v.places, columns))
	return func(rows []plan.Row, key []byte) []plan.Row {
		for _, s := range x.slots[string(key)] {
			rows = append(rows, plan.Pick(s.row, v.places))
		}
		return rows
	}
}

func (v *indexedView) Largest(column int) []plan.Row {
	place := v.places[column]
	largest, known := v.table.largest[place]
	if !known {
		for _, s := range v.table.slots {
			if s.row != nil && !s.row[place].IsNull() && (largest.IsNull() || expr.Compare(s.row[place], largest) > 0) {
				largest = s.row[place]
			}
		}
		v.table.largest[place] = largest
	}
	row := make(plan.Row, len(v.places))
	row[column] = largest
	return []plan.Row{row}
}
