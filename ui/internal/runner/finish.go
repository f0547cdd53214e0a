package runner

import (
	"cmp"
	"errors"
	"slices"

	"millrace/internal/draw"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/refresh"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/runspanel"
	"millrace/ui/internal/shell"
)

func (r *runner) finish(design *shell.Design, outcome *refresh.Outcome) {
	s, report := r.shell, outcome.Report
	r.setRunning(nil)
	if then := r.afterRun; then != nil {
		r.afterRun = nil
		defer then()
	}
	verdict, followUp := "", ""
	if report.Status == run.Aborted {
		if verdict = design.Explain(report.Err); !errors.Is(report.Err, errFault) {
			followUp = aftermath(report)
		}
	}
	r.panel.End(outcome, verdict, followUp)
	// The user may have gone on working, and must not be pulled away. A control flow is best watched from where it is.
	mayMove := s.IsCurrent(design) && s.Selection() == r.chosen && !s.OnControl()
	switch report.Status {
	case run.Committed:
		if slices.ContainsFunc(report.Steps, func(o run.Occurrence) bool { return o.Status == run.Aborted }) {
			r.status.Set("Done, but a step aborted", draw.Warning)
		} else {
			r.status.Set(written(design.Plan, report), draw.Success)
		}
		if mayMove && !design.Plan.Drawn {
			r.showTarget(design.Plan)
		}
		if len(outcome.Warnings) > 0 {
			s.Notify(look.Sentence(outcome.Warnings[0]))
		}
	case run.Cancelled:
		r.status.Set("Stopped", draw.Muted)
		s.Notify("The run was stopped. " + aftermath(report))
	default:
		r.status.Set("The run failed", draw.Danger)
		if abort, ok := errors.AsType[*plan.Abort](report.Err); ok && mayMove {
			s.Select(shell.Selection{ID: abort.Task})
		}
		s.ShowPanel(runspanel.Title)
	}
}

func written(p *plan.Plan, report *run.Report) string {
	rows, targets := int64(0), map[*plan.Store]bool{}
	for _, t := range report.Tallies(p) {
		if len(t.Task.Writes) > 0 && !report.CommittedEarlier(t.Process) {
			rows, targets[t.Task.Writes[0].Store] = rows+t.Out, true
		}
	}
	if len(targets) == 0 {
		return "The run committed"
	}
	return words.Count(rows, "row") + " to " + words.Count(len(targets), "target")
}

func aftermath(report *run.Report) string {
	committed := 0
	for _, process := range report.Processes {
		if process.Partly {
			return "It failed while committing, so some targets may have changed."
		}
		if process.Status == run.Committed {
			committed++
		}
	}
	acted := func(o run.Occurrence) bool {
		return o.Status == run.Committed && (o.Step.Kind == plan.SQLStep || o.Step.Kind == plan.MoveStep)
	}
	if committed == 0 && slices.ContainsFunc(report.Steps, acted) {
		return "No process committed, but the SQL steps and moves that ended stay."
	}
	if committed == 0 {
		return "No target was changed."
	}
	return words.Count(committed, "process") + " had already committed; the rest changed nothing."
}

// showTarget shows the rows of the chosen target, else of the one that the process on show wrote most to.
func (r *runner) showTarget(p *plan.Plan) {
	s := r.shell
	if store := p.Store(s.Selection().ID); store == nil || !store.Target {
		at := slices.IndexFunc(p.Processes, func(process *plan.Process) bool { return process.ID == s.Selection().Process })
		if at < 0 || len(p.Processes[at].Writes) == 0 {
			return
		}
		rows := func(w *plan.Write) int64 { return s.Counts()[w.Task.ID][plan.Main] }
		s.Select(shell.Selection{ID: slices.MaxFunc(p.Processes[at].Writes, func(a, b *plan.Write) int { return cmp.Compare(rows(a), rows(b)) }).Store.ID})
	}
	s.ShowPanel("Data")
}
