package perspective

import (
	"cmp"
	"context"
	"slices"

	"millrace/internal/plan"
)

// Conceptual is why something exists.
type Conceptual struct {
	Description string     `json:"description,omitempty"`
	Contact     string     `json:"contact,omitempty"`
	Concept     *Meaning   `json:"concept,omitempty"`     // that a store represents
	Roles       []Role     `json:"roles,omitempty"`       // that it plays, or that it is
	AnswersFor  []Role     `json:"answers_for,omitempty"` // as a stakeholder
	DependsOn   []Relation `json:"depends_on"`
	NeededBy    []Relation `json:"needed_by"`
	Suitable    []Relation `json:"suitable"` // either way round
}

// Meaning is a concept or a role, in words.
type Meaning struct {
	Link
	Description string `json:"description,omitempty"`
}

// Role is a declared role.
type Role struct {
	Meaning
	Player Link  `json:"player"`
	Owner  *Link `json:"owner,omitempty"`
}

// Meanings lists the stakeholders, the concepts or the roles.
func (d *Design) Meanings(sort plan.PartySort) []Meaning {
	meanings := []Meaning{}
	for _, party := range Parties(d.scenario, sort) {
		meanings = append(meanings, d.meaning(party))
	}
	return meanings
}

func (d *Design) meaning(party plan.Party) Meaning {
	return Meaning{d.link(party), d.settings(party).Get("description").Text()}
}

// Roles lists the declared roles.
func (d *Design) Roles() []Role {
	roles := []Role{}
	for _, declared := range d.plan.Purpose.Roles {
		role := Role{Meaning: d.meaning(plan.Party{Sort: plan.ARole, ID: declared.ID}), Player: d.link(declared.Player)}
		if declared.Owner != "" {
			owner := d.link(plan.Party{Sort: plan.AStakeholder, ID: declared.Owner})
			role.Owner = &owner
		}
		roles = append(roles, role)
	}
	return roles
}

func (d *Design) conceptual(ctx context.Context, party plan.Party, transitive bool) Conceptual {
	settings, player := d.settings(party), d.playerOf(party)
	c := Conceptual{
		Description: cmp.Or(settings.Get("description").Text(), settings.Get("note").Text()), Contact: settings.Get("contact").Text(),
		DependsOn: []Relation{}, NeededBy: []Relation{}, Suitable: []Relation{},
	}
	for _, concept := range d.plan.Purpose.Concepts {
		if player.Sort == plan.AStore && slices.Contains(concept.Stores, player.ID) {
			meaning := d.meaning(plan.Party{Sort: plan.AConcept, ID: concept.ID})
			c.Concept = &meaning
		}
	}
	for _, role := range d.Roles() {
		if role.Player.Party() == party || role.Party() == party {
			c.Roles = append(c.Roles, role)
		} else if role.Owner != nil && role.Owner.Party() == party {
			c.AnswersFor = append(c.AnswersFor, role)
		}
	}
	for _, r := range d.Relations(ctx, transitive) {
		switch isFrom, isTo := r.From.Party() == player, r.To.Party() == player; {
		case r.As == suitable && (isFrom || isTo):
			c.Suitable = append(c.Suitable, r)
		case isFrom:
			c.DependsOn = append(c.DependsOn, r)
		case isTo && (c.Concept == nil || r.From != c.Concept.Link):
			c.NeededBy = append(c.NeededBy, r)
		}
	}
	slices.SortStableFunc(c.NeededBy, func(a, b Relation) int { return cmp.Compare(len(a.Via), len(b.Via)) })
	return c
}
