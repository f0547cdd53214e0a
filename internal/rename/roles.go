package rename

import (
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// followRoles renames the column where a relation names it, and its other party no longer has the old name.
func (r *renaming) followRoles() {
	fields := func(p *plan.Plan, party plan.Party) (schema plan.Schema) {
		for _, name := range p.FieldsOf(party) {
			schema = append(schema, plan.Column{Name: name})
		}
		return schema
	}
	root := r.Scenario.Root()
	for _, role := range root.Get("roles").Entries() {
		relations := role.Value.Get("relates")
		renamed := eachItem(relations, func(relation model.Value) model.Value {
			to, _ := kinds.PartyNamed(root, relation.Get("to").Text())
			if wrt := relation.Get("wrt"); kinds.IsSet(wrt) && r.moved(fields(r.before.Plan, to), fields(r.now.Plan, to)) {
				return relation.With("wrt", r.names(wrt))
			}
			return relation
		})
		if !renamed.Equal(relations) {
			r.Scenario = r.Scenario.Set(renamed, "roles", role.Key, "relates")
		}
	}
}
