package ldlgen

import (
	"maps"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// interpreter runs rules as docs/measures.md reads them, slowly and with no knowledge of the plan.
type interpreter struct {
	rows   map[*ldl.Schema][][]datum // what rules read
	stores map[*ldl.Schema][][]datum // with the writes so far
	failed bool                      // a function could not be computed
}

type datum struct {
	expr.Value
	bag *[]expr.Value
}

// solution is one way in which a body holds.
type solution struct {
	values  map[ldl.Var]datum
	atom    *ldl.Atom // the last one read, and which of its rows
	row     int
	effects []*ldl.Atom
}

func (s solution) with(term ldl.Term, d datum) solution {
	s.values = maps.Clone(s.values)
	s.values[term.(ldl.Var)] = d
	return s
}

// run takes every plain output to replace its store.
func (in *interpreter) run(program *ldl.Program) {
	for _, process := range program.Processes {
		in.rows = maps.Clone(in.stores)
		for _, rule := range program.Only(process.ID).Rules {
			solutions := in.solve(rule.Body, solution{values: map[ldl.Var]datum{}})
			schema, rows := rule.Head.Schema, in.heads(rule.Head, solutions)
			if schema.Role == ldl.Stored {
				in.stores[schema] = rows
			} else {
				in.rows[schema] = append(in.rows[schema], rows...)
			}
			for _, s := range solutions {
				in.apply(s)
			}
		}
	}
}

func (in *interpreter) apply(s solution) {
	for _, effect := range s.effects {
		row, rows := in.data(effect.Args, s), slices.Clone(in.stores[effect.Schema])
		if effect.Effect == ldl.Inserts {
			in.stores[effect.Schema] = append(rows, row)
		} else {
			at := slices.IndexFunc(rows, func(other []datum) bool { return slices.Equal(other, row) })
			in.stores[effect.Schema] = slices.Delete(rows, at, at+1)
		}
	}
}

func (in *interpreter) heads(head *ldl.Atom, solutions []solution) (rows [][]datum) {
	keys := slices.IndexFunc(head.Args, ldl.IsBag)
	newGroup := func(row []datum) {
		for range head.Args[keys:] {
			row = append(row, datum{bag: new([]expr.Value)})
		}
		rows = append(rows, row)
	}
	if keys == 0 {
		newGroup(nil)
	}
	for _, s := range solutions {
		row := in.data(head.Args, s)
		if keys < 0 {
			rows = append(rows, row)
			continue
		}
		group := slices.IndexFunc(rows, func(other []datum) bool { return slices.Equal(other[:keys], row[:keys]) })
		if group < 0 {
			group = len(rows)
			newGroup(slices.Clone(row[:keys]))
		}
		for i := keys; i < len(row); i++ {
			*rows[group][i].bag = append(*rows[group][i].bag, row[i].Value)
		}
	}
	return rows
}

func (in *interpreter) solve(goals []ldl.Goal, start solution) []solution {
	solutions := []solution{start}
	for _, goal := range goals {
		var next []solution
		for _, s := range solutions {
			next = append(next, in.step(goal, s)...)
		}
		solutions = next
	}
	return solutions
}

func (in *interpreter) step(goal ldl.Goal, s solution) (found []solution) {
	holds := false
	switch goal := goal.(type) {
	case *ldl.Atom:
		if goal.Effect == ldl.Reads {
			return in.read(goal, s)
		}
		s.effects, holds = append(slices.Clip(s.effects), goal), true
	case *ldl.Compare:
		if v, ok := goal.Left.(ldl.Var); ok && goal.Op == ldl.Equal {
			if _, bound := s.values[v]; !bound {
				return []solution{s.with(v, datum{Value: in.value(goal.Right, s)})}
			}
		}
		sides := []ldl.Term{goal.Left, goal.Right}
		if goal.Op == ldl.Among {
			sides = append(sides[:1], goal.Right.(*ldl.Compound).Args...)
		}
		holds = in.value(ldl.Call(string(goal.Op), sides...), s).IsTrue()
	case *ldl.Not:
		holds = in.solve(goal.Goals, s) == nil
	case *ldl.Either:
		holds = slices.ContainsFunc(goal.Branches, func(branch []ldl.Goal) bool { return in.solve(branch, s) != nil })
	case *ldl.Builtin:
		for _, result := range in.builtin(goal, s) {
			found = append(found, s.with(goal.Results[0], datum{Value: result}))
		}
	}
	if holds {
		return []solution{s}
	}
	return found
}

func (in *interpreter) read(atom *ldl.Atom, s solution) (found []solution) {
	for n, row := range in.rows[atom.Schema] {
		next, fits := solution{maps.Clone(s.values), atom, n, s.effects}, true
		for i, arg := range atom.Args {
			if known, bound := next.values[arg.(ldl.Var)]; bound {
				fits = fits && known == row[i] && !known.IsNull()
			}
			next.values[arg.(ldl.Var)] = row[i]
		}
		if fits {
			found = append(found, next)
		}
	}
	return found
}

func (in *interpreter) data(terms []ldl.Term, s solution) (row []datum) {
	for _, term := range terms {
		row = append(row, datum{Value: in.value(term, s)})
	}
	return row
}

var sqlNames = map[string]string{"~=": "<>", "in": "IN", "is_in": "IN", "case": "CASE", "or": "OR", "and": "AND", "not": "NOT"}

func (in *interpreter) value(term ldl.Term, s solution) expr.Value {
	switch term := term.(type) {
	case ldl.Var:
		return s.values[term].Value
	case ldl.Constant:
		types := map[ldl.ConstantKind]expr.Type{ldl.Keyword: expr.BoolType, ldl.Number: expr.IntType, ldl.Date: expr.DateType}
		if term.Kind == ldl.Text {
			return expr.TextValue(term.Text)
		}
		v, _ := expr.ParseValue(term.Text, types[term.Kind]) // null parses as nothing, which is NULL
		return v
	}
	call := term.(*ldl.Compound)
	if call.Name == "failure" {
		in.failed = false
	}
	var args []expr.Expr
	values := in.data(call.Args, s)
	for _, d := range values {
		args = append(args, expr.Const(d.Value))
	}
	switch name := call.Name; {
	case call.Form != ldl.Function:
		return values[0].Value
	case name == "==" || name == "~==":
		return expr.BoolValue((values[0] == values[1]) == (name == "=="))
	case name == "failure" && in.failed:
		return expr.TextValue("failed")
	case name == "failure":
		return expr.Null
	case sqlNames[name] != "":
		return expr.Must(sqlNames[name], args...).Eval(nil)
	}
	applied := expr.Must(call.Name, args...)
	if failure := expr.FailureOf(applied); failure != nil && !failure.Eval(nil).IsNull() {
		in.failed = true
	}
	return applied.Eval(nil)
}

func (in *interpreter) builtin(goal *ldl.Builtin, s solution) (results []expr.Value) {
	switch goal.Name {
	case ldl.Aggregate:
		return []expr.Value{aggregate(goal.Args[0].(ldl.Constant).Text, *s.values[goal.Args[1].(ldl.Var)].bag)}
	case ldl.Over:
		return []expr.Value{in.over(goal, s)}
	}
	whole := in.value(goal.Args[0], s)
	if whole.IsNull() {
		return []expr.Value{whole}
	}
	for piece := range strings.SplitSeq(whole.Text(), in.value(goal.Args[1], s).Text()) {
		results = append(results, expr.TextValue(piece))
	}
	return results
}

func aggregate(name string, bag []expr.Value) expr.Value {
	bag = slices.SortedFunc(slices.Values(slices.DeleteFunc(slices.Clone(bag), expr.Value.IsNull)), expr.Compare)
	switch {
	case name == "count":
		return expr.IntValue(int64(len(bag)))
	case name == "count_distinct":
		return expr.IntValue(int64(len(slices.Compact(bag))))
	case len(bag) == 0:
		return expr.Null
	case name == "max":
		return bag[len(bag)-1]
	}
	var sum int64
	for _, v := range bag {
		sum += v.Int()
	}
	return expr.IntValue(sum)
}

func (in *interpreter) over(goal *ldl.Builtin, s solution) expr.Value {
	list := func(i int) []ldl.Term { return goal.Args[i].(*ldl.Compound).Args }
	var keys []plan.SortKey
	for i, term := range slices.Concat(list(3), s.atom.Args) {
		ordered, ok := term.(*ldl.Compound)
		keys = append(keys, plan.SortKey{Column: i, Descending: ok && ordered.Name == "desc"})
	}
	compare := func(a, b solution, keys []plan.SortKey) int {
		var rows [2]plan.Row
		for _, term := range slices.Concat(list(3), s.atom.Args) {
			rows[0], rows[1] = append(rows[0], in.value(term, a)), append(rows[1], in.value(term, b))
		}
		return plan.CompareRows(rows[0], rows[1], keys)
	}
	group := slices.DeleteFunc(in.read(s.atom, solution{values: map[ldl.Var]datum{}}), func(other solution) bool {
		return !slices.Equal(in.data(list(2), other), in.data(list(2), s))
	})
	slices.SortStableFunc(group, func(a, b solution) int { return compare(a, b, keys) })
	at, values := slices.IndexFunc(group, func(other solution) bool { return other.row == s.row }), []expr.Value{expr.Null}
	for _, other := range group {
		values = append(values, in.value(append(slices.Clip(list(1)), ldl.Null)[0], other))
	}
	switch name := goal.Args[0].(ldl.Constant).Text; name {
	case "row_number":
		return expr.IntValue(int64(at + 1))
	case "rank":
		return expr.IntValue(int64(1 + slices.IndexFunc(group, func(other solution) bool { return compare(other, s, keys[:len(list(3))]) == 0 })))
	case "lag":
		return values[at]
	case "lead":
		return append(values, expr.Null)[at+2]
	case "running_sum":
		return aggregate("sum", values[:at+2])
	default:
		return aggregate(name, values)
	}
}
