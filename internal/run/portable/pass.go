package portable

import (
	"fmt"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/sqlgen"
)

// pass counts and checks a chain of operators while reading its rows once. No row is dropped: it travels on with two
// more columns, the place at which it left the chain (NULL if it has not), and the last at which a join made it as a copy.
type pass struct {
	*layout
	number int64
	task   *plan.Task
	base   plan.Op
	chain  []plan.Op
	// group, if not nil, follows the chain, and counts for the pass as it makes its table.
	group plan.Op
	table string

	rows   plan.Op
	drops  bool
	births []int64
}

// streams reports whether a pass can go through an operator, from its first input.
func streams(op plan.Op) bool {
	switch op := op.(type) {
	case *plan.Project, *plan.Filter, *plan.Assert:
		return true
	case *plan.Window:
		return len(op.Calls) == 0
	case *plan.Join:
		return op.Matches != plan.AllMatches || op.Type != plan.Full && len(op.Keys) > 0 && op.Where == nil
	}
	return false
}

func failing(assert *plan.Assert) plan.Op {
	return plan.NewFilter(assert.In, sqlgen.IsSet(assert.Failure))
}

var stays = expr.NullOf(expr.IntType)

func (p *pass) start(base plan.Op) {
	p.base = base
	p.project(base, base.Schema().Outputs(), stays, integer(0))
}

func (p *pass) project(in plan.Op, outputs []plan.Output, left, born expr.Expr) {
	p.rows = plan.NewProject(in, append(slices.Clip(outputs), plan.Output{Name: "left_at", Expr: left, Hidden: true}, plan.Output{Name: "born_at", Expr: born, Hidden: true}))
}

func (p *pass) width() int { return len(p.rows.Schema()) - 2 }

// leaving returns the tag of rows that leave at a place when a condition is true; or, when negated, unless it is.
func (p *pass) leaving(at int64, condition expr.Expr, negated bool) expr.Expr {
	left := expr.Must("CASE", condition, integer(at), stays)
	if negated {
		left = expr.Must("CASE", condition, stays, integer(at))
	}
	if p.drops {
		return expr.Must("coalesce", p.rows.Schema().Ref(p.width()), left)
	}
	p.drops = true
	return left
}

func (p *pass) advance(op plan.Op, at int64) {
	schema := p.rows.Schema()
	outputs, left, born := schema[:p.width()].Outputs(), expr.Expr(schema.Ref(p.width())), schema.Ref(p.width()+1)
	switch op := op.(type) {
	case *plan.Project:
		outputs = op.Schema().Outputs()
		for i, e := range op.Exprs {
			outputs[i].Expr = e
		}
	case *plan.Filter:
		left = p.leaving(at, op.Where, !op.Negated)
	case *plan.Assert:
		left = p.leaving(at, sqlgen.IsSet(op.Failure), false)
	case *plan.Join:
		p.join(op, at)
		p.owners[p.rows] = p.owners[op]
		return
	}
	p.project(p.rows, outputs, left, born)
	p.owners[p.rows] = p.owners[op]
}

// join makes every join a left one.
func (p *pass) join(op *plan.Join, at int64) {
	width, right, spec := p.width(), op.Right, op.JoinSpec
	spec.Type, spec.Where = plan.Left, widened(op.Where, width, 2)
	keys, sifts := rightKeys(op.Keys), op.Type == plan.Semi || op.Type == plan.Anti
	multiplies := !sifts && op.Matches == plan.AllMatches
	if sifts {
		right, spec.Keys = plan.NewGroup(right, keys, nil), slices.Clone(op.Keys)
		for i, key := range op.Keys {
			spec.Keys[i].Right = slices.Index(keys, key.Right)
		}
	} else if multiplies {
		numbered := plan.NewWindow(right, keys, nil, []plan.WindowCall{{Name: "copy", Call: expr.Must("row_number"), Hidden: true}})
		right, p.unordered[numbered] = numbered, true
	}
	joined := plan.NewJoin(p.rows, right, spec)
	schema := joined.Schema()
	outputs, left, born := schema.Outputs(), expr.Expr(schema.Ref(width)), expr.Expr(schema.Ref(width+1))
	if multiplies {
		born = expr.Must("CASE", expr.Must(">", schema.Ref(joined.Found()-1), integer(1)), integer(at), born)
		outputs, p.births = slices.Delete(outputs, joined.Found()-1, joined.Found()), append(p.births, at)
	}
	if op.Type != plan.Left {
		left = p.leaving(at, schema.Ref(joined.Found()), op.Type != plan.Anti)
	}
	p.project(joined, slices.Delete(outputs, width, width+2)[:len(op.Schema())], left, born)
}

