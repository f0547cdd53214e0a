package eval

import (
	"context"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// joinIndex is the right side of a join, hashed by its keys.
type joinIndex struct {
	op      *plan.Join
	right   []plan.Row
	byKey   map[string][]int
	noRight plan.Row

	key  []byte // reused from row to row
	pair plan.Row
	hits []int
}

func newJoinIndex(op *plan.Join, right []plan.Row) *joinIndex {
	x := &joinIndex{op: op, byKey: map[string][]int{}, noRight: make(plan.Row, len(op.Right.Schema()))}
	return x.fill(right)
}

// fill replaces the rows of the index.
func (x *joinIndex) fill(right []plan.Row) *joinIndex {
	if x.op.Matches != plan.AllMatches {
		right = Sorted(right, x.op.Order)
	}
	x.right = right
	clear(x.byKey)
	for i, row := range right {
		if x.setKey(row, func(key plan.JoinKey) int { return key.Right }) {
			x.byKey[string(x.key)] = append(x.byKey[string(x.key)], i)
		}
	}
	return x
}

// setKey reports false for a row that can match nothing.
func (x *joinIndex) setKey(row plan.Row, side func(plan.JoinKey) int) bool {
	x.key = x.key[:0]
	for _, key := range x.op.Keys {
		value := row[side(key)]
		if value.IsNull() && !key.NullsEqual {
			return false
		}
		x.key = value.AppendKey(x.key)
	}
	return true
}

// matches returns the positions of the right rows that match, in order. They are good until the next call.
func (x *joinIndex) matches(left plan.Row) []int {
	if !x.setKey(left, func(key plan.JoinKey) int { return key.Left }) {
		return nil
	}
	candidates := x.byKey[string(x.key)]
	if x.op.Where == nil {
		return candidates
	}
	x.hits = x.hits[:0]
	for _, i := range candidates {
		x.pair = append(append(x.pair[:0], left...), x.right[i]...)
		if x.op.Where.Eval(x.pair).IsTrue() {
			x.hits = append(x.hits, i)
		}
	}
	return x.hits
}

func (x *joinIndex) join(ctx context.Context, left []plan.Row, r *room) ([]plan.Row, error) {
	out := r.list(0)
	var paired []bool
	if x.op.Type == plan.Full {
		paired = make([]bool, len(x.right))
	}
	for n, row := range left {
		if n%1024 == 1023 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		hits := x.matches(row)
		switch x.op.Type {
		case plan.Semi, plan.Anti:
			if (len(hits) > 0) == (x.op.Type == plan.Semi) {
				out = append(out, row)
			}
		case plan.Left:
			out = x.appendLeft(out, row, hits, r)
		case plan.Inner, plan.Full:
			for _, i := range hits {
				out = append(out, r.concat(row, x.right[i], nil))
				if paired != nil {
					paired[i] = true
				}
			}
			if len(hits) == 0 && x.op.Type == plan.Full {
				out = append(out, r.concat(row, x.noRight, nil))
			}
		}
	}
	for i, isPaired := range paired {
		if !isPaired {
			out = append(out, r.concat(make(plan.Row, len(x.op.Left.Schema())), x.right[i], nil))
		}
	}
	return out, nil
}

func (x *joinIndex) appendLeft(out []plan.Row, row plan.Row, hits []int, r *room) []plan.Row {
	flags := plan.Row{expr.BoolValue(len(hits) > 0), expr.BoolValue(len(hits) > 1)}
	if x.op.Matches != plan.SoleMatch {
		flags = flags[:1]
	}
	switch {
	case len(hits) == 0:
		return append(out, r.concat(row, x.noRight, flags))
	case x.op.Matches != plan.AllMatches:
		hits = hits[:1]
	}
	for _, i := range hits {
		out = append(out, r.concat(row, x.right[i], flags))
	}
	return out
}
