package rename

import (
	"slices"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/kinds"
	"millrace/internal/mention"
	"millrace/internal/plan"
	"millrace/model"
)

// followMentions renames the column in the steps, factors, roles and evaluators that name it where it has moved.
func (r *renaming) followMentions() {
	next := r.pairParents()
	for _, m := range mention.All(next) {
		exitMoved := m.Port != "" && r.moved(r.before.Offers[m.ID][kinds.FlowSide], r.now.Offers[m.ID][kinds.FlowSide])
		if !exitMoved && !r.storeMoved(m.Store) {
			continue
		}
		if changed := m.Rename(next, r.from, r.to); changed != next {
			if next = changed; !slices.Contains(r.Changed, m.ID) {
				r.Changed = append(r.Changed, m.ID)
			}
		}
	}
	if next != r.Scenario {
		r.Scenario, r.now = next, compile.Scenario(r.ctx, next, r.options)
	}
	for _, step := range r.before.Plan.Control.All() {
		touchesMoved := slices.ContainsFunc(slices.Concat(step.Reads, step.Writes), func(store *plan.Store) bool { return r.storeMoved(store.ID) })
		if step.Kind == plan.SQLStep && touchesMoved && strings.Contains(strings.ToLower(step.SQL), strings.ToLower(r.from)) {
			r.Notes = append(r.Notes, "The SQL of step "+step.Name()+" may name "+r.from+" too. It runs in the database, and is not changed.")
		}
	}
}

// pairParents spells out the parent's columns of each factor that finds them by a name which only one side keeps.
func (r *renaming) pairParents() *model.Scenario {
	s := r.Scenario
	for _, goal := range s.Root().Get("goals").Entries() {
		for _, factor := range goal.Value.Get("factors").Entries() {
			get := factor.Value.Get
			parent, columns := r.before.Plan.Store(get("parent").Text()), kinds.Items(get("columns"))
			if parent == nil || kinds.IsSet(get("parent_columns")) || r.storeMoved(parent.ID) == r.storeMoved(get("store").Text()) {
				continue
			}
			byName := !slices.ContainsFunc(columns, func(column model.Value) bool { return parent.Schema.Index(column.Text()) < 0 })
			if byName && slices.ContainsFunc(columns, func(column model.Value) bool { return r.is(column.Text()) }) {
				s = s.Set(get("columns"), "goals", goal.Key, "factors", factor.Key, "parent_columns")
			}
		}
	}
	return s
}
