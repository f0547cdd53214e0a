package portable

import (
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Guess spares a load from making its joins twice, once to count and once to write. It supposes that no row leaves
// the chain of operators before a write, as when every lookup finds its one row.
type Guess struct {
	// Census is like the Program's, but does not follow that chain.
	Census string
	// Rows is like the Program's, but lacks the rows that fail a check on that chain. So if it gives as many rows as
	// Outcome expects of the write, the guess was right. If not, the Program's census has to be run.
	Rows string
}

// Guess returns nil if there is little to spare.
func (p *Program) Guess(w *plan.Write) *Guess {
	end := p.resolve(w.In)
	for !p.isPlaced(end) {
		if _, isProject := end.(*plan.Project); !isProject || p.stored[end] {
			return nil
		}
		end = p.inputs(end)[0]
	}
	at := p.places[end]
	full := p.passes[at.pass]
	isJoin := func(op plan.Op) bool { return len(op.Inputs()) > 1 }
	if full.group != nil || full.births != nil || at.after != int64(len(full.chain)) || !slices.ContainsFunc(full.chain, isJoin) {
		return nil
	}
	short := &pass{layout: p.layout, number: full.number, task: full.task}
	short.start(full.base)
	passes := slices.Clone(p.passes)
	passes[at.pass] = short
	guess := &Guess{Census: p.census(passes)}

	schema := full.rows.Schema()
	stayed := plan.NewFilter(full.rows, expr.Must("IS NULL", schema.Ref(full.width())))
	p.standIns[end] = plan.NewProject(stayed, schema[:full.width()].Outputs())
	defer delete(p.standIns, end)
	guess.Rows = p.Rows(w)
	return guess
}
