package ldlgen

import (
	"slices"

	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// join writes an outer join as its alternatives: the pairs, and the rows for which there is no partner.
func (t *translator) join(op *plan.Join) (rows relation) {
	right := t.single(op.Right)
	candidates := right
	if op.Matches == plan.FirstMatch {
		candidates = t.firstCandidates(op)
	}
	width := len(op.Right.Schema())
	flags := func(found ldl.Term) []ldl.Term { // Found, and Several, which an assert has ruled out
		return []ldl.Term{found, ldl.False}[:len(op.Schema())-op.Found()]
	}
	for _, left := range t.few(op.Left, 2) {
		if op.Type != plan.Semi && op.Type != plan.Anti {
			if pair, ok := t.pair(op, left, candidates); ok {
				rows = append(rows, pair.giving(left.columns, pair.columns[:width], flags(ldl.True)))
			}
		}
		if op.Type == plan.Inner {
			continue
		}
		alone := t.partner(op.JoinSpec, left, right, false).exists().negated()
		if op.Type == plan.Semi {
			alone = alone.negated()
		}
		if alone.never {
			continue
		}
		d := left.require(alone.goals...)
		if op.Type == plan.Left || op.Type == plan.Full {
			d = d.giving(left.columns, nulls(width), flags(ldl.False))
		}
		rows = append(rows, d)
	}
	if op.Type == plan.Full {
		if alone := t.partner(op.JoinSpec, right, t.single(op.Left), true).exists().negated(); !alone.never {
			rows = append(rows, right.require(alone.goals...).giving(nulls(len(op.Left.Schema())), right.columns))
		}
	}
	return rows
}

// firstCandidates numbers the right rows of a join that takes only the first match: by key when the keys
// alone decide a match, else all together, in a schema of their own.
func (t *translator) firstCandidates(op *plan.Join) derivation {
	if op.Where == nil {
		by := make([]int, len(op.Keys))
		for i, key := range op.Keys {
			by[i] = key.Right
		}
		d := t.numbered(op.Right, by, op.Order)
		return d.require(&ldl.Compare{Op: ldl.Equal, Left: d.columns[len(d.columns)-1], Right: one})
	}
	d := t.numbered(op.Right, nil, op.Order)
	every := positions(len(op.Right.Schema()), func(int) bool { return true })
	schema := t.addSchema("ranked", ldl.Intermediate, append(namesAt(op.Right.Schema(), every), "place"))
	t.emit(schema, d.columns, d)
	return t.read(schema)
}

// pair joins a left row to its matches, and gives their columns.
func (t *translator) pair(op *plan.Join, left, right derivation) (derivation, bool) {
	m := t.partner(op.JoinSpec, left, right, false)
	d := derivation{slices.Concat(left.steps, m.steps), m.columns}
	if op.Matches == plan.FirstMatch && op.Where != nil {
		rival, place := t.partner(op.JoinSpec, left, right, false), len(m.columns)-1
		earlier := &ldl.Compare{Op: ldl.Less, Left: rival.columns[place], Right: m.columns[place]}
		d = d.require(&ldl.Not{Goals: rival.require(earlier).goalsFor(nil)})
	}
	return d, !m.never
}

// match is the rows of one side that go with a row of the other.
type match struct {
	derivation
	never bool
}

func (m match) exists() test { return test{m.goalsFor(nil), m.never} }

// partner copies inner into new variables, and adds what makes it match outer, which is the join's left side
// unless swapped. A key between two plain columns becomes one shared variable.
func (t *translator) partner(spec plan.JoinSpec, outer, inner derivation, swapped bool) match {
	renamed := map[ldl.Var]ldl.Var{}
	var compared []plan.JoinKey
	for _, key := range spec.Keys {
		if swapped {
			key.Left, key.Right = key.Right, key.Left
		}
		a, isPlainA := outer.columns[key.Left].(ldl.Var)
		b, isPlainB := inner.columns[key.Right].(ldl.Var)
		if _, taken := renamed[b]; isPlainA && isPlainB && !taken && !key.NullsEqual && !t.computed[a] && !t.computed[b] {
			renamed[b] = a
		} else {
			compared = append(compared, key)
		}
	}
	d := t.copyOf(inner, renamed)
	var conditions test
	for _, key := range compared {
		op := ldl.Equal
		if key.NullsEqual {
			op = ldl.Same
		}
		conditions = conditions.and(comparison(op, outer.columns[key.Left], d.columns[key.Right]))
	}
	if spec.Where != nil {
		row := slices.Concat(outer.columns, d.columns)
		if swapped {
			row = slices.Concat(d.columns, outer.columns)
		}
		conditions = conditions.and(is(true, spec.Where, row))
	}
	return match{d.require(conditions.goals...), conditions.never}
}

// copyOf returns a derivation in new variables, but for those already renamed.
func (t *translator) copyOf(d derivation, renamed map[ldl.Var]ldl.Var) derivation {
	rename := func(v ldl.Var) ldl.Var {
		if _, ok := renamed[v]; !ok {
			renamed[v] = t.variable(t.vars[v])
			t.computed[renamed[v]] = t.computed[v]
		}
		return renamed[v]
	}
	copied := derivation{columns: ldl.RenameTerms(d.columns, rename)}
	for i, goal := range ldl.RenameGoals(d.goals(), rename) {
		if d.steps[i].defines != nil {
			copied = copied.define(goal)
		} else {
			copied = copied.require(goal)
		}
	}
	return copied
}

func nulls(n int) []ldl.Term { return slices.Repeat([]ldl.Term{ldl.Null}, n) }
