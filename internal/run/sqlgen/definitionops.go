package sqlgen

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

func (d *definer) blockOf(op plan.Op) *block {
	if d.blocks[op] == nil {
		d.blocks[op] = d.operator(op)
	}
	return d.blocks[op]
}

func (d *definer) operator(op plan.Op) *block {
	switch op := op.(type) {
	case *plan.Inlet:
		return d.blocks[op.From.Op]
	case *plan.Scan:
		return d.scan(op)
	case *plan.Values:
		return d.constants(op)
	case *plan.Assert: // a definition speaks of runs that commit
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
		out.values[op.Column] = value{phrase: func() string {
			return "unnest(coalesce(string_split(" + in.values[op.Column].phrase() + ", " + Text(op.Separator) + "), [NULL]))"
		}}
		step := d.stack(d.task.ID+"_pieces", out)
		step.table.wanted[op.Column] = true // it makes the rows
		return step
	case *plan.Join:
		left, right := d.blockOf(op.Left), d.blockOf(op.Right)
		flags := max(0, len(op.Schema())-len(left.values)-len(right.values))
		out := d.pair(left, right, op.JoinSpec, flags)
		out.schema = op.Schema()
		return out
	case *plan.Group:
		return d.group(op)
	case *plan.Window:
		return d.window(op)
	}
	return d.script(op.(*plan.SQL))
}

func (d *definer) scan(op *plan.Scan) *block {
	out := d.read(op.Store, op.Columns)
	out.schema = op.Schema()
	if op.Position != "" {
		out.values, out.folded, out.table = append(out.values, value{phrase: literally("row_number() OVER ()")}), true, nil
	}
	for _, c := range op.Schema()[len(out.values):] { // line, raw and error, which a good record does not have
		out.values, out.table, d.lenient = append(out.values, nullOf(c.Type)), nil, true
	}
	return out
}

func (d *definer) constants(op *plan.Values) *block {
	parts := make([]*block, len(op.Rows))
	for i, row := range op.Rows {
		parts[i] = &block{schema: op.Schema()}
		for j, v := range row {
			parts[i].values = append(parts[i].values, value{phrase: literally(constantSQL(&expr.Constant{Value: v, Of: op.Schema()[j].Type}))})
		}
	}
	if len(parts) == 0 {
		return nothing(op.Schema())
	}
	return d.stack(d.task.ID+"_values", parts...)
}

func (d *definer) filter(op *plan.Filter) *block {
	in := d.blockOf(op.In)
	read := expr.Columns(op.Where)
	if column, ok := op.Where.(*expr.Column); ok && in.inner != nil && column.Index == in.found {
		out := in.with(op.Schema(), in.values)
		if out.from = in.inner; op.Negated {
			out.from, out.where = in.from, []phrase{func() string { return "NOT (" + in.values[in.found].phrase() + ")" }}
		}
		return out
	}
	in = d.plain(in, read...)
	out, where := in.with(op.Schema(), in.values), d.spell(op.Where, in.values)
	out.where = append(out.where, func() string {
		switch {
		case op.Negated:
			return "(" + where() + ") IS NOT TRUE"
		case binding(op.Where) == 0: // OR
			return "(" + where() + ")"
		}
		return where()
	})
	return out
}

func (d *definer) project(op *plan.Project) *block {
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
	out := in.with(op.Schema(), nil)
	keepsNames := in.table != nil && computed == nil
	for i, e := range op.Exprs {
		if column, isCopy := e.(*expr.Column); !isCopy {
			out.values = append(out.values, value{phrase: d.spell(e, in.values)})
		} else if out.values = append(out.values, in.values[column.Index]); keepsNames {
			out.picked, keepsNames = append(out.picked, in.picked[column.Index]), column.Name == op.Schema()[i].Name
		}
	}
	if keepsNames {
		out.table = in.table
	}
	return out
}

func (d *definer) group(op *plan.Group) *block {
	in := d.plain(d.blockOf(op.In), op.By...)
	out := in.with(op.Schema(), plan.Pick(in.values, op.By))
	out.folded = true
	for _, key := range out.values {
		out.groupBy = append(out.groupBy, key.phrase)
	}
	for _, call := range op.Aggregates {
		out.values = append(out.values, value{phrase: spellOver(call, in.values, literally(""))})
	}
	if out.isTotal = len(op.By) == 0; out.isTotal {
		return d.seal(out, d.task.ID+"_total")
	}
	return out
}

func (d *definer) window(op *plan.Window) *block {
	in := d.blockOf(op.In)
	if len(op.Calls) == 0 { // a sort: a store's rows are a bag
		return in
	}
	every := make([]int, len(in.values))
	for i := range every {
		every[i] = i
	}
	in = d.plain(in, every...)
	out := in.with(op.Schema(), slices.Clone(in.values))
	out.folded = true
	for _, call := range op.Calls {
		out.values = append(out.values, value{phrase: spellOver(call.Call, in.values, func() string {
			var by []string
			for _, at := range op.By {
				by = append(by, in.values[at].phrase())
			}
			over := clause("PARTITION BY", by) + clause("ORDER BY", orderOf(op.OrderFor(call), in.values)) + " " + call.Call.FrameSQL(call.Frame)
			return " OVER (" + strings.TrimSpace(over) + ")"
		})})
	}
	return out
}

