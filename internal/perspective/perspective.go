// Package perspective shows a store or a process from three sides: why it exists, what it is, and how it is carried out.
package perspective

import (
	"context"
	"fmt"

	"millrace/internal/compile"
	"millrace/internal/kinds"
	"millrace/internal/lineage"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
)

// Design answers for one compiled scenario. It remembers what it works out, so one goroutine uses it at a time.
type Design struct {
	scenario *model.Scenario
	plan     *plan.Plan
	graph    *lineage.Graph
	parties  []plan.Party // all but the roles, in the file's order
	direct   map[plan.Party][]Relation
	derived  map[plan.Party]lineage.Needs
}

// Of prepares to answer for a scenario, faulty or not.
func Of(scenario *model.Scenario, p *plan.Plan) *Design {
	d := &Design{
		scenario: scenario, plan: p, graph: lineage.Of(scenario, p, compile.Options{}),
		direct: map[plan.Party][]Relation{}, derived: map[plan.Party]lineage.Needs{},
	}
	for _, sort := range kinds.PartySorts[1:] {
		d.parties = append(d.parties, Parties(scenario, sort)...)
	}
	return d
}

// Parties lists those of one sort that a scenario declares.
func Parties(scenario *model.Scenario, sort plan.PartySort) (parties []plan.Party) {
	for _, entry := range scenario.Root().Get(kinds.SectionOf(sort)).Entries() {
		parties = append(parties, plan.Party{Sort: sort, ID: entry.Key})
	}
	return parties
}

// Link is a party, and what people call it.
type Link struct {
	Sort plan.PartySort `json:"sort"`
	ID   string         `json:"id"`
	Name string         `json:"name"`
}

// ATask is the sort of a link to a task, which plays no role.
const ATask plan.PartySort = "task"

// Party returns what the link leads to.
func (l Link) Party() plan.Party { return plan.Party{Sort: l.Sort, ID: l.ID} }

// View is the three perspectives of a party. A stakeholder has only the first; the others of a role are its player's.
type View struct {
	Link
	Why  Conceptual `json:"conceptual"`
	What Logical    `json:"logical"`
	How  Physical   `json:"physical"`
}

// Find resolves an ID or a SORT:ID. A task stands for its process.
func (d *Design) Find(name string) (plan.Party, error) {
	if party, found := kinds.PartyNamed(d.scenario.Root(), name); found {
		return party, nil
	}
	if _, process := d.plan.Task(name); process != nil {
		return plan.Party{Sort: plan.AProcess, ID: process.ID}, nil
	}
	var ids []string
	for _, party := range append(Parties(d.scenario, plan.ARole), d.parties...) {
		ids = append(ids, party.ID)
	}
	return plan.Party{}, fmt.Errorf("there is no store, process, concept, stakeholder or role %s. %s", name, words.Suggest(name, ids))
}

// View looks at a party, with its direct dependencies or else with all. It reads the history and the watermarks, and writes nothing.
func (d *Design) View(ctx context.Context, party plan.Party, transitive bool) *View {
	player := d.playerOf(party)
	return &View{d.link(party), d.conceptual(ctx, party, transitive), d.logical(player), d.physical(ctx, player)}
}

func (d *Design) settings(party plan.Party) model.Value {
	return d.scenario.Root().Get(kinds.SectionOf(party.Sort)).Get(party.ID)
}

func (d *Design) link(party plan.Party) Link {
	if label := d.settings(party).Get("label").Text(); label != "" {
		return Link{party.Sort, party.ID, label}
	}
	return Link{party.Sort, party.ID, party.ID}
}

// playerOf returns what plays a role, and any other party as it is.
func (d *Design) playerOf(party plan.Party) plan.Party {
	if role := d.plan.Purpose.Role(party.ID); party.Sort == plan.ARole && role != nil && role.Player.ID != "" {
		return role.Player
	}
	return party
}

func (d *Design) process(party plan.Party) *plan.Process {
	for _, process := range d.plan.Processes {
		if party.Sort == plan.AProcess && process.ID == party.ID {
			return process
		}
	}
	return nil
}

// stores lists the store that a party is, or those that represent it.
func (d *Design) stores(party plan.Party) (stores []*plan.Store) {
	var ids []string
	if concept := d.plan.Purpose.Concept(party.ID); party.Sort == plan.AConcept && concept != nil {
		ids = concept.Stores
	} else if party.Sort == plan.AStore {
		ids = []string{party.ID}
	}
	for _, id := range ids {
		if store := d.plan.Store(id); store != nil {
			stores = append(stores, store)
		}
	}
	return stores
}

func storeParty(store *plan.Store) plan.Party { return plan.Party{Sort: plan.AStore, ID: store.ID} }
