package ldlgen

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// mostBranches is the most derivations that one input of a union may have.
const mostBranches = 8

// relation returns the rows of an operator, fusing it into the bodies of its inputs where it can.
func (t *translator) relation(op plan.Op) relation {
	rows, ok := t.known[op]
	if !ok {
		rows = t.translateOp(op)
		t.known[op] = rows
	}
	return rows
}

func (t *translator) translateOp(op plan.Op) (rows relation) {
	switch op := op.(type) {
	case *plan.Inlet: // of a plain output; an activity's are known
		return relation{t.provider(op.From)}
	case *plan.Assert:
		return t.relation(op.In)
	case *plan.Values:
		for _, row := range op.Rows {
			columns := make([]ldl.Term, len(row))
			for i, value := range row {
				columns[i] = constant(value)
			}
			rows = append(rows, derivation{columns: columns})
		}
	case *plan.Filter:
		for _, d := range t.relation(op.In) {
			test := is(true, op.Where, d.columns)
			if op.Negated {
				test = test.negated()
			}
			if !test.never {
				rows = append(rows, d.require(test.goals...))
			}
		}
	case *plan.Project:
		for _, d := range t.relation(op.In) {
			rows = append(rows, t.project(op, d))
		}
	case *plan.Union:
		for _, in := range op.Inputs() {
			rows = append(rows, t.few(in, mostBranches)...)
		}
	case *plan.Unnest:
		for _, d := range t.relation(op.In) {
			piece := t.result(op.Schema()[op.Column].Name)
			args := []ldl.Term{d.columns[op.Column], text(op.Separator)}
			d = d.require(&ldl.Builtin{Name: ldl.Unnest, Args: args, Results: []ldl.Term{piece}}).giving(d.columns)
			d.columns[op.Column] = piece
			rows = append(rows, d)
		}
	case *plan.Join:
		return t.join(op)
	case *plan.Group:
		return relation{t.group(op)}
	case *plan.Window:
		return t.window(op)
	case *plan.SQL:
		return relation{t.opaque(op)}
	}
	return rows
}

func (t *translator) project(op *plan.Project, d derivation) derivation {
	columns, need := make([]ldl.Term, len(op.Exprs)), t.needs[op]
	for i, e := range op.Exprs {
		if !need[i] {
			continue
		}
		columns[i] = term(e, d.columns)
		if call, ok := columns[i].(*ldl.Compound); ok {
			columns[i] = t.result(op.Schema()[i].Name)
			d = d.define(&ldl.Compare{Op: ldl.Equal, Left: columns[i], Right: call})
		}
	}
	d.columns = columns
	return d
}

// gather writes the rule that collects some terms into bags, one set of them for each combination of the keys.
// It returns the groups: the keys, then the bags.
func (t *translator) gather(d derivation, keys []ldl.Term, keyNames []string, collected []ldl.Term) derivation {
	args, names := slices.Clone(keys), slices.Clone(keyNames)
	for _, item := range collected {
		name := "rows"
		if v, ok := item.(ldl.Var); ok {
			name = t.vars[v]
		}
		args, names = append(args, ldl.BagOf(item)), append(names, "all_"+name)
	}
	schema := t.addSchema("groups", ldl.Intermediate, names)
	t.emit(schema, args, d)
	return t.read(schema)
}

var one ldl.Term = ldl.Constant{Kind: ldl.Number, Text: "1"}

func (t *translator) group(op *plan.Group) derivation {
	in, keys := t.single(op.In), len(op.By)
	wanted := positions(len(op.Aggregates), func(i int) bool { return t.needs[op][keys+i] })
	subject := func(call *expr.Call) ldl.Term {
		if len(call.Args) == 0 {
			return one
		}
		return term(call.Args[0], in.columns)
	}
	var collected []ldl.Term
	for _, i := range wanted {
		if item := subject(op.Aggregates[i]); !slices.Contains(collected, item) {
			collected = append(collected, item)
		}
	}
	if collected == nil { // only a bag makes a rule group
		collected = []ldl.Term{one}
	}
	d := t.gather(in, plan.Pick(in.columns, op.By), namesAt(op.In.Schema(), op.By), collected)
	results := make([]ldl.Term, len(op.Aggregates))
	for _, i := range wanted {
		call := op.Aggregates[i]
		args := []ldl.Term{symbol("", call), d.columns[keys+slices.Index(collected, subject(call))]}
		args = append(args, terms(call.Args[min(1, len(call.Args)):], in.columns)...)
		results[i] = t.result(op.Schema()[keys+i].Name)
		d = d.define(&ldl.Builtin{Name: ldl.Aggregate, Args: args, Results: results[i : i+1]})
	}
	return d.giving(d.columns[:keys], results)
}

func symbol(prefix string, call *expr.Call) ldl.Term {
	name := prefix + call.Func.Name
	if call.Distinct {
		name += "_distinct"
	}
	return ldl.Constant{Kind: ldl.Symbol, Text: name}
}

// opaque hands whole tables, as bags, to a SELECT that the rules cannot see into.
func (t *translator) opaque(op *plan.SQL) derivation {
	var d derivation
	call := &ldl.Builtin{Name: ldl.SQL, Args: []ldl.Term{text(op.Text)}}
	for i, in := range op.Inputs() {
		rows := t.single(in)
		table := t.gather(rows, nil, nil, plan.Pick(rows.columns, in.Schema().Visible()))
		d = d.require(table.goals()...)
		call.Args = append(call.Args, ldl.ListOf(append([]ldl.Term{text(op.Tables[i])}, table.columns...)...))
	}
	for _, column := range op.Schema() {
		call.Results = append(call.Results, t.result(column.Name))
	}
	return d.require(call).giving(call.Results)
}
