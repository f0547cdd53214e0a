package perspectivepanel

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/perspective"
	"millrace/internal/plan"
	"millrace/model"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// playerKey stands in a role's form for whichever key names its player.
const playerKey = "player"

var heights = map[plan.PartySort]float32{plan.AStakeholder: 140, plan.AConcept: 260, plan.ARole: 350}

// edit opens the form of a concept, a stakeholder or a role. One without an id is new, and starts from what is on show.
func (p *panel) edit(party plan.Party) {
	s := p.shell
	if s.RefusesEdits() {
		return
	}
	heading, draft := "New "+string(party.Sort), p.draftOf(party)
	answers := []shell.Answer{{Label: "Cancel"}}
	if party.ID != "" {
		heading = look.Capital(string(party.Sort)) + " " + p.name(party)
		answers = slices.Insert(answers, 0, shell.Answer{Label: "Delete", Do: func() {
			s.Notify("Deleted " + p.name(party) + ". Undo brings it back.")
			s.Apply(edit.DeleteParty(s.Scenario(), party))
		}})
	}
	fields := form.Group(p.parts(party)...)(draft, func(v model.Value, _ bool) { draft = v })
	fault := form.Remark("", draw.Danger)
	var dialog shell.Dialog
	keep := shell.Answer{Label: "Save", Stays: true, Do: func() {
		settings, lack := settled(s.Scenario(), party, draft)
		if fault.Set(lack, draw.Danger); lack == "" {
			dialog.Close()
			next, kept := edit.SetParty(s.Scenario(), party, settings)
			s.Apply(next)
			p.goTo(kept)
		}
	}}
	dialog = s.Ask(heading, look.Column(4, look.Sized(500, heights[party.Sort], container.NewVScroll(look.Pad(2, 2, fields))), fault), append(answers, keep)...)
	form.OnReturn(fields, dialog.Accept)
	form.Focus(fields)
}

func (p *panel) draftOf(party plan.Party) model.Value {
	scenario := p.shell.Scenario()
	draft, player := edit.PartySettings(scenario, party), p.subject()
	if party.ID == "" && party.Sort == plan.AConcept && player.Sort == plan.AStore {
		return draft.With("stores", edit.TextList([]string{player.ID}))
	}
	if party.Sort != plan.ARole {
		return draft
	}
	if party.ID != "" || player.Sort == plan.ARole {
		player = plan.Party{}
	}
	for _, sort := range kinds.PartySorts[1:] {
		if id := draft.Get(string(sort)).Text(); id != "" {
			player = plan.Party{Sort: sort, ID: id}
		}
	}
	if relation := draft.Get("relates"); relation.Shape() == model.Mapping {
		draft = draft.With("relates", model.List(relation))
	}
	if player.ID == "" {
		return draft
	}
	return draft.With(playerKey, model.Text(kinds.NameOfParty(scenario.Root(), player)))
}

// settled turns a draft into settings, or says what it lacks.
func settled(scenario *model.Scenario, party plan.Party, draft model.Value) (settings model.Value, lack string) {
	if party.ID == "" && strings.TrimSpace(draft.Get("label").Text()) == "" {
		return draft, "Give it a name."
	}
	if party.Sort != plan.ARole {
		return draft, ""
	}
	player, found := kinds.PartyNamed(scenario.Root(), draft.Get(playerKey).Text())
	if !found {
		return draft, "Choose what plays the role."
	}
	for _, relation := range draft.Get("relates").Items() {
		if to, found := kinds.PartyNamed(scenario.Root(), relation.Get("to").Text()); !found || to == player {
			return draft, "Choose another party for each relation."
		}
	}
	for _, sort := range kinds.PartySorts[1:] {
		if sort != player.Sort {
			draft = draft.With(string(sort), model.Value{})
		}
	}
	return draft.With(playerKey, model.Value{}).With(string(player.Sort), model.Text(player.ID)), ""
}

func (p *panel) parts(party plan.Party) []form.Part {
	parts := []form.Part{
		{Key: "label", Label: "Name", Edit: form.Text("what people call it")},
		{Key: "description", Label: "Description", Edit: form.Prose("in the words of the business")},
	}
	switch party.Sort {
	case plan.AStakeholder:
		return append(parts, form.Part{Key: "contact", Label: "Contact", Edit: form.Text("an address or a number")})
	case plan.AConcept:
		stores := p.ids(plan.AStore)
		return append(parts,
			form.Part{Key: "stores", Label: "Stores", Edit: form.List("Add a store", form.Pick("Choose a store", stores), stores)},
			form.Part{Key: "fields", Label: "Fields", Edit: form.List("Add a field", form.Text("an attribute"), nil)})
	}
	owners := func() []form.Option { return append(p.ids(plan.AStakeholder)(), form.Option{Label: "Nobody"}) }
	return append(parts,
		form.Part{Key: playerKey, Label: "Played by", Edit: form.Pick("Choose", p.parties(party, kinds.PartySorts[1:]))},
		form.Part{Key: "owner", Label: "Owner", Edit: form.Pick("A stakeholder who answers for it", owners)},
		form.Part{Key: "relates", Label: "Relations", Edit: form.List("Add a relation", p.relation(party), nil)})
}

func (p *panel) relation(role plan.Party) form.Editor {
	ways := func() []form.Option {
		return []form.Option{{Value: "dependent", Label: "Depends on"}, {Value: "suitable", Label: "Is suitable to replace"}}
	}
	return func(v model.Value, change form.Change) fyne.CanvasObject {
		columns := func() []form.Option {
			to, _ := kinds.PartyNamed(p.shell.Scenario().Root(), v.Get("to").Text())
			return form.Fixed(p.shell.Design().Plan.FieldsOf(to)...)()
		}
		fields := form.Group(
			form.Part{Key: "as", Label: "The role", Edit: form.Picker{Default: "dependent", Options: ways}.Edit},
			form.Part{Key: "to", Label: "Other party", Edit: form.Pick("Choose", p.parties(role, kinds.PartySorts))},
			form.Part{Key: "wrt", Label: "Its columns", Edit: form.List("Add a column", form.Suggest("column", columns), columns)},
			form.Part{Key: "due_to", Label: "Due to", Edit: form.Text("the reason")},
		)(v, func(next model.Value, typing bool) { v = next; change(next, typing) })
		return look.Card(look.Pad(6, 6, fields))
	}
}

func (p *panel) ids(sort plan.PartySort) form.Options {
	return func() []form.Option { return form.Entries(edit.Get(p.shell.Scenario(), kinds.SectionOf(sort))) }
}

// parties offers those of some sorts, but for one.
func (p *panel) parties(except plan.Party, sorts []plan.PartySort) form.Options {
	return func() (options []form.Option) {
		for _, sort := range sorts {
			for _, party := range perspective.Parties(p.shell.Scenario(), sort) {
				if party != except {
					options = append(options, form.Option{Value: kinds.NameOfParty(p.shell.Scenario().Root(), party), Label: p.name(party) + " (" + string(sort) + ")"})
				}
			}
		}
		return options
	}
}
