package lineage

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// relationOf returns the nodes of an operator. The values of a column follow from its own node and that of the rows.
func (b *builder) relationOf(op plan.Op) relation {
	r, done := b.ops[op]
	if !done {
		r = b.operator(op)
		b.ops[op] = r
	}
	return r
}

func (b *builder) operator(op plan.Op) relation {
	switch op := op.(type) {
	case *plan.Inlet:
		b.at.inputs = append(b.at.inputs, input{port: b.exits[op.From]})
		return b.exits[op.From].relation
	case *plan.Scan:
		return b.scan(op)
	case *plan.Values:
		n := b.add(Feeds)
		return relation{slices.Repeat([]int32{n}, len(op.Schema())), b.add(Decides)}
	case *plan.Filter:
		in := b.relationOf(op.In)
		rows := b.add(Decides, in.rows)
		b.read(rows, Decides, op.Where, in)
		return relation{in.columns, b.annotate(rows, condition, "", filterText(op))}
	case *plan.Project:
		return b.project(op)
	case *plan.Assert:
		in := b.relationOf(op.In)
		rows := b.add(Decides, in.rows)
		b.read(rows, Checks, op.Failure, in)
		return relation{in.columns, rows}
	case *plan.Union:
		return b.union(op)
	case *plan.Unnest:
		in := b.relationOf(op.In)
		out := relation{slices.Clone(in.columns), b.add(Decides, in.rows, in.columns[op.Column])}
		piece := textf("each piece of %s between %s", op.Schema().Ref(op.Column), expr.Const(expr.TextValue(op.Separator)))
		out.columns[op.Column] = b.annotate(b.add(Feeds, in.columns[op.Column]), computes, op.Schema()[op.Column].Name, piece)
		return out
	case *plan.Join:
		return b.join(op)
	case *plan.Group:
		return b.group(op)
	case *plan.Window:
		return b.window(op)
	}
	var inputs []relation
	for _, in := range op.Inputs() {
		inputs = append(inputs, b.relationOf(in))
	}
	why := "its SQL runs as written, and cannot be seen into"
	if script, ok := op.(*plan.SQL); ok && script.Refusal != nil {
		why = "it is opaque, and cannot be seen into"
	}
	n := b.add(Unknown, b.addGap(why, inputs...))
	return relation{slices.Repeat([]int32{n}, len(op.Schema())), n}
}

// read links the columns of an expression to a node. What only chooses a branch decides.
func (b *builder) read(to int32, how How, e expr.Expr, in relation) {
	if column, ok := e.(*expr.Column); ok {
		b.link(to, how, in.columns[column.Index])
		return
	}
	if constant, ok := e.(*expr.Constant); ok {
		if values, ofLoop := b.setting.params[constant.Param]; ofLoop {
			b.link(to, max(how, Feeds), values)
		}
	}
	call, _ := e.(*expr.Call)
	operands := expr.Operands(e)
	for i, operand := range operands {
		if call != nil && call.Func.Name == "CASE" && i%2 == 0 && i+1 < len(operands) {
			b.read(to, max(how, Decides), operand, in)
		} else {
			b.read(to, how, operand, in)
		}
	}
}

func filterText(op *plan.Filter) func() string {
	where := op.Where
	column, isColumn := where.(*expr.Column)
	switch isFound := isColumn && column.Name == "found" && op.Schema()[column.Index].Hidden; {
	case isFound && op.Negated:
		return textf("without a match")
	case isFound: // the match has said it
		return nil
	case op.Negated:
		return textf("unless %s", where)
	}
	return textf("where %s", where)
}

func (b *builder) scan(op *plan.Scan) relation {
	store := b.byID[op.Store.ID]
	state := store.state()
	b.at.inputs = append(b.at.inputs, input{port: state})
	out := relation{plan.Pick(state.columns, op.Columns), state.rows}
	if op.Mark != nil {
		marked := textf("new by %s", op.Schema().Ref(op.Mark.Column))
		out.rows = b.annotate(b.add(Decides, state.rows, out.columns[op.Mark.Column]), condition, "", marked)
	}
	var fallible []int32
	for i, n := range out.columns {
		if op.Schema()[i].Type.Kind != expr.Text {
			fallible = append(fallible, n)
		}
	}
	if op.Position != "" {
		n := b.annotate(b.add(Decides, state.rows), computes, op.Position, textf("the row's position"))
		b.link(n, Ties, b.orders[store]...)
		out.columns = append(out.columns, n)
	}
	if op.Lenient { // then line, raw and error, of which the last parts the rows
		line, raw, cause := b.add(Decides, state.rows), b.add(Feeds, state.columns...), b.add(Feeds, fallible...)
		b.link(line, Ties, b.orders[store]...)
		out.columns = append(out.columns, line, raw, b.annotate(cause, computes, "error", textf("why the row cannot be read")))
	}
	return out
}

