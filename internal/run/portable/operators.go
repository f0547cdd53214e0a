package portable

import (
	"slices"
	"strings"
	"sync"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

func (d *writer) operator(op plan.Op) *block {
	switch op := op.(type) {
	case *plan.Inlet:
		return d.blockOf(op.From.Op)
	case *plan.Values:
		return d.constants(op)
	case *plan.Assert: // it is checked apart
		return d.blockOf(op.In)
	case *plan.Filter:
		return d.filter(op)
	case *plan.Project:
		return d.project(op)
	case *plan.Union:
		var parts []*block
		for _, in := range op.Inputs() {
			parts = append(parts, d.blockOf(in))
		}
		return d.stack(d.task.ID, parts...)
	case *plan.Unnest:
		in := d.plain(d.blockOf(op.In), op.Column)
		out := in.with(op.Schema(), slices.Clone(in.values))
		out.values[op.Column] = value{phrase: func() string { return pieces(d.dialect, in.values[op.Column].phrase(), op.Separator) }}
		step := d.stack(d.task.ID+"_pieces", out)
		step.table.wanted[op.Column]++ // it makes the rows
		return step
	case *plan.Join:
		return d.join(op)
	case *plan.Group:
		return d.group(op)
	case *plan.Window:
		return d.window(op)
	}
	return d.script(op.(*plan.SQL))
}

func (d *writer) constants(op *plan.Values) *block {
	if !d.plainly && len(op.Rows) > 1 {
		return d.listed(op)
	}
	parts := make([]*block, len(op.Rows))
	for i, row := range op.Rows {
		parts[i] = &block{schema: op.Schema()}
		for j, v := range row {
			parts[i].values = append(parts[i].values, value{phrase: d.spell(&expr.Constant{Value: v, Of: op.Schema()[j].Type}, nil)})
		}
	}
	if len(parts) == 0 {
		return d.nothing(op.Schema())
	}
	return d.stack(d.task.ID+"_values", parts...)
}

// listed writes constants as one VALUES, since a long chain of unions is more than a planner can take.
func (d *writer) listed(op *plan.Values) *block {
	names, rows := d.columnNames(op.Schema()), make([]string, len(op.Rows))
	for i, row := range op.Rows {
		cells := make([]string, len(row))
		for j, v := range row {
			cells[j] = d.dialect.Literal(v, op.Schema()[j].Type)
		}
		rows[i] = lineBreak + "  (" + list(cells) + ")"
	}
	return sourceBlock(op.Schema(), Source{From: "(VALUES" + strings.Join(rows, ",") + lineBreak + ") AS constants(" + list(names) + ")", Columns: names})
}

func (d *writer) filter(op *plan.Filter) *block {
	in := d.blockOf(op.In)
	read := expr.Columns(op.Where)
	if column, ok := op.Where.(*expr.Column); ok && in.inner != nil && column.Index == in.found {
		out := in.with(op.Schema(), in.values)
		if out.from = in.inner; op.Negated {
			out.from, out.where = in.from, []phrase{func() string { return "NOT (" + in.values[in.found].phrase() + ")" }}
		}
		return out
	}
	in, spell := d.compute(d.plain(in, read...), op.Where)
	out, where := in.with(op.Schema(), in.values), spell(op.Where)
	out.where = append(out.where, func() string {
		switch {
		case op.Negated:
			return "(" + where() + ") IS NOT TRUE"
		case binding(op.Where) == 0 || !d.plainly && binding(op.Where) == len(bindings): // OR, or what may hold one
			return "(" + where() + ")"
		}
		return where()
	})
	return out
}

func (d *writer) project(op *plan.Project) *block {
	in := d.blockOf(op.In)
	var computed []expr.Expr
	for _, e := range op.Exprs {
		if _, isCopy := e.(*expr.Column); !isCopy {
			computed = append(computed, e)
		}
	}
	if slices.ContainsFunc(expr.Columns(computed...), func(at int) bool { return !in.values[at].isName }) {
		in = d.seal(in, d.task.ID+"_step")
	}
	in, spell := d.compute(in, computed...)
	out := in.with(op.Schema(), nil)
	keepsNames := in.table != nil && computed == nil
	for i, e := range op.Exprs {
		if column, isCopy := e.(*expr.Column); !isCopy {
			out.values = append(out.values, value{phrase: spell(e), isCheap: len(expr.Operands(e)) == 0})
		} else if out.values = append(out.values, in.values[column.Index]); keepsNames {
			out.picked, keepsNames = append(out.picked, in.picked[column.Index]), column.Name == op.Schema()[i].Name
		}
	}
	if keepsNames {
		out.table = in.table
	}
	return out
}

func (d *writer) group(op *plan.Group) *block {
	read := slices.Clone(op.By)
	for _, call := range op.Aggregates {
		if !d.plainly { // an exact spelling may repeat its arguments
			read = append(read, expr.Columns(call)...)
		}
	}
	in := d.plain(d.blockOf(op.In), read...)
	out := in.with(op.Schema(), d.readOnce(plan.Pick(in.values, op.By)))
	out.folded = true
	for _, key := range out.values {
		out.groupBy = append(out.groupBy, key.phrase)
	}
	for _, call := range op.Aggregates {
		values := in.values
		if call.Func.Name == "sum" { // whose guard repeats the very same aggregate
			values = d.readOnce(values)
		}
		out.values = append(out.values, value{phrase: d.spellOver(call, values, literally(""))})
	}
	if out.isTotal = len(op.By) == 0; out.isTotal {
		return d.seal(out, d.task.ID+"_total")
	}
	return out
}

// readOnce returns values that count as one read however often they are written. PostgreSQL computes a group's key,
// or an aggregate that is repeated, only once, so a fence below it would be all cost.
func (d *writer) readOnce(values []value) []value {
	if d.dialect != expr.Postgres {
		return values
	}
	values = slices.Clone(values)
	for i := range values {
		values[i].phrase = sync.OnceValue(values[i].phrase)
	}
	return values
}

func (d *writer) window(op *plan.Window) *block {
	in := d.blockOf(op.In)
	if len(op.Calls) == 0 { // a sort: a store's rows are a bag
		return in
	}
	every := make([]int, len(in.values))
	for i := range every {
		every[i] = i
	}
	in, spell := d.computeOver(d.plain(in, every...), op.Calls)
	out := in.with(op.Schema(), slices.Clone(in.values))
	out.folded = true
	for _, call := range op.Calls {
		out.values = append(out.values, value{phrase: spell(call.Call, func() string {
			keys := op.OrderFor(call)
			if d.unordered[op] {
				keys = nil
			}
			frame := call.Call.FrameSQL(call.Frame)
			return d.over(plan.Pick(in.values, op.By), d.orderOf(keys, in), frame, call.Call.Func.IsWindow() || strings.HasPrefix(frame, "RANGE"))
		})})
	}
	return out
}

// script puts SQL that did not lower in as it was written, under a WITH that gives it its tables.
func (d *writer) script(op *plan.SQL) *block {
	var tables []phrase
	for i, in := range op.Inputs() {
		rows := d.blockOf(in)
		step := d.stack(d.task.ID+"_"+op.Tables[i], rows.with(in.Schema(), rows.values)).table
		tables = append(tables, func() string {
			for i := range step.wanted {
				step.wanted[i]++
			}
			return PlainName(d.dialect, op.Tables[i]) + " AS (SELECT * FROM " + step.read() + ")"
		})
	}
	names := d.columnNames(op.Schema())
	out := &block{schema: op.Schema(), from: func() string {
		text := strings.TrimRight(op.Text, "; \t\r\n")
		return "(" + lineBreak + "  WITH " + written(tables, ", ") + lineBreak + "  SELECT * FROM (" + lineBreak + text + lineBreak + "  )" + lineBreak + ") AS script(" + list(names) + ")"
	}}
	for i, c := range op.Schema() {
		out.values = append(out.values, value{phrase: literally("CAST(" + names[i] + " AS " + expr.SQLType(c.Type) + ")")})
	}
	return out
}
