package compile

import (
	"cmp"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/model"
)

// readPurpose comes last, when the stores have their columns.
func (c *compiler) readPurpose(top *kinds.Place) {
	purpose := &c.Plan.Purpose
	each := func(sort plan.PartySort, declared []kinds.Setting, read func(*kinds.Place, plan.Described)) {
		for _, entry := range section(top, kinds.SectionOf(sort)) {
			place, ok := c.settingsOf(string(sort), kinds.KeyOfParty(plan.Party{Sort: sort, ID: entry.Key}), entry)
			if ok {
				place.Validate(string(sort)+" "+entry.Key, slices.Concat(declared, kinds.Common))
			}
			read(place, plan.Described{ID: entry.Key, Label: entry.Value.Get("label").Text(), Description: entry.Value.Get("description").Text()})
		}
	}
	each(plan.AStakeholder, kinds.StakeholderSettings, func(place *kinds.Place, d plan.Described) {
		purpose.Stakeholders = append(purpose.Stakeholders, &plan.Stakeholder{Described: d, Contact: place.Settings.Get("contact").Text()})
	})
	each(plan.AConcept, kinds.ConceptSettings, c.readConcept)
	var places []*kinds.Place
	each(plan.ARole, kinds.RoleSettings, func(place *kinds.Place, d plan.Described) {
		purpose.Roles, places = append(purpose.Roles, c.readRole(place, d)), append(places, place)
	})
	for i, role := range purpose.Roles {
		for _, item := range kinds.Items(places[i].Settings.Get("relates")) {
			c.readRelation(role, c.place(places[i].ID, cmp.Or(item.Line(), places[i].Line), item))
		}
	}
}

func (c *compiler) readConcept(place *kinds.Place, d plan.Described) {
	concept := &plan.Concept{Described: d}
	c.Plan.Purpose.Concepts = append(c.Plan.Purpose.Concepts, concept)
	for _, item := range kinds.Items(place.Settings.Get("stores")) {
		at := slices.IndexFunc(c.Plan.Purpose.Concepts, func(other *plan.Concept) bool { return slices.Contains(other.Stores, item.Text()) })
		if at >= 0 {
			place.Fail("stores", item, "bad-value", item.Text()+" already represents the concept "+c.Plan.Purpose.Concepts[at].ID, "Name it once.")
		} else if c.isParty(place, "stores", item, plan.AStore) {
			concept.Stores = append(concept.Stores, item.Text())
		}
	}
	for _, item := range kinds.Items(place.Settings.Get("fields")) {
		concept.Fields = append(concept.Fields, item.Text())
	}
}

func (c *compiler) readRole(place *kinds.Place, d plan.Described) *plan.Role {
	role, given := &plan.Role{Described: d}, ""
	for _, s := range kinds.PartySorts[1:] {
		key := string(s)
		switch value := place.Settings.Get(key); {
		case !kinds.IsSet(value):
		case given != "":
			place.Fail(key, value, "bad-value", "role "+d.ID+" cannot be played by both a "+given+" and a "+key, "Give each a role of its own.")
		default:
			if given = key; !place.Faulty(key) && c.isParty(place, key, value, s) {
				role.Player = plan.Party{Sort: s, ID: value.Text()}
			}
		}
	}
	if given == "" && !place.Failed() {
		place.Fail("process", model.Value{}, "missing-setting", "role "+d.ID+" does not say what plays it", "Give it a process, a store, a concept or a stakeholder.")
	}
	if owner := place.Settings.Get("owner"); kinds.IsSet(owner) && !place.Faulty("owner") && c.isParty(place, "owner", owner, plan.AStakeholder) {
		role.Owner = owner.Text()
	}
	return role
}

// idsOf lists the ids of one sort of party, or with no sort those of all.
func (c *compiler) idsOf(sort plan.PartySort) (ids []string) {
	for _, s := range kinds.PartySorts {
		if sort == "" || sort == s {
			for _, entry := range c.root.Get(kinds.SectionOf(s)).Entries() {
				ids = append(ids, entry.Key)
			}
		}
	}
	return ids
}

func (c *compiler) isParty(place *kinds.Place, key string, at model.Value, sort plan.PartySort) bool {
	ids := c.idsOf(sort)
	if !slices.Contains(ids, at.Text()) && !c.torn {
		place.FailWith(key, at, "", expr.Misnamed("unknown-"+string(sort), "there is no "+string(sort)+" "+at.Text(), at.Text(), ids))
	}
	return slices.Contains(ids, at.Text())
}

func (c *compiler) readRelation(role *plan.Role, place *kinds.Place) {
	settings := place.Settings
	if settings.Shape() != model.Mapping {
		place.Fail("relates", settings, "bad-value", "a relation of role "+role.ID+" must have settings", "Write it as {to: ID, as: dependent}.")
		return
	}
	place.Validate("a relation of role "+role.ID, kinds.RelationSettings)
	name := settings.Get("to")
	to, found := kinds.PartyNamed(c.root, name.Text())
	switch {
	case place.Failed() || !found && c.torn:
		return
	case !found:
		place.FailWith("to", name, "", expr.Misnamed("unknown-role", "there is no role, store, process, concept or stakeholder "+name.Text(), name.Text(), c.idsOf("")))
		return
	case to == role.Player || to == plan.Party{Sort: plan.ARole, ID: role.ID}:
		place.Fail("to", name, "bad-value", "role "+role.ID+" cannot relate to itself", "Name another.")
		return
	}
	relation := plan.Relation{To: to, Suitable: kinds.Chosen(kinds.RelationSettings, settings, "as") == "suitable", DueTo: settings.Get("due_to").Text()}
	known := c.Plan.FieldsOf(to)
	for _, item := range kinds.Items(settings.Get("wrt")) {
		if at := slices.IndexFunc(known, func(field string) bool { return strings.EqualFold(field, item.Text()) }); at >= 0 {
			relation.Wrt = append(relation.Wrt, known[at])
		} else if relation.Wrt = append(relation.Wrt, item.Text()); len(known) > 0 { // a source's columns may change, and a remark is no reason not to load
			c.place(place.ID, cmp.Or(item.Line(), place.Line), model.Value{}).Warn("wrt", "unknown-column", to.ID+" has no column "+item.Text(), words.Suggest(item.Text(), known))
		}
	}
	role.Relations = append(role.Relations, relation)
}
