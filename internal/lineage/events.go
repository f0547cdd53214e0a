package lineage

import "millrace/internal/plan"

// starts holds, for each ETLet, the node that says whether it runs.
type starts []start

type start struct {
	*plan.ETLet
	node int32
}

func (all starts) of(process *plan.Process) (nodes []int32) {
	for _, s := range all {
		if s.Process == process {
			nodes = append(nodes, s.node)
		}
	}
	return nodes
}

func (b *builder) addETLets() (all starts) {
	if b.plan.Events == nil {
		return nil
	}
	for _, etlet := range b.plan.Events.ETLets {
		b.at = b.addOwner(plan.EventsPrefix+etlet.ID, "ETLet "+etlet.Name(), false)
		b.at.isBeside = true
		all = append(all, start{etlet, b.add(Decides)})
	}
	return all
}

// addTriggers lets the columns that an evaluator reads decide the rows of the ETLets that it starts, and of those after them.
func (b *builder) addTriggers(all starts) {
	if b.plan.Events == nil {
		return
	}
	nodes := map[*plan.Part]int32{}
	for _, s := range all {
		nodes[&s.Part] = s.node
	}
	b.setting = setting{}
	for _, evaluator := range b.plan.Events.Evaluators {
		b.at = b.addOwner(plan.EventsPrefix+evaluator.ID, "Evaluator "+evaluator.Name(), false)
		b.at.isBeside = true
		if evaluator.Result == nil {
			nodes[&evaluator.Part] = b.addGap("the evaluator has a fault")
			continue
		}
		metrics := b.exits[evaluator.Over]
		n := b.annotate(b.add(Decides, metrics.rows), condition, "", textf("%s", evaluator.Result))
		b.read(n, Decides, evaluator.Result, metrics.relation)
		nodes[&evaluator.Part] = n
	}
	for _, s := range all {
		for _, trigger := range s.Triggers {
			if trigger.Evaluator != nil {
				b.link(s.node, Decides, nodes[&trigger.Evaluator.Part])
			}
			if cause := trigger.Cause(); cause != nil {
				b.link(s.node, Decides, nodes[&cause.Part])
			}
		}
	}
}
