package drift

import (
	"slices"

	"millrace/internal/edit"
	"millrace/internal/expr"
	"millrace/internal/lineage"
	"millrace/internal/plan"
	"millrace/internal/rename"
	"millrace/internal/words"
	"millrace/model"
)

// Repair is one way to make a declaration fit its data again.
type Repair struct {
	Title    string          `json:"title"`
	Impact   string          `json:"impact"`
	Scenario *model.Scenario `json:"-"` // the design after it
}

// mostRenames bounds the new columns that are offered as a lost one's new name.
const mostRenames = 3

func (s *search) repairLost(store *plan.Store, lost plan.Column, added plan.Schema) []Repair {
	candidates := slices.DeleteFunc(slices.Clone(added), func(c plan.Column) bool {
		_, alike := expr.Widen(c.Type, lost.Type)
		return !alike && lost.Type.Kind != expr.Text
	}).Names()
	if nearest := words.Nearest(lost.Name, added.Names()); nearest != "" {
		candidates = []string{nearest}
	}
	var repairs []Repair
	for _, name := range candidates[:min(len(candidates), mostRenames)] {
		if renamed, err := rename.Column(s.ctx, s.scenario, s.options, store.ID, lost.Name, name); err == nil {
			impact := "It edits " + renamed.Names() + ", and nothing else has to change."
			repairs = append(repairs, Repair{"Rename it to " + name, impact, renamed.Scenario})
		}
	}
	return append(repairs, s.repair("Drop it", store, lost.Name, model.Value{}, lineage.Change{Kind: lineage.Drop}))
}

func (s *search) declare(store *plan.Store, column plan.Column) Repair {
	return s.repair("Declare it", store, column.Name, model.Text(column.Type.String()), lineage.Change{Kind: lineage.Add, Type: column.Type})
}

func (s *search) retype(store *plan.Store, column string, t expr.Type) Repair {
	declaration := model.Text(t.String())
	if long := edit.Get(s.scenario, "stores", store.ID, "columns", column); long.Shape() == model.Mapping {
		if declaration = long.With("type", declaration); !t.IsTime() {
			declaration = declaration.With("format", model.Value{})
		}
	}
	return s.repair("Make it "+t.String(), store, column, declaration, lineage.Change{Kind: lineage.Retype, Type: t})
}

// repair sets or removes a column's declaration, which is the given change.
func (s *search) repair(title string, store *plan.Store, column string, declaration model.Value, change lineage.Change) Repair {
	if s.graph == nil {
		s.graph = lineage.Of(s.scenario, s.plan, s.options)
	}
	repair := Repair{Title: title, Impact: "Its impact is unknown.", Scenario: s.scenario.Set(declaration, "stores", store.ID, "columns", column)}
	change.Of = store.ID + "." + column
	if impact, err := s.graph.Impact(s.ctx, change); err == nil {
		repair.Impact = impact.Summary()
	}
	return repair
}
