package compile

import (
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/factor"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
)

// readGoals comes after the processes, since a factor reads the columns that they give to stores, and adds gates to them.
func (c *compiler) readGoals(top *kinds.Place) {
	c.factors = map[*plan.Factor]model.Value{}
	for _, entry := range section(top, "goals") {
		text := func(key string) string { return entry.Value.Get(key).Text() }
		goal := &plan.Goal{ID: entry.Key, Label: text("label"), Purpose: text("purpose"), Line: entry.Line,
			Stakeholder: text("stakeholder"), Role: text("role"), Dimension: kinds.Chosen(factor.GoalSettings, entry.Value, "dimension")}
		c.Plan.Goals = append(c.Plan.Goals, goal)
		place, ok := c.goalPlace("goal", goal.ID, entry)
		if !ok || c.ctx.Err() != nil {
			continue
		}
		place.Validate("goal "+goal.ID, slices.Concat(factor.GoalSettings, kinds.Common), "factors")
		checkListed(place, "stakeholder", top.Settings.Get("stakeholders"))
		checkListed(place, "role", top.Settings.Get("roles"), top.Settings.Get("processes"), top.Settings.Get("stores"))
		for _, question := range kinds.Items(entry.Value.Get("questions")) {
			goal.Questions = append(goal.Questions, question.Text())
		}
		for _, entry := range section(place, "factors") {
			f := &plan.Factor{Goal: goal, ID: entry.Key, Label: entry.Value.Get("label").Text(), Line: entry.Line}
			goal.Factors, c.factors[f] = append(goal.Factors, f), entry.Value
			place, ok := c.goalPlace("factor", f.Key(), entry)
			if f.Broken = !ok; ok {
				(&factor.Lowering{Place: place, Factor: f, Plan: c.Plan, Env: c.env, Around: c}).Lower()
			}
		}
	}
	c.addGateReads()
}

func (c *compiler) goalPlace(what, key string, entry model.Entry) (*kinds.Place, bool) {
	place, ok := c.settingsOf(what, plan.GoalPrefix+key, entry)
	if strings.TrimSpace(entry.Key) == "" || strings.ContainsAny(entry.Key, "./") {
		place.Fail("", model.Value{}, "bad-id", fmt.Sprintf("%q cannot be an id", entry.Key), "Use letters, digits and _; the label may be any text.")
		return place, false
	}
	return place, ok
}

// checkListed holds a name to those that the scenario lists, if it lists any.
func checkListed(place *kinds.Place, key string, sections ...model.Value) {
	var ids []string
	for _, listed := range sections {
		for _, entry := range listed.Entries() {
			ids = append(ids, entry.Key)
		}
	}
	if name := place.Settings.Get(key); name.Text() != "" && len(ids) > 0 && !slices.Contains(ids, name.Text()) {
		place.FailWith(key, name, "", expr.Misnamed("unknown-"+key, "there is no "+key+" "+name.Text(), name.Text(), ids))
	}
}

// gatesOf lists the factors that can abort a process.
func gatesOf(p *plan.Plan, process *plan.Process) []*plan.Factor {
	return slices.DeleteFunc(p.Factors(), func(f *plan.Factor) bool { return !f.Guards(process) })
}

// addGateReads tells the steps of the stores that only their gates read, so that a race on one is found.
func (c *compiler) addGateReads() {
	for _, step := range c.Plan.Flow().All() {
		if step.Process == nil || len(step.Process.Gates) == 0 {
			continue
		}
		for _, f := range gatesOf(c.Plan, step.Process) {
			for _, store := range f.Stores {
				if !slices.Contains(step.Reads, store) && !slices.Contains(step.Writes, store) {
					step.Reads = append(step.Reads, store)
				}
			}
		}
	}
}

// recallGated takes up the stores that the gates of a process read, for when it is compiled again.
func (c *compiler) recallGated(first *plan.Process) {
	for _, f := range gatesOf(c.origin.Plan, first) {
		for _, store := range f.Stores {
			c.storeNamed(store.ID)
		}
	}
}

// regate gives a process that has been compiled again the gates that it had at first.
func (c *compiler) regate(first *plan.Process) {
	for _, f := range gatesOf(c.origin.Plan, first) {
		again := &plan.Factor{Goal: f.Goal, ID: f.ID, Label: f.Label, Line: f.Line}
		(&factor.Lowering{Place: c.place(plan.GoalPrefix+f.Key(), f.Line, c.factors[f]), Factor: again, Plan: c.Plan, Env: c.env, Around: c}).Lower()
	}
}
