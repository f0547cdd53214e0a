package lineage

import (
	"slices"

	"millrace/internal/plan"
)

// Needs holds the stores and processes that something depends on, each with the columns concerned:
// those of a store that are used, and those that a process writes.
type Needs map[plan.Party][]string

// Needs says what a store's rows or a process's writes depend on: directly, or else all the way back.
// A column that only breaks ties does not count.
func (g *Graph) Needs(party plan.Party, allTheWay bool) Needs {
	parties := g.parties()
	reached := make([]bool, len(g.nodes))
	var stack []int32
	for n, at := range g.nodes {
		if o := g.owners[at.owner]; parties[at.owner] == party && (o.IsStore || o.task.Class == plan.DataOutput) {
			reached[n], stack = true, append(stack, int32(n))
		}
	}
	needs := Needs{}
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if other := parties[g.nodes[n].owner]; other != party && other.ID != "" {
			if needs[other] = nil; !allTheWay {
				continue
			}
		}
		for _, packed := range g.before.Of(n) {
			if next := packed >> howBits; !reached[next] && How(packed&(1<<howBits-1)) != Ties {
				reached[next], stack = true, append(stack, next)
			}
		}
	}
	for i, o := range g.owners {
		if _, isNeeded := needs[parties[i]]; isNeeded && (o.IsStore || o.task.Class == plan.DataOutput) {
			needs[parties[i]] = o.addReached(needs[parties[i]], reached)
		}
	}
	return needs
}

func (o *owner) addReached(names []string, reached []bool) []string {
	for _, p := range o.ports {
		for i, column := range p.schema {
			if !column.Hidden && reached[p.columns[i]] && !slices.Contains(names, column.Name) {
				names = append(names, column.Name)
			}
		}
	}
	return names
}

// parties gives, for each owner, its store or its task's process. A table that only a query names has neither.
func (g *Graph) parties() []plan.Party {
	processes := map[*plan.Task]string{}
	for _, process := range g.plan.Processes {
		for _, task := range process.Tasks {
			processes[task] = process.ID
		}
	}
	parties := make([]plan.Party, len(g.owners))
	for i, o := range g.owners {
		if o.store != nil {
			parties[i] = plan.Party{Sort: plan.AStore, ID: o.store.ID}
		} else if id := processes[o.task]; id != "" {
			parties[i] = plan.Party{Sort: plan.AProcess, ID: id}
		}
	}
	return parties
}
