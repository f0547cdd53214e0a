package trail

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// match says which right rows of a join a left row meets, or why it meets none.
func match(join *Node, left Row) Finding {
	m, row, reference := join.matcher(), left.Values(), sourceOf(join.Inputs[1])
	if hits := m.matches(row); len(hits) > 0 {
		first := Row{join.Inputs[1], hits[0]}.Text()
		switch {
		case m.Type == plan.Anti:
			return say(Dropped, "A row of %s takes it away: %s.", reference, first)
		case len(hits) == 1:
			return say(Dropped, "It matches the row of %s with %s.", reference, first)
		}
		return say(Dropped, "It matches %s of %s; the first has %s.", count(len(hits)), reference, first)
	}
	if candidates := m.candidates(row); len(candidates) > 0 {
		why := evaluate(m.Where, slices.Concat(left.Schema, m.Right.Schema()), slices.Concat(row, m.rows[candidates[0]]))
		why.Sentences = append(say(Dropped, "%s has %s to compare it with, but none meets the condition. For the first:", reference, count(len(candidates))).Sentences, why.Sentences...)
		return why
	}
	if len(m.Keys) == 0 {
		return say(Dropped, "%s has no rows.", reference)
	}
	f := say(Dropped, "%s has no match for %s.", reference, values(left.Schema, row, named(join.Inputs[0], m.left)))
	if m.Type == plan.Anti {
		return f
	}
	var pairs []string
	for _, key := range m.Keys {
		pairs = append(pairs, left.Schema.Ref(key.Left).String()+" = "+m.Right.Schema().Ref(key.Right).String())
		if row[key.Left].IsNull() && !key.NullsEqual {
			f = f.and("%s is NULL, and NULL matches nothing.", left.Schema[key.Left].Name)
		}
	}
	f.Condition = strings.Join(pairs, " AND ")
	if len(f.Sentences) > 1 {
		return f
	}
	return hint(f, join, row)
}

// named leaves out the key columns that only count equal rows.
func named(n *Node, columns []int) []int {
	window, ok := n.Op.(*plan.Window)
	if !ok || len(columns) == 1 {
		return columns
	}
	return slices.DeleteFunc(slices.Clone(columns), func(at int) bool { return at >= len(window.In.Schema()) })
}

// hint looks for the row that was most likely meant.
func hint(f Finding, join *Node, left plan.Row) Finding {
	m, right := join.matcher(), join.Inputs[1]
	key := keyOf(left, m.left)
	if filter, ok := right.Op.(*plan.Filter); ok {
		if at := slices.IndexFunc(right.Inputs[0].Rows, func(row plan.Row) bool { return keyOf(row, m.right) == key }); at >= 0 {
			f = f.and("A row has that key, but is left out of the reference:")
			f.Sentences = append(f.Sentences, evaluate(filter.Where, right.Schema, right.Inputs[0].Rows[at]).Sentences...)
			return f
		}
	}
	for _, slip := range slips {
		for _, row := range m.rows {
			if !slices.ContainsFunc(m.Keys, func(key plan.JoinKey) bool { return !alike(left[key.Left], row[key.Right], slip.fold) }) {
				return f.and("It has %s, which differs only in %s.", values(right.Schema, row, m.right), slip.name)
			}
		}
	}
	return f
}

var slips = []struct {
	name string
	fold func(string) string
}{
	{"case", strings.ToLower},
	{"spaces", withoutSpaces},
	{"case and spaces", func(s string) string { return strings.ToLower(withoutSpaces(s)) }},
	{"leading zeros", func(s string) string { return strings.TrimLeft(s, "0") }},
	{"accents or punctuation", lettersOf},
}

func alike(a, b expr.Value, fold func(string) string) bool {
	if a.Kind() != expr.Text || b.Kind() != expr.Text {
		return a.IsNull() == b.IsNull() && expr.Compare(a, b) == 0
	}
	return fold(a.Text()) == fold(b.Text())
}

func withoutSpaces(s string) string { return strings.Join(strings.Fields(s), "") }

func lettersOf(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFD.String(s))
}

// unused says why a right row of a join is part of no result.
func unused(join *Node, right Row) Finding {
	m, met := join.matcher(), 0
	for _, left := range join.Inputs[0].Rows {
		if slices.Contains(m.matches(left), right.At) {
			met++
		}
	}
	flow := sourceOf(join.Inputs[0])
	switch {
	case met == 0 && len(m.Keys) > 0:
		return say(Dropped, "No row of %s matches its %s.", flow, values(right.Schema, right.Values(), named(right.Node, m.right)))
	case met == 0:
		return say(Dropped, "No row of %s matches it.", flow)
	case m.Type == plan.Anti:
		return say(Dropped, "It takes away %s of %s, and does not go on itself.", count(met), flow)
	case m.Type == plan.Semi:
		return say(Dropped, "It lets %s of %s through, and does not go on itself.", count(met), flow)
	}
	return say(Dropped, "It matches %s of %s, but another match comes first.", count(met), flow)
}

// sourceOf names the store or the task that a side of a join comes from.
func sourceOf(n *Node) string {
	switch op := n.Op.(type) {
	case *plan.Scan:
		return op.Store.Name()
	case *plan.Inlet:
		if scan, ok := op.From.Op.(*plan.Scan); ok {
			return scan.Store.Name()
		}
		return op.From.Task.Name()
	}
	if len(n.Inputs) == 0 {
		return "the listed values"
	}
	return sourceOf(n.Inputs[0])
}