var countRows = plan.Output{Name: "counted", Expr: expr.Must("count")}

// tallies returns the pass's rows of the census.
func (p *pass) tallies() plan.Op {
	var by []int
	if p.drops {
		by = append(by, p.width())
	}
	if p.births != nil {
		by = append(by, p.width()+1)
	}
	counted := plan.NewGroup(p.rows, by, []plan.Output{countRows})
	schema, left, born := counted.Schema(), integer(0), integer(0)
	if p.drops {
		left = expr.Must("coalesce", schema.Ref(0), left)
	}
	if p.births != nil {
		born = schema.Ref(len(by) - 1)
	}
	return plan.NewProject(counted, []plan.Output{{Name: "pass", Expr: integer(p.number)}, {Name: "born_at", Expr: born}, {Name: "left_at", Expr: left}, {Name: "counted", Expr: schema.Ref(len(by))}})
}

// fold returns the group with the pass's counts, and the group's own rows as they are read from that. The first has
// the keys, the place where rows left, the aggregates, the rows, and the copies made at each birth.
func (p *pass) fold() (folded, rows plan.Op) {
	group, schema := p.group.(*plan.Group), p.rows.Schema()
	outputs, blanked := schema.Outputs(), slices.Clone(group.By) // rows that have left make few groups, and no sum too large
	aggregates := group.Schema().Outputs()[len(group.By):]
	for i, call := range group.Aggregates {
		if aggregates[i].Expr = call; sqlgen.CanOverflow(group) {
			blanked = append(blanked, expr.Columns(call)...)
		}
	}
	for _, i := range blanked {
		if p.drops {
			outputs[i].Expr = expr.Must("CASE", expr.Must("IS NULL", schema.Ref(p.width())), schema.Ref(i), expr.NullOf(schema[i].Type))
		}
	}
	aggregates = append(aggregates, countRows)
	for _, at := range p.births {
		aggregates = append(aggregates, plan.Output{Name: "copies", Expr: expr.Must("count", &expr.Column{Index: len(outputs), Of: expr.IntType})})
		outputs = append(outputs, plan.Output{Name: "copy", Expr: expr.Must("CASE", expr.Must("=", schema.Ref(p.width()+1), integer(at)), integer(1), stays)})
	}
	folded = plan.NewGroup(plan.NewProject(p.rows, outputs), append(slices.Clone(group.By), p.width()), aggregates)
	tag := len(group.By)
	kept := plan.NewFilter(folded, expr.Must("IS NULL", folded.Schema().Ref(tag)))
	rows = plan.NewProject(kept, slices.Delete(folded.Schema().Outputs(), tag, tag+1)[:len(group.Schema())])
	if tag == 0 { // a total has a row even for no input
		empty := make(plan.Row, len(group.Aggregates))
		for i, call := range group.Aggregates {
			empty[i], _ = expr.NewAggregator(call).Result() // nothing is too large yet
		}
		rows = plan.NewUnion(rows, plan.NewJoin(plan.NewValues(group.Schema(), []plan.Row{empty}), kept, plan.JoinSpec{Type: plan.Anti}))
	}
	return folded, rows
}

// foldedTallies returns the SELECTs that read the pass's rows of the census from the group's table.
func (p *pass) foldedTallies() (selects []string) {
	tag, counted := len(p.group.(*plan.Group).By), len(p.group.Schema())+1
	tally := func(born int64, rows string) string {
		return fmt.Sprintf("SELECT CAST(%d AS BIGINT) AS c0, CAST(%d AS BIGINT) AS c1, coalesce(t.c%d, 0) AS c2, CAST(sum(%s) AS BIGINT) AS c3 FROM %s AS t GROUP BY t.c%[3]d",
			p.number, born, tag, rows, p.table)
	}
	originals := fmt.Sprint("t.c", counted)
	for i, at := range p.births {
		copies := fmt.Sprint("t.c", counted+1+i)
		selects, originals = append(selects, tally(at, copies)), originals+" - "+copies
	}
	return append(selects, tally(0, originals))
}
