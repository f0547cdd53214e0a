package runspanel

import (
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/internal/run/refresh"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// heartbeat is how often a run in progress is drawn, however many steps it takes in between.
const heartbeat = 200 * time.Millisecond

// live is this window's own run.
type live struct {
	running    bool
	ran        *shell.Design
	own        *history.Detail // in progress, or ended and not in the history
	unrecorded string          // why not
	progress   map[string]run.Progress
	stale      bool // the drawing is behind

	// What the window adds to the record of its last run.
	concluded         *history.Detail
	verdict, followUp string
}

// Begin shows a run that is starting.
func (p *Panel) Begin(design *shell.Design) {
	p.reader.Cancel()
	p.chooser.Cancel()
	own := &history.Detail{Run: history.Run{State: history.Running, Started: time.Now(), Design: p.currentDesign().Hash, Engine: p.shell.Engine()}}
	p.live = live{running: true, ran: design, own: own, progress: map[string]run.Progress{}}
	if p.current != measuresPage { // whoever is tuning a design wants to stay
		p.current = timelinePage
	}
	p.list.ScrollToTop()
	p.endSimulation()
	p.show(own, true)
	p.beat(own)
}

func (p *Panel) beat(own *history.Detail) {
	time.AfterFunc(heartbeat, func() {
		fyne.Do(func() {
			if !p.running || p.own != own {
				return
			}
			if p.stale && p.shown == own && p.shell.IsCurrent(p.ran) {
				p.draw()
			}
			p.stale = false
			p.render()
			p.beat(own)
		})
	})
}

// Step notes what has become of the nth occurrence of the run in progress.
func (p *Panel) Step(n int, step history.Step) {
	if !p.running {
		return
	}
	if p.stale = true; n == len(p.own.Steps) {
		p.own.Steps = append(p.own.Steps, step)
	}
	if p.own.Steps[n] = step; step.State == history.Committed {
		p.own.Add(step.Rows)
	}
	delete(p.progress, step.Process)
}

// Progress notes how far a process has come.
func (p *Panel) Progress(progress run.Progress) {
	if p.running {
		p.progress[progress.Process] = progress
	}
}

// End shows how the run ended. Of one that failed, verdict says why and followUp what that leaves.
// The outcome has no Record after a fault in the program.
func (p *Panel) End(outcome *refresh.Outcome, verdict, followUp string) {
	record := outcome.Record
	if record == nil {
		record = p.own
		record.State, record.Ended = history.Interrupted, time.Now()
	}
	p.running, p.own, p.concluded, p.verdict, p.followUp = false, record, record, verdict, followUp
	sameFile := p.ran.Opening == p.opening && p.ran.Scenario.Path() == p.path
	if len(outcome.Warnings) > 0 {
		p.unrecorded = look.Sentence(outcome.Warnings[0])
	}
	if record.ID != 0 && sameFile {
		p.own, p.runs = nil, slices.Insert(p.runs, 0, record.Run)
	}
	switch {
	case verdict != "":
		p.current = messagesPage
	case p.current == timelinePage && len(work(record)) == 1:
		p.current = tasksPage
	}
	if !sameFile && verdict == "" {
		p.own, record = nil, nil
	}
	p.shell.SetStepMarks(nil)
	p.show(record, p.shell.IsCurrent(p.ran))
	p.reload()
	p.shell.TellRun()
}
