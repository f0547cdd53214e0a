package goalspanel

import (
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/model"
	"millrace/ui/internal/picker"
)

// pick asks for a goal, or perhaps a factor. The factor is empty when a goal is chosen.
func (p *panel) pick(prompt string, withFactors bool, act func(goal, factor string)) {
	p.shell.ShowPanel(title)
	items := choices(p.shell.Design().Plan.Goals, withFactors, act)
	picker.Show(p.shell.Window.Canvas(), prompt, func() []picker.Item { return items })
}

func choices(goals []*plan.Goal, withFactors bool, act func(goal, factor string)) (items []picker.Item) {
	for _, g := range goals {
		items = append(items, picker.Item{Icon: "ok", Name: g.Name(), Detail: "Goal", Run: func() { act(g.ID, "") }})
		if !withFactors {
			continue
		}
		for _, f := range g.Factors {
			items = append(items, picker.Item{Icon: "chart", Name: nameOf(f), Detail: "Factor of " + g.Name(), Run: func() { act(g.ID, f.ID) }})
		}
	}
	return items
}

// has is false for a line that is still on show after its goal or factor has left the scenario.
func (p *panel) has(goal, factor string) bool {
	return edit.Get(p.shell.Scenario(), edit.GoalPath(goal, factor)...).Shape() != model.Absent
}

func (p *panel) edit(goal, factor string) {
	switch {
	case !p.has(goal, factor):
	case factor == "":
		p.editGoal(goal)
	default:
		p.editFactor(goal, factor)
	}
}

func (p *panel) delete(goal, factor string) {
	s := p.shell
	if !p.has(goal, factor) || s.RefusesEdits() {
		return
	}
	what := "the factor"
	if factor == "" {
		what = "the goal"
	}
	if label := edit.Get(s.Scenario(), edit.GoalPath(goal, factor)...).Get("label").Text(); label != "" {
		what += " " + label
	}
	s.Apply(edit.DeleteGoal(s.Scenario(), goal, factor))
	s.Notify("Deleted " + what + ". Undo brings it back.")
}
