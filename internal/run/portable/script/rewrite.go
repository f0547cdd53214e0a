package script

import (
	"slices"
	"strconv"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/portable"
)

// writeFiles works out the next content of each file, and returns what saves them.
func (e *exporter) writeFiles(writes []*plan.Write, rows map[*plan.Write]portable.Source) (saves []func()) {
	for i, first := range writes {
		store := first.Store
		isSame := func(w *plan.Write) bool { return w.Store.SameData(store) }
		if store.File == nil || slices.ContainsFunc(writes[:i], isSame) {
			continue
		}
		e.note("A file is rewritten whole, with the store's columns only.")
		e.needFolder(store.File.Path)
		leaves := map[plan.Op]portable.Source{}
		var content plan.Op
		isOrdered := false
		if first.Mode != plan.Replace {
			content, isOrdered = e.held(store, leaves), e.dialect != expr.Spark
		}
		for n, w := range writes {
			if isSame(w) {
				in := plan.NewValues(w.In.Schema(), nil)
				leaves[in], isOrdered = rows[w], isOrdered || len(w.Order) > 0
				content = applied(content, store.Schema, w, in, int64(n+1))
			}
		}
		outputs, order := content.Schema().Outputs(), []string(nil)
		for i := range store.Schema {
			outputs[i].Expr = spelt(outputs[i].Expr, store, i)
		}
		if width := len(store.Schema); isOrdered {
			order = []string{"t.c" + strconv.Itoa(width), "t.c" + strconv.Itoa(width+1)}
		} else {
			outputs = outputs[:width]
		}
		e.remark("What " + store.Name() + " will hold.")
		table := e.keep("next", portable.Select(e.dialect, plan.NewProject(content, outputs), leaves, nil))
		e.contents[store.File.Path] = table
		saves = append(saves, func() { e.save(store, table, order) })
	}
	return saves
}

func number(n int64) expr.Expr { return expr.Const(expr.IntValue(n)) }

// placed ends a file's row with the write that added it and its place in that write, which keep the file's order.
func placed(in plan.Op, outputs []plan.Output, write int64, place expr.Expr) plan.Op {
	return plan.NewProject(in, append(slices.Clip(outputs), plan.Output{Name: "added_by", Expr: number(write), Hidden: true}, plan.Output{Name: "place", Expr: place, Hidden: true}))
}

// held reads a file as it is.
func (e *exporter) held(store *plan.Store, leaves map[plan.Op]portable.Source) plan.Op {
	position := "place"
	if e.dialect == expr.Spark { // a folder has no order to keep
		position = ""
	}
	scan := plan.NewScan(store, store.Schema.Visible(), position, false)
	leaves[scan] = e.source(scan)
	outputs, place := scan.Schema().Outputs(), number(0)
	if position != "" {
		place = outputs[len(store.Schema)].Expr
	}
	return placed(scan, outputs[:len(store.Schema)], 0, place)
}

// applied returns a file's rows after a write.
func applied(old plan.Op, schema plan.Schema, w *plan.Write, in plan.Op, serial int64) plan.Op {
	written := w.Store.Schema.Pick(w.Columns)
	value := func(from plan.Schema, offset int, c plan.Column) expr.Expr {
		if at := written.Index(c.Name); at >= 0 {
			if fitted, err := expr.Fit(from.Ref(offset+at), c.Type); err == nil {
				return fitted
			}
		}
		return expr.NullOf(c.Type)
	}
	added := func(in plan.Op) plan.Op {
		place, outputs := number(0), schema.Outputs()
		if len(w.Order) > 0 {
			in = plan.NewWindow(in, nil, w.Order, []plan.WindowCall{{Name: "place", Call: expr.Must("row_number"), Hidden: true}})
			place = in.Schema().Ref(len(in.Schema()) - 1)
		}
		for i, c := range schema {
			outputs[i].Expr = value(in.Schema(), 0, c)
		}
		return placed(in, outputs, serial, place)
	}
	var keys, mirrored []plan.JoinKey
	for _, key := range w.Key {
		at := schema.Index(written[key].Name)
		keys, mirrored = append(keys, plan.JoinKey{Left: at, Right: key, NullsEqual: true}), append(mirrored, plan.JoinKey{Left: key, Right: at, NullsEqual: true})
	}
	switch w.Mode {
	case plan.Replace:
		return added(in)
	case plan.Append:
		return plan.NewUnion(old, added(in))
	case plan.Delete:
		return plan.NewJoin(old, in, plan.JoinSpec{Type: plan.Anti, Keys: keys})
	case plan.Update, plan.Upsert:
	}
	both, outputs := plan.NewJoin(old, in, plan.JoinSpec{Type: plan.Left, Keys: keys}), old.Schema().Outputs()
	for _, i := range w.Sets() {
		if at := schema.Index(written[i].Name); at >= 0 {
			outputs[at].Expr = expr.Must("CASE", both.Schema().Ref(both.Found()), value(both.Schema(), len(outputs), schema[at]), outputs[at].Expr)
		}
	}
	if w.Mode == plan.Update {
		return plan.NewProject(both, outputs)
	}
	return plan.NewUnion(plan.NewProject(both, outputs), added(plan.NewJoin(in, old, plan.JoinSpec{Type: plan.Anti, Keys: mirrored})))
}
