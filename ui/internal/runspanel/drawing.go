package runspanel

import (
	"fmt"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/internal/run/history"
	"millrace/internal/views/design"
	"millrace/internal/words"
	"millrace/ui/internal/shell"
)

// guise is how a state looks. Each has its own icon, for those who cannot tell the colours apart.
type guise struct {
	word, icon string
	color      draw.Color
	mark       design.StepState
}

func guiseOf(state history.State) guise {
	switch state {
	case history.Running:
		return guise{"Running", "play", draw.Accent, design.StepRunning}
	case history.Committed:
		return guise{"Committed", "check", draw.Success, design.StepCommitted}
	case history.Aborted:
		return guise{"Aborted", "close", draw.Danger, design.StepAborted}
	case history.Cancelled:
		return guise{"Stopped", "stop", draw.Muted, design.StepStopped}
	case history.Skipped:
		return guise{"Done before", "minus", draw.Muted, design.StepSkipped}
	default:
		return guise{"Interrupted", "warning", draw.Warning, design.StepStopped}
	}
}

// draw puts the counts and the steps' states of the run on show on the drawings.
func (p *Panel) draw() {
	counts := shell.Counts{}
	for _, total := range p.shown.Totals() {
		counts[total.ID] = total.Exits
	}
	p.shell.SetCounts(counts)
	p.shell.SetStepMarks(marksOf(p.shown))
}

// endSimulation frees the drawings for a run, whose counts and states a simulation's would hide.
func (p *Panel) endSimulation() {
	if p.shell.Tokens() != nil {
		p.shell.Simulator.Reset()
	}
}

// marksOf gives each step the state of its last occurrence, unless one is still running.
func marksOf(d *history.Detail) map[string]design.StepMark {
	marks, times := map[string]design.StepMark{}, map[string]int{}
	for _, step := range work(d) {
		key, g := kinds.ControlPrefix+step.Path, guiseOf(step.State)
		mark := design.StepMark{State: g.mark, Text: g.word}
		switch times[key]++; {
		case marks[key].State == design.StepRunning:
			continue
		case step.State == history.Committed && times[key] > 1:
			mark.Text = words.Count(times[key], "time")
		case step.State == history.Committed:
			mark.Text = history.Brief(step.Duration())
		case step.State == history.Running && step.Attempts > 1:
			mark.Text = fmt.Sprintf("Attempt %d", step.Attempts)
		}
		marks[key] = mark
	}
	return marks
}

// work lists the occurrences that are worth a line of a timeline.
func work(d *history.Detail) []history.Step {
	var steps []history.Step
	for _, step := range d.Steps {
		if step.IsWork() {
			steps = append(steps, step)
		}
	}
	return steps
}

func (p *Panel) sayWhoseCounts() {
	switch {
	case p.running:
	case p.isOutdated(p.shown.Run):
		p.actions.Say(nameOf(p.shown.Run)+", earlier design", draw.Warning)
	default:
		p.actions.Say("Counts of "+lowerName(p.shown.Run), draw.Muted)
	}
}

func nameOf(r history.Run) string {
	if r.ID == 0 {
		return "This run"
	}
	return fmt.Sprintf("Run %d", r.ID)
}

func lowerName(r history.Run) string {
	if r.ID == 0 {
		return "the last run"
	}
	return fmt.Sprintf("run %d", r.ID)
}

// goTo selects a task, or else a step; for a design without a control flow, the step's process.
func (p *Panel) goTo(task, path string) {
	s := p.shell
	plan := s.Design().Plan
	step := plan.Step(path)
	switch found, _ := plan.Task(task); {
	case found != nil:
		s.Select(shell.Selection{ID: task})
	case step == nil:
		s.Notify("That is no longer in the design.")
	case !plan.Drawn && step.Process != nil:
		s.Select(shell.Selection{Process: step.Process.ID})
	default:
		key := kinds.ControlPrefix + path
		s.Select(shell.Selection{Process: key[:len(key)-len(step.ID)], ID: key})
	}
}
