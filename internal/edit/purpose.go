package edit

import (
	"cmp"
	"slices"

	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// PartySettings returns what a scenario says of a party.
func PartySettings(s *model.Scenario, party plan.Party) model.Value {
	return Get(s, kinds.SectionOf(party.Sort), party.ID)
}

// SetParty stores a stakeholder, a concept or a role. One without an id is new, and gets one from its label.
// A concept takes its stores from any other that has them.
func SetParty(s *model.Scenario, party plan.Party, settings model.Value) (*model.Scenario, plan.Party) {
	if party.ID == "" { // an id that is taken by another sort would change what the relations mean
		party.ID, _ = freshID(cmp.Or(settings.Get("label").Text(), string(party.Sort)), func(id string) bool {
			_, taken := kinds.PartyNamed(s.Root(), id)
			return taken
		})
	}
	if party.Sort == plan.AConcept {
		for _, store := range Texts(settings.Get("stores")) {
			s = unrepresent(s, store, party.ID)
		}
	}
	if settings.Shape() != model.Mapping {
		settings = model.Map()
	}
	return s.Set(settings, kinds.SectionOf(party.Sort), party.ID), party
}

// DeleteParty removes a stakeholder, a concept or a role, the roles that it plays and the relations to it.
func DeleteParty(s *model.Scenario, party plan.Party) *model.Scenario {
	section := kinds.SectionOf(party.Sort)
	if s = unmention(s, party).Set(model.Value{}, section, party.ID); len(Get(s, section).Entries()) == 0 {
		return s.Set(model.Value{}, section)
	}
	return s
}

// unmention clears the concepts and the roles of a party that is about to go.
func unmention(s *model.Scenario, party plan.Party) *model.Scenario {
	if party.Sort == plan.AStore {
		s = unrepresent(s, party.ID, "")
	}
	var played []string
	for _, role := range Get(s, "roles").Entries() {
		relations := kinds.Items(role.Value.Get("relates"))
		s = setShorter(s, relations, slices.DeleteFunc(slices.Clone(relations), func(relation model.Value) bool {
			to, _ := kinds.PartyNamed(s.Root(), relation.Get("to").Text())
			return to == party
		}), "roles", role.Key, "relates")
		if party.Sort == plan.AStakeholder && role.Value.Get("owner").Text() == party.ID {
			s = s.Set(model.Value{}, "roles", role.Key, "owner")
		}
		if role.Value.Get(string(party.Sort)).Text() == party.ID {
			played = append(played, role.Key)
		}
	}
	for _, id := range played {
		s = DeleteParty(s, plan.Party{Sort: plan.ARole, ID: id})
	}
	return s
}

// unrepresent takes a store from every concept but one.
func unrepresent(s *model.Scenario, store, except string) *model.Scenario {
	for _, concept := range Get(s, "concepts").Entries() {
		if stores := kinds.Items(concept.Value.Get("stores")); concept.Key != except {
			s = setShorter(s, stores, slices.DeleteFunc(slices.Clone(stores), func(v model.Value) bool { return v.Text() == store }), "concepts", concept.Key, "stores")
		}
	}
	return s
}

// setShorter stores what is left of a list, and leaves one that has lost nothing as it is written.
func setShorter(s *model.Scenario, all, left []model.Value, path ...string) *model.Scenario {
	switch len(left) {
	case len(all):
		return s
	case 0:
		return s.Set(model.Value{}, path...)
	}
	return s.Set(model.List(left...), path...)
}
