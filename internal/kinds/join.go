package kinds

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
	"millrace/model"
)

var join = &Kind{
	Name: "join", Title: "Join", Help: "Pairs the rows of two flows.", Group: groupCombine, Class: plan.Joining,
	Settings: []Setting{
		fromSetting, withSetting,
		{Key: "type", Label: "Type", Type: Choice, Choices: []string{"inner", "left", "right", "full", "semi", "anti", "cross"}, Help: "Semi keeps the left rows that have a match, and anti those that have none. After an outer join a matched column holds whichever side has it."},
		{Key: "match", Label: "Match", Type: ColumnPairs, KeysOf: FlowSide, Of: ReferenceSide, Help: "A left column and the right column that it must equal. NULL matches nothing. A cross join has none."},
		{Key: "where", Label: "Where", Type: Predicate, Of: ReferenceSide, Help: "A further condition on a pair. Write TASK.COLUMN for a name that both sides have."},
		{Key: "take", Label: "Take", Type: Takes, Of: ReferenceSide, When: Condition{"type", []string{"inner", "left", "right", "full", "cross"}}, Help: "A column to add or replace, and the right column that fills it. Without it, every right column but the matched ones."},
	},
	Exits:   []Exit{mainExit},
	Example: "{kind: join, from: lines, with: orders, type: left, match: {order_no: order_no}}",
	lower:   lowerJoin,
}

func lowerJoin(t *Task) {
	if t.Faulty("type") {
		return
	}
	left, right, joinType := t.in("from"), t.in("with").Unordered(), t.choice("type")
	switch {
	case joinType == "cross" && t.has("match"):
		t.refuse("match", "a cross join has no match", "Remove it, or choose another type.")
	case joinType != "cross" && !t.has("match") && !t.has("where") && !t.Failed():
		t.Fail("match", t.get("match"), "missing-setting", "a join needs its match setting", "Pair a left column with a right one, or choose the type cross.")
	}
	m := readMatching(t, left.Schema(), right.Schema(), t.Inputs[1].Task)
	if joinType == "semi" || joinType == "anti" {
		paired := flow.Pair(left, right, m.pairing(plan.JoinType(joinType)))
		t.check(paired.Check)
		t.exit(plan.Main, paired.Flow)
		return
	}
	if t.Settings.Get("take").Shape() != model.Mapping && (t.Faulty("match") || !m.takeUnmatched(t)) {
		return
	}
	outputs := left.Outputs()
	var paired flow.Paired
	var rightRef func(int) *expr.Column
	switch joinType {
	case "right":
		paired = flow.Pair(right, left, m.pairing(plan.Left).Swapped(len(m.left), len(m.right)))
		rightRef = paired.Ref
		for i, at := range m.left.Visible() {
			outputs[i].Expr = paired.Right(at)
		}
	case "cross":
		paired = flow.Pair(left, right, m.pairing(plan.Inner))
		rightRef = paired.Right
	default:
		paired = flow.Pair(left, right, m.pairing(plan.JoinType(joinType)))
		rightRef = paired.Right
	}
	if joinType == "right" || joinType == "full" {
		for _, key := range m.keys {
			matched := &outputs[flow.IndexOf(outputs, m.left[key.Left].Name)]
			if either, err := expr.Apply("coalesce", matched.Expr, rightRef(key.Right)); err == nil {
				matched.Expr = either
			}
		}
	}
	t.check(paired.Check)
	t.exit(plan.Main, paired.Compute(m.taken(outputs, rightRef)))
}

// takeUnmatched takes every right column but the matched ones, unless one would hide a left column.
func (m *matching) takeUnmatched(t *Task) bool {
	for i, column := range m.right {
		if slices.ContainsFunc(m.keys, func(key plan.JoinKey) bool { return key.Right == i }) {
			continue
		}
		if m.left.Index(column.Name) >= 0 {
			t.Fail("take", t.get("take"), "duplicate-column", "both sides have a column "+column.Name, "Under take, list the right columns that you want, each with a name of its own.")
			return false
		}
		m.takes = append(m.takes, take{column.Name, i})
	}
	return true
}
