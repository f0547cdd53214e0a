package portable

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// place is a point of a pass: after so many of its operators.
type place struct{ pass, after int64 }

// planPasses covers with passes every assert, and every operator whose rows do not follow from others.
// An aggregate's input goes first, since its pass costs nothing; then the longest chains.
func (l *layout) planPasses() {
	l.chooseTables()
	depth := map[plan.Op]int{}
	for _, op := range l.order {
		if len(op.Inputs()) > 0 {
			depth[op] = depth[l.inputs(op)[0]] + 1
		}
	}
	ends := slices.Clone(l.order)
	slices.SortStableFunc(ends, func(a, b plan.Op) int { return cmp.Compare(depth[b], depth[a]) })
	for _, op := range ends {
		if group, ok := op.(*plan.Group); ok && !l.isPlaced(l.resolve(group.In)) {
			l.addPass(l.resolve(group.In), group)
		}
	}
	for _, op := range ends {
		if _, isAssert := op.(*plan.Assert); !l.isPlaced(op) && (isAssert || l.terms(op) == nil) {
			l.addPass(op, nil)
		}
	}
}

func (l *layout) isPlaced(op plan.Op) bool {
	_, ok := l.places[op]
	return ok
}

// term is a number of rows, or so many times those of an operator.
type term struct {
	factor int64
	of     plan.Op
}

// terms says how an operator's rows follow from those of others, or returns nil.
func (l *layout) terms(op plan.Op) []term {
	inputs := l.inputs(op)
	switch op := op.(type) {
	case *plan.Values:
		return []term{{int64(len(op.Rows)), nil}}
	case *plan.Scan:
		if rows := l.leaves[op].Rows; rows != nil {
			return []term{{*rows, nil}}
		}
	case *plan.Project, *plan.Assert, *plan.Window, *plan.Union:
		terms := make([]term, len(inputs))
		for i, in := range inputs {
			terms[i] = term{1, in}
		}
		return terms
	case *plan.Join:
		if op.Matches != plan.AllMatches {
			return []term{{1, inputs[0]}}
		}
	case *plan.Filter:
		for _, other := range l.order {
			if twin, ok := other.(*plan.Filter); ok && twin.Where == op.Where && twin.In == op.In && l.isPlaced(twin) {
				if twin.Negated == op.Negated {
					return []term{{1, twin}}
				}
				return []term{{1, inputs[0]}, {-1, twin}}
			}
		}
	}
	return nil
}

// addPass adds the pass along the longest chain that leads to an operator and is in no other pass.
func (l *layout) addPass(end plan.Op, group *plan.Group) {
	base, chain := end, []plan.Op{}
	for streams(base) && !l.stored[base] && !l.isPlaced(base) {
		base, chain = l.inputs(base)[0], append(chain, base)
	}
	slices.Reverse(chain)
	if _, isScan := base.(*plan.Scan); isScan || l.stored[base] || l.isPlaced(base) {
		if n := runsAhead(chain, group != nil); n > 0 {
			base, chain = chain[n-1], chain[n:]
		}
	}
	p := &pass{layout: l, number: int64(len(l.passes)), task: l.owners[end], chain: chain}
	if group != nil {
		p.group = group
	}
	l.passes = append(l.passes, p)
	if _, isAssert := base.(*plan.Assert); !isAssert && !l.isPlaced(base) {
		l.places[base] = place{p.number, 0}
	}
	p.start(base)
	for i, op := range chain {
		l.places[op] = place{p.number, int64(i + 1)}
		p.advance(op, int64(i+1))
	}
}

// runsAhead returns how many operators at the head of a chain should really drop their rows. Counting the source
// apart costs little, while carrying most of its rows through joins for nothing could cost a lot.
func runsAhead(chain []plan.Op, isGrouped bool) (n int) {
	isJoin := func(op plan.Op) bool { return len(op.Inputs()) > 1 }
	for i, op := range chain {
		switch op := op.(type) {
		case *plan.Filter:
			if isGrouped || slices.ContainsFunc(chain, isJoin) {
				n = i + 1
			}
		case *plan.Join:
			if op.Matches == plan.AllMatches {
				return i + 1
			}
			return n
		case *plan.Assert:
			return n
		}
	}
	return n
}

func (l *layout) census(passes []*pass) string {
	var parts []string
	for _, p := range passes {
		if p.group != nil {
			parts = append(parts, p.foldedTallies()...)
		} else {
			parts = append(parts, fmt.Sprintf("SELECT * FROM (\n%s\n) AS pass_%d", l.query(p.task, p.tallies(), Numbered(4), nil), p.number))
		}
	}
	return strings.Join(parts, "\nUNION ALL\n")
}

func (l *layout) outcome(tallies []Tally) (map[plan.Op]int64, *Check) {
	for _, op := range l.order {
		at := l.places[op]
		left := func(t Tally) bool { return t.Pass == at.pass && t.Left == at.after && t.Rows > 0 }
		if assert, ok := op.(*plan.Assert); ok && slices.ContainsFunc(tallies, left) {
			return nil, l.check(assert)
		}
	}
	counts := map[plan.Op]int64{nil: 1}
	var count func(op plan.Op) int64
	count = func(op plan.Op) (rows int64) {
		if known, ok := counts[op]; ok {
			return known
		}
		if at, ok := l.places[op]; ok {
			for _, t := range tallies {
				if t.Pass == at.pass && t.Born <= at.after && (t.Left == 0 || t.Left > at.after) {
					rows += t.Rows
				}
			}
		} else {
			for _, term := range l.terms(op) {
				rows += term.factor * count(term.of)
			}
		}
		counts[op] = rows
		return rows
	}
	for _, task := range l.Process.WithGates() {
		for _, op := range task.Ops() {
			counts[op] = count(l.resolve(op))
		}
	}
	delete(counts, nil)
	return counts, nil
}

func (l *layout) check(assert *plan.Assert) *Check {
	c := &Check{Task: l.owners[assert], assert: assert}
	rows, order := failing(assert), []plan.SortKey(nil)
	if scan := l.scans[assert]; scan != nil {
		rows, order = plan.NewProject(rows, rows.Schema().Outputs()[len(scan.Schema()):]), []plan.SortKey{{Column: 0}}
		c.assert, c.scan = nil, scan
	}
	c.Schema = rows.Schema()
	c.Select = l.query(c.Task, rows, Numbered(len(c.Schema)), order) + "\nLIMIT 1"
	return c
}

func integer(n int64) expr.Expr { return expr.Const(expr.IntValue(n)) }
