package ldlgen

import (
	"slices"

	"millrace/internal/ldl"
	"millrace/internal/plan"
)

// load writes the inter-activity rule of a plain output.
func (t *translator) load(write *plan.Write) {
	store := t.store(write.Store)
	for _, d := range t.relation(write.In) {
		rule := t.emitNamed(store, assigned(write, d, nulls(len(store.Columns))), d)
		if write.Mode == plan.Replace {
			rule.Note += " (empties " + write.Store.Name() + " first)"
		}
	}
}

// assigned returns a row of the store with the columns that a write gives it.
func assigned(write *plan.Write, d derivation, row []ldl.Term) []ldl.Term {
	row = slices.Clone(row)
	for i, column := range write.Columns {
		row[column] = d.columns[i]
	}
	return row
}

// change writes the side-effect rules of a write by an activity.
func (t *translator) change(write *plan.Write) {
	store, flow := t.store(write.Store), t.single(write.In)
	byKey := plan.JoinSpec{}
	for _, key := range write.Key {
		byKey.Keys = append(byKey.Keys, plan.JoinKey{Left: key, Right: write.Columns[key], NullsEqual: true})
	}
	stored := t.read(store)
	added := assigned(write, flow, nulls(len(store.Columns)))
	switch write.Mode {
	case plan.Replace:
		t.effect(store, stored, stored.columns, nil)
		t.effect(store, flow, nil, added)
	case plan.Append:
		t.effect(store, flow, nil, added)
	case plan.Delete:
		named := t.partner(byKey, stored, flow, true).exists().negated().negated()
		t.effect(store, stored.require(named.goals...), stored.columns, nil)
	case plan.Update, plan.Upsert:
		old := t.partner(byKey, flow, stored, false)
		changed := slices.Clone(old.columns)
		for _, i := range write.Sets() {
			column := write.Columns[i]
			changed[column] = flow.columns[i]
			t.vars[old.columns[column].(ldl.Var)] = "old_" + store.Columns[column]
		}
		t.effect(store, derivation{steps: slices.Concat(flow.steps, old.steps)}, old.columns, changed)
		if write.Mode == plan.Upsert {
			t.effect(store, flow.require(t.partner(byKey, flow, stored, false).exists().negated().goals...), nil, added)
		}
	}
}

// effect adds a rule that deletes one row of a store, inserts another, or both. Its head holds every value of either.
func (t *translator) effect(store *ldl.Schema, d derivation, deleted, inserted []ldl.Term) {
	var args []ldl.Term
	var names []string
	add := func(effect ldl.Effect, row []ldl.Term) {
		if row == nil {
			return
		}
		d = d.require(&ldl.Atom{Schema: store, Args: row, Effect: effect})
		for i, value := range row {
			name := store.Columns[i]
			if effect == ldl.Deletes && inserted != nil && inserted[i] != value {
				name = "old_" + name
			}
			if value != ldl.Null && !slices.Contains(args, value) {
				args, names = append(args, value), append(names, name)
			}
		}
	}
	add(ldl.Deletes, deleted)
	add(ldl.Inserts, inserted)
	t.emit(t.addSchema("a_out", ldl.Output, names), args, d)
}
