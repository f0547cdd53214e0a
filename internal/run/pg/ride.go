package pg

import (
	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/db"
)

// ride is a write's query with the counts and checks on its way built in. An INSERT cannot give more than the number of
// its rows, so each filter ticks a counter for the rows that it drops, and an assert that fails divides by zero.
// PostgreSQL runs an INSERT without parallel workers in any case.
type ride struct {
	*attempt
	last     plan.Op
	counters []string // one for each filter, the first first
}

// way lists the nodes from a root to one that streams from it.
func (a *attempt) way(node plan.Op) []plan.Op {
	if !a.streams(node) {
		return []plan.Op{node}
	}
	return append(a.way(node.Inputs()[0]), node)
}

// board takes on the open questions on the way to a node, so that no census asks them. It is nil if there are none.
func (a *attempt) board(last plan.Op) (r *ride) {
	for _, node := range a.way(last) {
		if _, ok := a.count(node); !ok {
			a.known[a.origin(node)], r = 0, &ride{attempt: a, last: last}
		}
		_, checked := a.failures[node]
		if _, isAssert := node.(*plan.Assert); isAssert && !checked {
			a.failures[node], r = 0, &ride{attempt: a, last: last}
		}
	}
	return r
}

// start returns the rows for one evaluation.
func (r *ride) start() (rows plan.Op, err error) {
	r.counters = nil
	for _, node := range r.way(r.last) {
		switch node := node.(type) {
		case *plan.Filter:
			counter, err := r.space.NewCounter()
			if err != nil {
				return nil, err
			}
			r.counters = append(r.counters, counter)
			test := " IS TRUE"
			if node.Negated {
				test = " IS NOT TRUE"
			}
			rows = r.gate(rows, node.Where, "CASE WHEN ", test+" THEN 1 ELSE 0 * "+db.Tick(counter)+" END <> 0")
		case *plan.Assert:
			rows = r.gate(rows, isSet(node.Failure), "1 / (", " IS NOT TRUE)::int <> 0")
		case *plan.Project, *plan.Window, *plan.Join:
			switch {
			case rows == nil:
				rows = r.fenced(r.rows(node))
			case len(node.Inputs()) == 2:
				rows = over(node, rows, r.rows(node.Inputs()[1]))
			default:
				rows = over(node, rows)
			}
		default:
			if rows = r.rows(node); len(rows.Inputs()) > 0 {
				rows = r.fenced(rows)
			}
		}
	}
	return rows, nil
}

// gate keeps the rows that meet a condition round a value. The planner can move no later condition before it, and
// takes one with <> to keep nearly all rows, so that it does not mistake the large side of a join for the small.
func (r *ride) gate(rows plan.Op, value expr.Expr, before, after string) plan.Op {
	schema := rows.Schema()
	valued := plan.NewProject(rows, append(schema.Outputs(), plan.Output{Name: "value", Expr: value}))
	return r.leaf("SELECT "+db.Numbered(len(schema))+r.from(valued, nil)+" WHERE "+before+column(len(schema))+after+" OFFSET 0", schema)
}

// arrive works the counts back from the rows that were written.
func (r *ride) arrive(rows int64) error {
	dropped, err := r.space.Ticks(r.counters)
	if err != nil {
		return err
	}
	for node := r.last; ; node = node.Inputs()[0] {
		r.known[r.origin(node)] = rows
		if _, isFilter := node.(*plan.Filter); isFilter {
			rows, dropped = rows+dropped[len(dropped)-1], dropped[:len(dropped)-1]
		}
		if !r.streams(node) {
			return nil
		}
	}
}
