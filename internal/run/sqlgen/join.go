package sqlgen

import (
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// streams reports whether a join can be written so that DuckDB reads all of one side as it comes.
// Only an outer hash join is sure to: any other stops early when its build side is empty.
func streams(op *plan.Join) bool {
	return len(op.Keys) > 0 && (op.Where == nil || op.Type != plan.Semi && op.Type != plan.Anti)
}

// pairing is the two sides of a join, which are l and r in its SQL.
type pairing struct {
	*plan.Join
	node        *node
	left, right relation
	on          string
}

func (w *writer) join(n *node, op *plan.Join) relation {
	p := pairing{op, n, w.read(n.inputs[0]), w.read(n.inputs[1]), joinCondition(op)}
	if p.right.ordinals = 0; !n.ordered {
		p.left.ordinals = 0
	}
	switch {
	case op.Type == plan.Semi || op.Type == plan.Anti:
		return w.sift(p)
	case op.Type == plan.Full:
		return w.pair(p, p.left.name+" AS l FULL JOIN "+p.right.name+" AS r")
	case op.Type == plan.Inner:
		return w.inner(p)
	case op.Matches == plan.AllMatches:
		return w.pair(p, p.left.name+" AS l LEFT JOIN "+marked(p.right)+" AS r", found)
	case op.Where != nil || len(op.Keys) == 0:
		return w.firstPair(p)
	}
	return w.lookUp(p)
}

const found = "r.found IS NOT NULL"

func marked(r relation) string {
	return "(SELECT " + list(r.all(), []string{"true AS found"}) + " FROM " + r.name + ")"
}

func joinCondition(op *plan.Join) string {
	var parts []string
	for _, key := range op.Keys {
		equals := " = "
		if key.NullsEqual {
			equals = " IS NOT DISTINCT FROM "
		}
		parts = append(parts, "l."+column(key.Left)+equals+"r."+column(key.Right))
	}
	if width := len(op.Left.Schema()); op.Where != nil {
		spelling := expr.SQLWriter{Column: func(i int) string {
			if i < width {
				return "l." + column(i)
			}
			return "r." + column(i-width)
		}}
		parts = append(parts, spelling.Write(op.Where))
	}
	if len(parts) == 0 {
		return "true"
	}
	return strings.Join(parts, " AND ")
}

// pair adds a step with the left columns, the right ones and some more.
func (w *writer) pair(p pairing, from string, more ...string) relation {
	out := p.left
	values := slices.Concat(qualified("l", p.left.columns()), qualified("r", p.right.columns()), more)
	out.width, out.ties = len(values), out.ties || p.Matches == plan.AllMatches
	values = append(values, qualified("l", out.ordinalList())...)
	out.name = w.step(p.node, "SELECT "+list(renamed(values, out.all()))+" FROM "+from+" ON "+p.on)
	return out
}

// keepMarked filters on the last column, and drops it.
func (w *writer) keepMarked(n *node, in relation) relation {
	in.width--
	return in.divert("NOT "+column(in.width), w.call(w.hookOf(n)))
}

func (w *writer) inner(p pairing) relation {
	switch {
	case !streams(p.Join):
		return w.pair(p, p.left.name+" AS l JOIN "+p.right.name+" AS r")
	case p.node.swapped:
		return w.keepMarked(p.node, w.pair(p, p.right.name+" AS r LEFT JOIN "+marked(p.left)+" AS l", "l.found IS NOT NULL"))
	}
	return w.keepMarked(p.node, w.pair(p, p.left.name+" AS l LEFT JOIN "+marked(p.right)+" AS r", found))
}

func (p pairing) rightKeys() []string {
	var keys []string
	for _, key := range p.Keys {
		if !slices.Contains(keys, column(key.Right)) {
			keys = append(keys, column(key.Right))
		}
	}
	return keys
}

// sift is a semi or an anti join.
func (w *writer) sift(p pairing) relation {
	var out relation
	matches := p.right.name
	if p.right.width = 0; !streams(p.Join) {
		out = w.pair(p, p.left.name+" AS l "+strings.ToUpper(string(p.Type))+" JOIN "+matches+" AS r")
	} else {
		wanted := found
		if p.Type == plan.Anti {
			wanted = "r.found IS NULL"
		}
		matches = w.step(p.node, "SELECT "+list(p.rightKeys())+", true AS found FROM "+matches+clause("GROUP BY", p.rightKeys()))
		out = w.keepMarked(p.node, w.pair(p, p.left.name+" AS l LEFT JOIN "+matches+" AS r", wanted))
	}
	out.ties = p.left.ties
	return out
}

// lookUp is a left join on keys alone that takes one match. The right side is cut to one row for each key.
func (w *writer) lookUp(p pairing) relation {
	keys, items := p.rightKeys(), p.right.columns()
	if p.Matches == plan.FirstMatch {
		first := "row_number() OVER (PARTITION BY " + list(keys) + clause("ORDER BY", sortKeys("c", p.Order)) + ") = 1"
		matches := w.step(p.node, "SELECT "+list(items)+", true AS found FROM "+p.right.name+" QUALIFY "+first)
		return w.pair(p, p.left.name+" AS l LEFT JOIN "+matches+" AS r", found)
	}
	for i, item := range items { // which of several is taken does not matter: the process aborts
		if !slices.Contains(keys, item) {
			items[i] = "any_value(" + item + ") AS " + item
		}
	}
	matches := w.step(p.node, "SELECT "+list(items)+", count(*) > 1 AS several FROM "+p.right.name+clause("GROUP BY", keys))
	return w.pair(p, p.left.name+" AS l LEFT JOIN "+matches+" AS r", "r.several IS NOT NULL", "r.several IS TRUE")
}

// firstPair is a left join that takes one match, where matching depends on more than keys. It numbers the left rows.
func (w *writer) firstPair(p pairing) relation {
	left := w.step(p.node, "SELECT "+list(p.left.all(), []string{"row_number() OVER () AS serial"})+" FROM "+p.left.name)
	more := []string{found}
	if p.Matches == plan.SoleMatch {
		more = append(more, "count(*) OVER (PARTITION BY l.serial) > 1")
	}
	p.on += " QUALIFY row_number() OVER (PARTITION BY l.serial" + clause("ORDER BY", sortKeys("r.c", p.Order)) + ") = 1"
	return w.pair(p, left+" AS l LEFT JOIN "+marked(p.right)+" AS r", more...)
}
