package plan

import (
	"slices"
	"strings"
)

// Flow returns the control flow: Control, or the processes in a chain for a plan that was put together without one.
func (p *Plan) Flow() *Control {
	if p.Control != nil {
		return p.Control
	}
	return Chain(p.Processes)
}

// Chain is the control flow that runs processes one after another. Each step has its process's id.
func Chain(processes []*Process) *Control {
	level := &Control{}
	add := func(step *Step) {
		for step.Process == nil && slices.ContainsFunc(processes, func(p *Process) bool { return p.ID == step.ID }) {
			step.ID += "_"
		}
		step.Path, step.Level = step.ID, level
		if n := len(level.Steps); n > 0 {
			step.In = []*Arrow{{From: level.Steps[n-1], To: step}}
			level.Steps[n-1].Next = step.In
		}
		level.Steps = append(level.Steps, step)
	}
	add(&Step{ID: "start", Kind: StartStep})
	for _, process := range processes {
		reads, writes := process.Stores()
		add(&Step{ID: process.ID, Kind: RunStep, Process: process, Reads: reads, Writes: writes})
	}
	add(&Step{ID: "end", Kind: EndStep})
	level.Start = level.Steps[0]
	return level
}

// All lists the steps of this level and of those inside it, in file order.
func (c *Control) All() []*Step {
	if c == nil {
		return nil
	}
	var steps []*Step
	for _, step := range c.Steps {
		steps = append(append(steps, step), step.Body.All()...)
	}
	return steps
}

// Step returns the step with this path, or nil.
func (p *Plan) Step(path string) *Step {
	for level := p.Flow(); level != nil; {
		at := slices.IndexFunc(level.Steps, func(s *Step) bool { return s.Path == path || s.Body != nil && strings.HasPrefix(path, s.Path+"/") })
		if at < 0 {
			break
		}
		if level.Steps[at].Path == path {
			return level.Steps[at]
		}
		level = level.Steps[at].Body
	}
	return nil
}

// Loops lists the loops round the step, from the outermost to its own.
func (s *Step) Loops() []*Loop {
	var loops []*Loop
	if s.Level != nil && s.Level.Parent != nil {
		loops = s.Level.Parent.Loops()
	}
	if s.Loop != nil {
		loops = append(loops, s.Loop)
	}
	return loops
}

// Stores lists the stores that the process reads and those that it writes, each once.
func (p *Process) Stores() (reads, writes []*Store) {
	for _, task := range p.WithGates() {
		for _, op := range task.Ops() {
			if scan, ok := op.(*Scan); ok && !slices.Contains(reads, scan.Store) {
				reads = append(reads, scan.Store)
			}
		}
	}
	for _, write := range p.Writes {
		if !slices.Contains(writes, write.Store) {
			writes = append(writes, write.Store)
		}
	}
	return reads, writes
}

// InOrder lists the steps of this level and of those inside it, each after those that lead to it.
func (c *Control) InOrder() []*Step {
	if c == nil {
		return nil
	}
	var steps []*Step
	seen := map[*Step]bool{}
	var visit func(*Step)
	visit = func(step *Step) {
		if !seen[step] {
			seen[step] = true
			for _, arrow := range step.In {
				visit(arrow.From)
			}
			steps = append(append(steps, step), step.Body.InOrder()...)
		}
	}
	for _, step := range c.Steps {
		visit(step)
	}
	return steps
}

// Choices lists the steps whose outcome says whether this one runs in a run that goes well:
// an XOR with an arrow that passes it by, and a step that leads to it only by aborting.
func (s *Step) Choices() []*Step {
	before, leads := []*Step{s}, map[*Step]bool{s: true}
	for i := 0; i < len(before); i++ {
		for _, arrow := range before[i].In {
			if !leads[arrow.From] {
				before, leads[arrow.From] = append(before, arrow.From), true
			}
		}
	}
	passes := func(a *Arrow) bool { return !leads[a.To] }
	choices := slices.DeleteFunc(before[1:], func(other *Step) bool {
		if other.Kind == XorStep {
			return !slices.ContainsFunc(other.Next, passes)
		}
		return slices.ContainsFunc(other.Next, func(a *Arrow) bool { return !passes(a) })
	})
	if s.Level != nil && s.Level.Parent != nil {
		choices = append(choices, s.Level.Parent.Choices()...)
	}
	return choices
}
