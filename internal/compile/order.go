package compile

import (
	"cmp"
	"maps"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// orderProcesses puts the processes in an order that the control flow allows, with those that it never runs last,
// and gives each the parameters that are known wherever it runs.
func (c *compiler) orderProcesses(processes []*processEntry) []*processEntry {
	c.processes = make(map[string]*processEntry, len(processes))
	for _, process := range processes {
		c.processes[process.ID], process.env = process, c.anyLoop()
	}
	if !c.Plan.Drawn {
		return processes
	}
	rank, inDoubt := map[*plan.Process]int{}, c.torn
	for _, at := range c.Plan.Control.InOrder() {
		step := c.steps[at]
		switch process := c.processes[step.place.Settings.Get("process").Text()]; {
		case process == nil:
			inDoubt = inDoubt || step.Kind == plan.RunStep
		case rank[process.Process] == 0:
			rank[process.Process], process.env = len(rank)+1, step.inside
		default:
			process.env = common(process.env, step.inside)
		}
	}
	for _, process := range processes {
		if c.served[process.ID] {
			process.env = c.outside // an ETLet is in no loop
		}
	}
	for _, process := range c.Plan.Processes {
		if rank[process] == 0 {
			rank[process] = len(rank) + 1
			if entry := c.processes[process.ID]; entry != nil && !inDoubt && !c.served[process.ID] {
				entry.place.Warn("", "never-run", "no step runs process "+process.Name(), "Add a run step for it to the control flow.")
			}
		}
	}
	slices.SortFunc(c.Plan.Processes, func(a, b *plan.Process) int { return cmp.Compare(rank[a], rank[b]) })
	slices.SortFunc(processes, func(a, b *processEntry) int { return cmp.Compare(rank[a.Process], rank[b.Process]) })
	return processes
}

// common is env without the parameters that other lacks.
func common(env, other expr.Env) expr.Env {
	env.Params = maps.Clone(env.Params)
	maps.DeleteFunc(env.Params, func(name, _ string) bool { _, known := other.Params[name]; return !known })
	return env
}

// compileProcesses compiles each process with its own parameters.
func (c *compiler) compileProcesses(processes []*processEntry) {
	for _, process := range processes {
		c.env, c.under, process.found = process.env, process, map[string]storeEntry{}
		for _, task := range process.tasks {
			task.Env = c.env
		}
		c.compileProcess(process)
	}
	c.env, c.under = c.anyLoop(), nil
}

// committedBefore reports whether a process can have committed when a step starts.
func committedBefore(step *plan.Step, process *plan.Process) bool {
	holds := func(s *plan.Step) bool {
		return s.Process == process || slices.ContainsFunc(s.Body.All(), func(inner *plan.Step) bool { return inner.Process == process })
	}
	seen := map[*plan.Step]bool{}
	var follows func(*plan.Step) bool
	follows = func(s *plan.Step) bool {
		if seen[s] {
			return false
		}
		seen[s] = true
		return slices.ContainsFunc(s.In, func(a *plan.Arrow) bool { return holds(a.From) || follows(a.From) })
	}
	parent := step.Level.Parent
	return follows(step) || parent != nil && (parent.Loop != nil && holds(parent) || committedBefore(parent, process))
}