func (b *builder) project(op *plan.Project) relation {
	in := b.relationOf(op.In)
	out := relation{make([]int32, len(op.Exprs)), in.rows}
	for i, e := range op.Exprs {
		name := op.Schema()[i].Name
		column, isCopy := expr.Written(e).(*expr.Column)
		switch {
		case isCopy && (strings.EqualFold(column.Name, name) || op.In.Schema()[column.Index].Hidden && b.rename(in.columns[column.Index], name)):
			out.columns[i] = in.columns[column.Index]
		case isCopy:
			out.columns[i] = b.annotate(b.add(copies, in.columns[column.Index]), computes, name, e.String)
		default:
			out.columns[i] = b.annotate(b.add(Feeds), computes, name, e.String)
			b.read(out.columns[i], Feeds, e, in)
			if _, isFailure := e.(*expr.Failure); isFailure {
				b.notes[len(b.notes)-1].text = textf("why %s cannot be computed", listOf(expr.Operands(e)))
			}
		}
	}
	return out
}

// rename gives a helping column that this task computed the name under which it leaves, and reports whether it was one.
func (b *builder) rename(n int32, name string) bool {
	at := b.nodes[n]
	if at.owner != b.at.index || at.note == none {
		return false
	}
	b.notes[at.note].column = name
	return true
}

func (b *builder) union(op *plan.Union) relation {
	out := relation{make([]int32, len(op.Schema())), b.add(Decides)}
	for i := range out.columns {
		out.columns[i] = b.add(copies)
	}
	for _, in := range op.Inputs() {
		b.pour(&port{relation: out}, b.relationOf(in))
	}
	return out
}

func (b *builder) join(op *plan.Join) relation {
	left, right := b.relationOf(op.Left), b.relationOf(op.Right)
	match := b.add(Decides, right.rows)
	var parts []fmt.Stringer
	for _, key := range op.Keys {
		b.link(match, Decides, left.columns[key.Left], right.columns[key.Right])
		parts = append(parts, lazy(textf("%s = %s", b.spellAt(key.Left, op.Left), b.spellAt(key.Right, op.Right))))
	}
	if op.Where != nil {
		b.read(match, Decides, op.Where, relation{columns: slices.Concat(left.columns, right.columns)})
		parts = append(parts, op.Where)
	}
	if len(parts) > 0 {
		b.annotate(match, condition, "", textf("match %s", joined(parts, " AND ")))
	}
	out := relation{slices.Clone(left.columns), left.rows}
	if op.Matches == plan.AllMatches {
		out.rows = b.add(Decides, left.rows, match)
	}
	if op.Type == plan.Semi || op.Type == plan.Anti {
		return out
	}
	chosen := match
	if op.Matches == plan.FirstMatch {
		chosen = b.add(Decides, match)
		for i, key := range op.Order {
			if i < op.Stated {
				b.link(chosen, Decides, right.columns[key.Column])
			} else {
				b.link(chosen, Ties, right.columns[key.Column])
			}
		}
		if op.Stated > 0 {
			b.annotate(chosen, ordering, "", textf("first by %s", b.spellOrder(op.Order[:op.Stated], op.Right)))
		}
	}
	for _, column := range right.columns {
		n := b.add(copies, column)
		b.link(n, Decides, chosen)
		out.columns = append(out.columns, n)
	}
	for len(out.columns) < len(op.Schema()) { // found and several
		out.columns = append(out.columns, b.add(Decides, match))
	}
	return out
}

func (b *builder) group(op *plan.Group) relation {
	in := b.relationOf(op.In)
	out := relation{plan.Pick(in.columns, op.By), b.add(Decides)}
	groups := b.annotate(b.add(Decides, in.rows), grouping, "", nil)
	if len(op.By) > 0 {
		b.link(groups, Decides, out.columns...)
		b.link(out.rows, Decides, groups)
		b.notes[len(b.notes)-1].text = textf("group by %s", spellAll(op.By, op.In))
	}
	for _, call := range op.Aggregates {
		n := b.add(Decides, groups)
		b.read(n, Feeds, call, in)
		out.columns = append(out.columns, b.annotate(n, computes, op.Schema()[len(out.columns)].Name, b.spell(call, op.In).String))
	}
	return out
}

func (b *builder) window(op *plan.Window) relation {
	in := b.relationOf(op.In)
	frame := b.add(Decides, in.rows)
	b.link(frame, Decides, plan.Pick(in.columns, op.By)...)
	for _, key := range op.Order {
		b.link(frame, Decides, in.columns[key.Column])
	}
	var parts []fmt.Stringer
	if len(op.By) > 0 {
		parts = append(parts, lazy(textf("for each %s", spellAll(op.By, op.In))))
	}
	if len(op.Order) > 0 {
		parts = append(parts, lazy(textf("in the order of %s", b.spellOrder(op.Order, op.In))))
	}
	var text func() string
	if len(parts) > 0 {
		text = joined(parts, ", ")
	}
	if len(op.Calls) == 0 {
		return relation{in.columns, b.annotate(frame, ordering, "", text)}
	}
	b.annotate(frame, grouping, "", text)
	out := relation{slices.Clone(in.columns), in.rows}
	for _, call := range op.Calls {
		n := b.add(Decides, frame)
		if b.read(n, Feeds, call.Call, in); call.Call.Ordering(call.Frame) == expr.ByRows {
			b.link(n, Ties, in.columns...)
		}
		out.columns = append(out.columns, b.annotate(n, computes, call.Name, b.spell(call.Call, op.In).String))
	}
	return out
}
