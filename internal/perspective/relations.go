package perspective

import (
	"context"
	"slices"

	"millrace/internal/lineage"
	"millrace/internal/plan"
)

// Relation says that one party depends on another, or is suitable to stand in for it.
type Relation struct {
	From  Link     `json:"from"`
	To    Link     `json:"to"`
	As    string   `json:"as"`            // dependent or suitable
	Wrt   []string `json:"wrt,omitempty"` // the columns of To that are concerned
	DueTo string   `json:"due_to,omitempty"`
	// Derived is set for a dependency that follows from the flows, and is not just stated.
	Derived bool `json:"derived"`
	// Via lists the parties in between, on a shortest way from From. A direct relation has none.
	Via []Link `json:"via,omitempty"`
}

const dependent, suitable = "dependent", "suitable"

// Relations lists every direct relation, or with transitive also those that follow from them.
func (d *Design) Relations(ctx context.Context, transitive bool) (all []Relation) {
	for _, party := range d.parties {
		all = slices.Concat(all, d.dependencies(ctx, party, transitive), d.stated(party, suitable))
	}
	return all
}

// stated lists what the roles of a party say.
func (d *Design) stated(party plan.Party, as string) (relations []Relation) {
	for _, role := range d.plan.Purpose.Roles {
		for _, r := range role.Relations {
			if to := d.playerOf(r.To); role.Player == party && to != party && r.Suitable == (as == suitable) {
				relations = append(relations, Relation{From: d.link(party), To: d.link(to), As: as, Wrt: r.Wrt, DueTo: r.DueTo})
			}
		}
	}
	return relations
}

// given lists the dependencies that the flows do not show: the stated ones, and a concept's on its stores.
func (d *Design) given(party plan.Party) []Relation {
	relations := d.stated(party, dependent)
	for _, store := range d.stores(party) {
		if party.Sort == plan.AConcept {
			relations = append(relations, Relation{From: d.link(party), To: d.link(storeParty(store)), As: dependent, Derived: true})
		}
	}
	return relations
}

// directly lists a party's direct dependencies. One that is both derived and stated is there once, with its reason.
func (d *Design) directly(party plan.Party) []Relation {
	relations, known := d.direct[party]
	if known {
		return relations
	}
	needs := d.graph.Needs(party, false)
	for _, other := range d.parties {
		if columns, isNeeded := needs[other]; isNeeded {
			relations = append(relations, Relation{From: d.link(party), To: d.link(other), As: dependent, Wrt: columns, Derived: true})
		}
	}
	for _, r := range d.given(party) {
		at := slices.IndexFunc(relations, func(other Relation) bool { return other.To == r.To })
		if at < 0 {
			relations = append(relations, r)
			continue
		}
		same := &relations[at]
		if same.DueTo != "" && r.DueTo != "" {
			same.DueTo += "; "
		}
		same.Wrt, same.DueTo, same.Derived = merged(same.Wrt, r.Wrt), same.DueTo+r.DueTo, same.Derived || r.Derived
	}
	d.direct[party] = relations
	return relations
}

func merged(names, more []string) []string {
	names = slices.Clone(names)
	for _, name := range more {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// flowsInto follows the lineage alone, column by column, so that two flows of one process are not mixed up.
func (d *Design) flowsInto(party plan.Party) lineage.Needs {
	if d.derived[party] == nil {
		d.derived[party] = d.graph.Needs(party, true)
	}
	return d.derived[party]
}

// closure is all that a party depends on. The lineage is followed anew from the end of each given dependency.
func (d *Design) closure(party plan.Party) lineage.Needs {
	all, followed, met := lineage.Needs{}, map[plan.Party]bool{}, map[plan.Party]bool{}
	var follow, meet func(plan.Party)
	follow = func(from plan.Party) {
		if followed[from] {
			return
		}
		followed[from] = true
		meet(from)
		for _, other := range d.parties {
			if columns, isNeeded := d.flowsInto(from)[other]; isNeeded {
				all[other] = merged(all[other], columns)
				meet(other)
			}
		}
	}
	meet = func(at plan.Party) {
		if met[at] {
			return
		}
		met[at] = true
		for _, r := range d.given(at) {
			if _, isDerived := d.flowsInto(at)[r.To.Party()]; isDerived && r.Wrt == nil {
				continue // it only gives the reason
			}
			all[r.To.Party()] = merged(all[r.To.Party()], r.Wrt)
			follow(r.To.Party())
		}
	}
	follow(party)
	return all
}

// dependencies lists the nearest first.
func (d *Design) dependencies(ctx context.Context, party plan.Party, transitive bool) []Relation {
	if ctx.Err() != nil {
		return nil
	}
	relations := slices.Clone(d.directly(party))
	if !transitive {
		return relations
	}
	all := d.closure(party)
	delete(all, party)
	for _, r := range relations {
		delete(all, r.To.Party())
	}
	for i := 0; i < len(relations); i++ {
		near := relations[i]
		for _, next := range d.directly(near.To.Party()) {
			if columns, isNeeded := all[next.To.Party()]; isNeeded {
				delete(all, next.To.Party())
				via := append(slices.Clone(near.Via), near.To)
				relations = append(relations, Relation{From: near.From, To: next.To, As: dependent, Wrt: columns, Derived: near.Derived && next.Derived, Via: via})
			}
		}
	}
	return relations
}
