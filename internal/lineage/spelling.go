package lineage

import (
	"fmt"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// lazy is a text that is made only if it is shown, as few are.
type lazy func() string

func (l lazy) String() string { return l() }

func joined[T fmt.Stringer](parts []T, separator string) lazy {
	return func() string {
		texts := make([]string, len(parts))
		for i, part := range parts {
			texts[i] = part.String()
		}
		return strings.Join(texts, separator)
	}
}

func listOf(exprs []expr.Expr) lazy { return joined(exprs, ", ") }

// spell returns an aggregate or a window function as its author wrote it, without the helping columns that hold its arguments.
func (b *builder) spell(e expr.Expr, in plan.Op) expr.Expr {
	return expr.Rewrite(e, func(part expr.Expr) expr.Expr {
		if column, ok := part.(*expr.Column); ok {
			return b.spellAt(column.Index, in)
		}
		return nil
	})
}

// spellAt returns what a column was computed from, if it is a helping one. Its own step is then left out.
func (b *builder) spellAt(at int, in plan.Op) expr.Expr {
	e := helped(at, in)
	if e == nil {
		return in.Schema().Ref(at)
	}
	if n := b.nodes[b.ops[in].columns[at]]; n.note != none && n.owner == b.at.index {
		b.notes[n.note].text = nil
	}
	return e
}

// helped returns the expression of a hidden column, or nil.
func helped(at int, op plan.Op) expr.Expr {
	if !op.Schema()[at].Hidden {
		return nil
	}
	switch op := op.(type) {
	case *plan.Assert:
		return helped(at, op.In)
	case *plan.Project:
		if column, ok := op.Exprs[at].(*expr.Column); ok {
			return helped(column.Index, op.In)
		}
		return op.Exprs[at]
	}
	return nil
}

func spellAll(positions []int, in plan.Op) lazy {
	exprs := make([]expr.Expr, len(positions))
	for i, at := range positions {
		if exprs[i] = helped(at, in); exprs[i] == nil {
			exprs[i] = in.Schema().Ref(at)
		}
	}
	return listOf(exprs)
}

func (b *builder) spellOrder(keys []plan.SortKey, in plan.Op) lazy {
	parts := make([]lazy, len(keys))
	for i, key := range keys {
		format := "%s"
		if key.Descending {
			format += " desc"
		}
		parts[i] = textf(format, b.spellAt(key.Column, in))
	}
	return joined(parts, ", ")
}
