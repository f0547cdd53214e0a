// Package runner is the Run button: it runs the design, shows progress and can stop it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/newstore"
	"millrace/ui/internal/shell"
)

type runner struct {
	shell    *shell.Shell
	button   *look.Button
	status   *look.Text
	cancel   context.CancelFunc // nil unless a run is in progress
	waiting  bool               // for the last edit to be compiled
	asked    *model.Scenario    // what is to run then
	afterRun func()             // may be nil
	results  *results
	worker   shell.Worker
	opening  int             // of the scenario whose results are on show
	chosen   shell.Selection // when the run began
}

// Install adds the button and the Run menu.
func Install(s *shell.Shell) { install(s) }

func install(s *shell.Shell) *runner {
	r := &runner{shell: s, status: look.NewText("", look.Small, draw.Muted, look.Elided)}
	r.status.Align, r.results = draw.Right, newResults(s)
	r.button = look.NewButton("play", "Run", func() {
		if r.cancel != nil {
			r.stop()
		} else {
			r.start()
		}
	}).As(look.Primary)
	s.RightTools = append(s.RightTools, look.Sized(160, 0, r.status), look.Sized(80, 0, r.button))
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "Run", Title: "Run", Gap: true, Shortcut: shell.Key(fyne.KeyR, 0), Run: r.start},
		&shell.Command{Menu: "Run", Title: "Stop", Shortcut: shell.Key(fyne.KeyPeriod, 0), Run: r.stopAll, ForNets: true})
	s.OnEdit(func() {
		r.waiting = r.waiting && r.opening == s.Opening() && edit.SameMeaning(r.asked, s.Scenario())
		if r.opening != s.Opening() {
			r.opening = s.Opening()
			r.results.show(nil, nil, "")
		}
	})
	s.OnDesign(func() {
		if r.waiting {
			r.start()
		}
	})
	s.OnCounts(func() {
		if s.Counts() == nil && r.cancel == nil {
			r.status.Set("", draw.Muted)
		}
	})
	r.guardQuit()
	return r
}

func (r *runner) stopAll() {
	r.stop()
	for _, stop := range r.shell.Stops {
		stop()
	}
}

func (r *runner) stop() {
	if r.cancel != nil {
		r.cancel()
		r.status.Set("Stopping…", draw.Muted)
	}
}

func (r *runner) start() {
	if r.shell.RulesFile() != nil {
		r.shell.Notify("Rules can be studied and measured. Only a scenario can run.")
		return
	}
	s, design := r.shell, r.shell.Design()
	r.asked = s.Scenario()
	if r.waiting = r.cancel == nil && !s.IsCurrent(design); r.waiting || r.cancel != nil {
		return
	}
	for _, server := range s.Sources.Unasked(design.Plan) { // to run is to ask to connect
		newstore.Connect(s, server)
		r.waiting = design.Faulty()
	}
	switch {
	case r.waiting:
		return
	case design.Faulty():
		s.ShowPanel("Problems")
		s.Notify("Mend the errors in Problems, then run.")
		return
	case design.Scenario.Path() == "":
		s.Notify("Save the scenario first (File > Save): its results go beside its file.")
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	r.setRunning(cancel)
	s.SetCounts(nil)
	r.status.Set("Starting…", draw.Muted)
	r.chosen = s.Selection()
	r.worker.Start(func(context.Context) func() {
		report := &run.Report{Status: run.Aborted, Err: errFault} // stands if the run panics, which the worker survives
		defer func() {
			cancel()
			fyne.Do(func() { r.finish(design, report) })
		}()
		report = run.Run(ctx, design.Plan, run.Options{Progress: func(p run.Progress) {
			fyne.Do(func() {
				if ctx.Err() == nil {
					r.status.Set(describe(p), draw.Muted)
				}
			})
		}})
		return nil
	})
}

var errFault = errors.New("a fault in Millrace ended the run. The process under way changed nothing, but earlier ones may have committed")

func (r *runner) setRunning(cancel context.CancelFunc) {
	if r.cancel, r.button.Icon, r.button.Label = cancel, "play", "Run"; cancel != nil {
		r.button.Icon, r.button.Label = "stop", "Stop"
	}
	r.button.Refresh()
}

func describe(p run.Progress) string {
	text := p.String()
	if p.Estimate > p.Rows {
		text += fmt.Sprintf(" · %d%%", p.Rows*100/p.Estimate)
	}
	return text
}

func (r *runner) finish(design *shell.Design, report *run.Report) {
	s := r.shell
	r.setRunning(nil)
	if then := r.afterRun; then != nil {
		r.afterRun = nil
		defer then()
	}
	current := s.IsCurrent(design)
	if current {
		s.SetCounts(report.Rows)
	}
	// The user may have gone on working, and must not be pulled away.
	undisturbed, failure := current && s.Selection() == r.chosen, ""
	switch report.Status {
	case run.Committed:
		r.status.Set(written(design.Plan, report), draw.Success)
		if undisturbed {
			r.showTarget(design.Plan)
		}
	case run.Cancelled:
		r.status.Set("Stopped", draw.Muted)
		s.Notify("The run was stopped. " + aftermath(report))
	default:
		r.status.Set("The run failed", draw.Danger)
		if failure = design.Explain(report.Err); !errors.Is(report.Err, errFault) {
			failure += "\n" + aftermath(report)
		}
		if abort, ok := errors.AsType[*plan.Abort](report.Err); ok && undisturbed {
			s.Select(shell.Selection{ID: abort.Task})
		}
		s.ShowPanel(panelTitle)
	}
	if s.Opening() == design.Opening || failure != "" {
		r.results.show(design, report, failure)
	}
}

func written(p *plan.Plan, report *run.Report) string {
	rows, targets := int64(0), map[*plan.Store]bool{}
	for _, t := range report.Tallies(p) {
		if len(t.Task.Writes) > 0 {
			rows, targets[t.Task.Writes[0].Store] = rows+t.Out, true
		}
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
