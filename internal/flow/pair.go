package flow

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Match is two expressions of one type that must be equal: one over the left rows, one over the right.
type Match struct {
	Left, Right expr.Expr
	NullsEqual  bool
}

// Pairing says how to join two flows.
type Pairing struct {
	Type    plan.JoinType
	On      []Match
	Where   expr.Expr // over the left columns followed by the right ones; may be nil
	Matches plan.Matches
	Order   []plan.SortKey // over the right columns, for the first match
}

// Paired is the result of a join. The left columns keep their positions.
type Paired struct {
	Flow
	// Check is to be added to the task's checks when it is not nil: it aborts when Where fails for a pair.
	Check *plan.Assert

	join *plan.Join
}

// Right reads a column of the right flow.
func (p Paired) Right(i int) *expr.Column { return p.Ref(p.RightAt(i)) }

// RightAt is the position of a column of the right flow.
func (p Paired) RightAt(i int) int { return len(p.join.Left.Schema()) + i }

// Found is true of a row of a left join that had a match.
func (p Paired) Found() *expr.Column { return p.Ref(p.join.Found()) }

// Several is true of a row that had more than its sole match.
func (p Paired) Several() *expr.Column { return p.Ref(p.join.Several()) }

// Pair joins two flows.
func Pair(left, right Flow, how Pairing) Paired {
	leftWidth := len(left.Schema())
	var leftKeys, rightKeys []expr.Expr
	for _, match := range how.On {
		leftKeys, rightKeys = append(leftKeys, match.Left), append(rightKeys, match.Right)
	}
	left, leftAt := left.Columns(leftKeys...)
	right, rightAt := right.Columns(rightKeys...)
	spec := plan.JoinSpec{Type: how.Type, Matches: how.Matches, Order: how.Order}
	for i, match := range how.On {
		spec.Keys = append(spec.Keys, plan.JoinKey{Left: leftAt[i], Right: rightAt[i], NullsEqual: match.NullsEqual})
	}
	var paired Paired
	if how.Where != nil {
		added := len(left.Schema()) - leftWidth
		spec.Where = Moved(how.Where, func(i int) int {
			if i >= leftWidth {
				return i + added
			}
			return i
		})
		if failure := expr.FailureOf(spec.Where); failure != nil {
			paired.Check = plan.NewAssert(plan.NewJoin(left.Op, right.Op, plan.JoinSpec{Type: plan.Inner, Keys: spec.Keys}), failure)
		}
	}
	paired.join = plan.NewJoin(left.Op, right.Op, spec)
	paired.Op = paired.join
	if how.Type != plan.Full {
		paired.Order = left.Order
	}
	return paired
}

// Swapped returns the pairing with its sides changed, for a right join.
func (how Pairing) Swapped(leftWidth, rightWidth int) Pairing {
	how.On = slices.Clone(how.On)
	for i, match := range how.On {
		how.On[i].Left, how.On[i].Right = match.Right, match.Left
	}
	how.Where = Moved(how.Where, func(i int) int { return (i + rightWidth) % (leftWidth + rightWidth) })
	return how
}

// Union adds the rows of flows whose columns have the same types.
func Union(flows []Flow) Flow {
	if len(flows) == 1 {
		return Of(flows[0].Op)
	}
	ops := make([]plan.Op, len(flows))
	for i, f := range flows {
		ops[i] = f.Op
	}
	return Of(plan.NewUnion(ops...))
}

// Subtract takes away one equal left row for each right row; with keepCommon it keeps those rows instead.
// Both flows have the same types and no hidden columns.
func Subtract(left, right Flow, keepCommon bool) Flow {
	all := left.Schema().Visible()
	left, right = left.Number(all, nil), right.Number(all, nil)
	how := Pairing{Type: plan.Anti}
	if keepCommon {
		how.Type = plan.Semi
	}
	for i := range left.Schema() {
		how.On = append(how.On, Match{left.Ref(i), right.Ref(i), true})
	}
	return Pair(left, right, how).Unordered()
}
