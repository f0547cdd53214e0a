package kinds

import (
	"strings"

	"millrace/internal/plan"
	"millrace/model"
)

// PartySorts lists the sorts in the order in which a bare id is looked for.
var PartySorts = []plan.PartySort{plan.ARole, plan.AStore, plan.AProcess, plan.AConcept, plan.AStakeholder}

// SectionOf returns the key under which a scenario declares the parties of a sort.
func SectionOf(sort plan.PartySort) string {
	if sort == plan.AProcess {
		return "processes"
	}
	return string(sort) + "s"
}

// KeyOfParty names a concept, a stakeholder or a role where a task's id could stand, as in a diagnostic.
func KeyOfParty(party plan.Party) string { return SectionOf(party.Sort) + "/" + party.ID }

// PartyOfKey undoes KeyOfParty.
func PartyOfKey(key string) (party plan.Party, found bool) {
	for _, sort := range []plan.PartySort{plan.AConcept, plan.AStakeholder, plan.ARole} {
		if id, ok := strings.CutPrefix(key, SectionOf(sort)+"/"); ok {
			return plan.Party{Sort: sort, ID: id}, true
		}
	}
	return plan.Party{}, false
}

// PartyNamed finds what an ID or a SORT:ID stands for in a scenario.
func PartyNamed(root model.Value, name string) (party plan.Party, found bool) {
	prefix, rest, _ := strings.Cut(name, ":")
	for _, sort := range PartySorts {
		declared := root.Get(SectionOf(sort))
		if declared.Get(name).Shape() != model.Absent {
			return plan.Party{Sort: sort, ID: name}, true
		}
		if prefix == string(sort) && declared.Get(rest).Shape() != model.Absent {
			return plan.Party{Sort: sort, ID: rest}, true
		}
	}
	return party, false
}

// NameOfParty returns the shortest name by which PartyNamed finds a party.
func NameOfParty(root model.Value, party plan.Party) string {
	if found, _ := PartyNamed(root, party.ID); found == party {
		return party.ID
	}
	return string(party.Sort) + ":" + party.ID
}

var descriptionSetting = Setting{Key: "description", Label: "Description", Type: Words, Help: "What it is, in the words of the business."}

// StakeholderSettings are the keys of a stakeholder.
var StakeholderSettings = []Setting{
	descriptionSetting,
	{Key: "contact", Label: "Contact", Type: Words, Help: "How to reach them."},
}

// ConceptSettings are the keys of a concept.
var ConceptSettings = []Setting{
	descriptionSetting,
	{Key: "stores", Label: "Stores", Type: WordList, Help: "The stores that represent it. A store represents at most one concept."},
	{Key: "fields", Label: "Fields", Type: WordList, Help: "Its attributes, which need not be spelt as any store's columns are."},
}

// RoleSettings are the keys of a role, which has exactly one of the first four.
var RoleSettings = []Setting{
	{Key: "process", Label: "Process", Type: Words, Help: "The process that plays it."},
	{Key: "store", Label: "Store", Type: Words, Help: "The store that plays it."},
	{Key: "concept", Label: "Concept", Type: Words, Help: "The concept that plays it, through all its stores."},
	{Key: "stakeholder", Label: "Stakeholder", Type: Words, Help: "The stakeholder who plays it."},
	descriptionSetting,
	{Key: "owner", Label: "Owner", Type: Words, Help: "The stakeholder who answers for it."},
	{Key: "relates", Label: "Relations", Type: Custom, Fields: RelationSettings, Help: "A list of what the flows do not show: what it could stand in for, what else it depends on, and why."},
}

// RelationSettings are the keys of an item under a role's relates.
var RelationSettings = []Setting{
	{Key: "to", Label: "To", Type: Words, Required: true, Help: "A role, or else a store, a process, a concept or a stakeholder. Write `process:ID` and the like where ids clash."},
	{Key: "as", Label: "As", Type: Choice, Choices: []string{"dependent", "suitable"}, Help: "The role depends on the other, or is suitable to stand in for it."},
	{Key: "wrt", Label: "Columns", Type: WordList, Help: "The other's columns or fields that are concerned."},
	{Key: "due_to", Label: "Due to", Type: Words, Help: "The reason."},
}
