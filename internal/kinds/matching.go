package kinds

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/flow"
	"millrace/internal/plan"
)

// matching is what a lookup and a join share: two sides, their matched columns, a condition and the columns taken.
type matching struct {
	left, right plan.Schema
	keys        []plan.JoinKey
	where       expr.Expr // over left then right; nil when there is none
	takes       []take
}

type take struct {
	name   string
	column int // of the right side
}

// readMatching reads match, where and take. rightName is what a condition calls the right side.
func readMatching(t *Task, left, right plan.Schema, rightName string) *matching {
	m := &matching{left: left, right: right}
	for _, entry := range t.get("match").Entries() {
		l, r := t.column("match", entry.Value, entry.Key, left), t.column("match", entry.Value, entry.Value.Text(), right)
		if l < 0 || r < 0 {
			continue
		}
		if _, ok := expr.Widen(left[l].Type, right[r].Type); !ok {
			t.Fail("match", entry.Value, expr.CodeType, fmt.Sprintf("cannot match %s (%s) with %s (%s)", left[l].Name, left[l].Type, right[r].Name, right[r].Type),
				"Put a convert task before this one, so that both have one type.")
			continue
		}
		m.keys = append(m.keys, plan.JoinKey{Left: l, Right: r})
	}
	if t.has("where") {
		m.where = t.condition("where", t.get("where"), "", expr.Scope{Env: t.Env, Column: m.resolver(t.Inputs[0].Task, rightName)})
	}
	for _, entry := range t.Settings.Get("take").Entries() {
		column := -1
		if !t.Faulty("take") || IsSet(entry.Value) {
			column = t.column("take", entry.Value, entry.Value.Text(), right)
		}
		m.takes = append(m.takes, take{entry.Key, column})
	}
	return m
}

// resolver finds a name on either side. One that both sides have needs its task's or store's id before it.
func (m *matching) resolver(leftName, rightName string) func(qualifier, name string) (expr.Expr, error) {
	both := slices.Concat(m.left, m.right)
	return func(qualifier, name string) (expr.Expr, error) {
		l, r := m.left.Index(name), m.right.Index(name)
		switch {
		case qualifier == "":
		case strings.EqualFold(qualifier, rightName):
			l = -1
		case strings.EqualFold(qualifier, leftName):
			r = -1
		case both.Index(flow.Dotted(qualifier, name)) >= 0:
			name = flow.Dotted(qualifier, name)
			l, r = m.left.Index(name), m.right.Index(name)
		default:
			return nil, &expr.Error{Code: expr.CodeUnknownName, Message: qualifier + " is neither side of this task", Suggestion: "Write " + leftName + " or " + rightName + "."}
		}
		switch {
		case l < 0 && r < 0:
			return nil, expr.UnknownColumn(name, both.Names())
		case l < 0:
			return both.Ref(len(m.left) + r), nil
		case r < 0 || slices.Contains(m.keys, plan.JoinKey{Left: l, Right: r}):
			return both.Ref(l), nil
		}
		column := expr.QuoteName(name)
		return nil, &expr.Error{Code: "ambiguous-column", Message: "both sides have a column " + name, Suggestion: "Write " + leftName + "." + column + " or " + rightName + "." + column + "."}
	}
}

// pairing returns the join's keys, each pair in one type, and its condition.
func (m *matching) pairing(joinType plan.JoinType) flow.Pairing {
	how := flow.Pairing{Type: joinType, Where: m.where}
	for _, key := range m.keys {
		l, r := m.left.Ref(key.Left), m.right.Ref(key.Right)
		common, _ := expr.Widen(l.Of, r.Of)
		how.On = append(how.On, flow.Match{Left: fit(l, common), Right: fit(r, common)})
	}
	return how
}

// taken adds the taken columns to outputs, reading the right side through ref.
func (m *matching) taken(outputs []plan.Output, ref func(int) *expr.Column) []plan.Output {
	for _, take := range m.takes {
		if take.column < 0 {
			outputs = flow.Set(outputs, take.name, unknown(take.name))
		} else {
			outputs = flow.Set(outputs, take.name, ref(take.column))
		}
	}
	return outputs
}

// fit gives a column a type that is known to be possible for it.
func fit(e expr.Expr, t expr.Type) expr.Expr {
	fitted, err := expr.Fit(e, t)
	if err != nil {
		return unknown(e.String())
	}
	return fitted
}
