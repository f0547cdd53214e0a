package ldlgen

import (
	"math/big"
	"slices"
	"strings"

	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// relation is the rows of an operator: the sum of some derivations, each of which becomes a rule.
type relation []derivation

// derivation is the body of a rule in the making. Its methods leave it unchanged.
type derivation struct {
	steps   []step
	columns []ldl.Term // variables and constants; nil for a column that nothing needs
}

type step struct {
	goal ldl.Goal
	// defines is set when the goal holds exactly once, so that it can go if these variables are unused.
	defines []ldl.Term
}

// require adds goals that may drop or multiply rows.
func (d derivation) require(goals ...ldl.Goal) derivation {
	d.steps = slices.Clip(d.steps)
	for _, goal := range goals {
		d.steps = append(d.steps, step{goal: goal})
	}
	return d
}

// define adds an assignment or a built-in that gives every row one value.
func (d derivation) define(goal ldl.Goal) derivation {
	defined := step{goal: goal}
	switch goal := goal.(type) {
	case *ldl.Compare:
		defined.defines = []ldl.Term{goal.Left}
	case *ldl.Builtin:
		defined.defines = goal.Results
	}
	d.steps = append(slices.Clip(d.steps), defined)
	return d
}

func (d derivation) giving(columns ...[]ldl.Term) derivation {
	d.columns = slices.Concat(columns...)
	return d
}

// spread moves the columns to their positions in a wider row.
func (d derivation) spread(at []int, width int) derivation {
	if len(at) == width {
		return d
	}
	columns := make([]ldl.Term, width)
	for i, position := range at {
		columns[position] = d.columns[i]
	}
	return derivation{d.steps, columns}
}

// goalsFor returns the goals without the definitions that neither they nor the terms use.
func (d derivation) goalsFor(terms []ldl.Term) []ldl.Goal {
	var used big.Int // a bit for each variable
	use := func(v ldl.Var) { used.SetBit(&used, int(v), 1) }
	isUsed := func(term ldl.Term) bool {
		v, ok := term.(ldl.Var)
		return ok && used.Bit(int(v)) == 1
	}
	first := slices.IndexFunc(d.steps, func(s step) bool { return s.defines != nil })
	if first >= 0 {
		ldl.EachVar(use, terms...)
	}
	goals := make([]ldl.Goal, 0, len(d.steps))
	for i, s := range slices.Backward(d.steps) {
		if s.defines != nil && !slices.ContainsFunc(s.defines, isUsed) {
			continue
		}
		if goals = append(goals, s.goal); first >= 0 && i > first {
			ldl.EachGoalVar(use, s.goal)
		}
	}
	slices.Reverse(goals)
	return goals
}

func (d derivation) goals() []ldl.Goal {
	goals := make([]ldl.Goal, len(d.steps))
	for i, s := range d.steps {
		goals[i] = s.goal
	}
	return goals
}

func (t *translator) variable(name string) ldl.Var {
	t.vars, t.computed = append(t.vars, name), append(t.computed, false)
	return ldl.Var(len(t.vars) - 1)
}

// result returns a variable for an assignment or a built-in to bind.
func (t *translator) result(name string) ldl.Var {
	v := t.variable(name)
	t.computed[v] = true
	return v
}

// read returns the rows of a schema, in new variables.
func (t *translator) read(schema *ldl.Schema) derivation {
	args := make([]ldl.Term, len(schema.Columns))
	if room := len(args); cap(t.vars)-len(t.vars) < room { // a task reads about two schemata, and adds a few results
		t.vars, t.computed = slices.Grow(t.vars, 2*room+4), slices.Grow(t.computed, 2*room+4)
	}
	for i, column := range schema.Columns {
		args[i] = t.variable(column)
	}
	return derivation{[]step{{goal: &ldl.Atom{Schema: schema, Args: args}}}, args}
}

// settle puts an operator's rows in an intermediate schema, from which they are read from now on.
func (t *translator) settle(op plan.Op) derivation {
	need := t.needs[op]
	kept := positions(len(need), func(i int) bool { return need[i] })
	rows := t.relation(op)
	schema := t.addSchema("rows", ldl.Intermediate, namesAt(op.Schema(), kept))
	for _, d := range rows {
		t.emit(schema, plan.Pick(d.columns, kept), d)
	}
	settled := t.read(schema).spread(kept, len(need))
	t.known[op] = relation{settled}
	return settled
}

// mostAtoms is the most that a body may have before it is joined to more. With the limits on derivations
// it keeps the program's size in proportion to the plan's.
const mostAtoms = 6

// few returns an operator's rows in at most so many derivations, each of them short.
func (t *translator) few(op plan.Op, most int) relation {
	rows, long := t.relation(op), false
	for _, d := range rows {
		atoms := 0
		ldl.EachAtom(d.goals(), func(*ldl.Atom) { atoms++ })
		long = long || atoms > mostAtoms
	}
	if long || len(rows) > most {
		return relation{t.settle(op)}
	}
	return rows
}

// single returns an operator's rows as one derivation.
func (t *translator) single(op plan.Op) derivation {
	if rows := t.few(op, 1); len(rows) == 1 {
		return rows[0]
	}
	return t.settle(op)
}

// emitNamed adds a rule whose head shows the schema's own names, with an equality for each column that is renamed
// or constant. A column that is replaced by another simply takes that one's variable.
func (t *translator) emitNamed(schema *ldl.Schema, args []ldl.Term, d derivation) *ldl.Rule {
	for i, arg := range args {
		name := schema.Columns[i]
		v, isVar := arg.(ldl.Var)
		if arg == ldl.Null || len(d.steps) == 0 || isVar && (strings.EqualFold(t.vars[v], name) || t.mentions(d, name)) {
			continue
		}
		if isVar && t.computed[v] && !slices.Contains(args[:i], arg) && !slices.Contains(args[i+1:], arg) {
			t.vars[v] = name
			continue
		}
		args[i] = t.result(name)
		d = d.define(&ldl.Compare{Op: ldl.Equal, Left: args[i], Right: arg})
	}
	return t.emit(schema, args, d)
}

func (t *translator) mentions(d derivation, name string) (found bool) {
	for _, s := range d.steps {
		if atom, ok := s.goal.(*ldl.Atom); ok {
			ldl.EachVar(func(v ldl.Var) { found = found || strings.EqualFold(t.vars[v], name) }, atom.Args...)
		}
	}
	return found
}