// orderOf leaves NULLS LAST unsaid, as it is DuckDB's default.
func orderOf(keys []plan.SortKey, values []value) []string {
	items := make([]string, len(keys))
	for i, key := range keys {
		if items[i] = values[key.Column].phrase(); key.Descending {
			items[i] += " DESC"
		}
		if key.NullsFirst {
			items[i] += " NULLS FIRST"
		}
	}
	return items
}

// pair joins two blocks. flags counts the columns after theirs: whether there was a match, and whether several.
func (d *definer) pair(left, right *block, spec plan.JoinSpec, flags int) *block {
	left, right = d.seal(left, d.task.ID+"_left"), d.seal(right, d.task.ID+"_right")
	telling := slices.IndexFunc(spec.Keys, func(key plan.JoinKey) bool { return !key.NullsEqual })
	width := len(right.values)
	if flags > 0 && telling < 0 {
		marked := right.with(append(slices.Clip(right.schema), plan.Column{Name: "found", Hidden: true}), append(slices.Clip(right.values), value{phrase: literally("true")}))
		right = d.seal(marked, d.task.ID+"_marked")
	}
	alias, rightTable := right.table.name, phrase(right.table.read)
	if left.table == right.table {
		alias = unique("other", d.taken)
		rightTable = func() string { return right.table.read() + " AS " + alias }
	}
	var l, r []value
	for _, at := range left.picked {
		l = append(l, left.table.column(left.table.name+".", at))
	}
	for _, at := range right.picked {
		r = append(r, right.table.column(alias+".", at))
	}
	on := d.matching(spec, l, r)
	if spec.Type == plan.Semi || spec.Type == plan.Anti {
		word := map[plan.JoinType]string{plan.Semi: "EXISTS", plan.Anti: "NOT EXISTS"}[spec.Type]
		exists := func() string { return word + " (SELECT 1 FROM " + rightTable() + " WHERE " + on() + ")" }
		return &block{schema: left.schema, values: l, from: left.table.read, where: []phrase{exists}}
	}
	joinedBy := func(words string) phrase {
		return func() string {
			if spec.Matches != plan.FirstMatch {
				return left.table.read() + lineBreak + words + " " + rightTable() + " ON " + on()
			}
			first := "SELECT * FROM " + rightTable() + " WHERE " + on() + clause("ORDER BY", orderOf(spec.Order, r)) + " LIMIT 1"
			return left.table.read() + lineBreak + words + " LATERAL (" + first + ") AS " + alias + " ON true"
		}
	}
	out := &block{schema: slices.Concat(left.schema, right.schema[:width]), values: slices.Concat(l, r[:width])}
	out.from = joinedBy(map[plan.JoinType]string{plan.Inner: "JOIN", plan.Left: "LEFT JOIN", plan.Full: "FULL JOIN"}[spec.Type])
	if flags > 0 {
		witness := r[len(r)-1]
		if telling >= 0 {
			witness = r[spec.Keys[telling].Right]
		}
		out.inner, out.found = joinedBy("JOIN"), len(out.values)
		out.values = append(out.values, value{phrase: func() string { return witness.phrase() + " IS NOT NULL" }}, value{phrase: literally("false")})[:out.found+flags]
	}
	return out
}

func (d *definer) matching(spec plan.JoinSpec, left, right []value) phrase {
	var parts []phrase
	for _, key := range spec.Keys {
		equals := map[bool]string{false: " = ", true: " IS NOT DISTINCT FROM "}[key.NullsEqual]
		parts = append(parts, func() string { return left[key.Left].phrase() + equals + right[key.Right].phrase() })
	}
	if spec.Where != nil {
		where := d.spell(spec.Where, slices.Concat(left, right))
		parts = append(parts, func() string { return "(" + where() + ")" })
	}
	if parts == nil {
		return literally("true")
	}
	return func() string { return written(parts, " AND ") }
}

// script puts SQL that did not lower in as it was written, under a WITH that gives it its tables.
func (d *definer) script(op *plan.SQL) *block {
	var tables []phrase
	for i, in := range op.Inputs() {
		rows := d.blockOf(in)
		step := d.stack(d.task.ID+"_"+op.Tables[i], rows.with(in.Schema(), rows.values)).table
		tables = append(tables, func() string {
			for i := range step.wanted {
				step.wanted[i] = true
			}
			return plainName(op.Tables[i]) + " AS (SELECT * FROM " + step.read() + ")"
		})
	}
	names := columnNames(op.Schema())
	out := &block{schema: op.Schema(), from: func() string {
		text := strings.TrimRight(op.Text, "; \t\r\n")
		return "(" + lineBreak + "  WITH " + written(tables, ", ") + lineBreak + "  SELECT * FROM (" + lineBreak + text + lineBreak + "  )" + lineBreak + ") AS script(" + list(names) + ")"
	}}
	for i, c := range op.Schema() {
		out.values = append(out.values, value{phrase: literally("CAST(" + names[i] + " AS " + expr.SQLType(c.Type) + ")")})
	}
	return out
}
