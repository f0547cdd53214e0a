package eventspanel

import (
	"context"
	"reflect"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/events"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const (
	mostListed = 500
	// lookEvery is how often the state is read while the panel shows, since another program may change it.
	lookEvery = 2 * time.Second
)

// kept is what the container keeps on disk, whoever runs it.
type kept struct {
	path       string
	holder     string // the other program that serves, if any
	failures   []events.Failed
	total      int64
	unreadable string
	chosen     events.Failed // with its Raw once that has been read; Number is 0 for none

	looker, opener shell.Worker
	again          *time.Timer
}

func (p *panel) forgetState() {
	p.looker.Cancel()
	p.opener.Cancel()
	p.path, p.holder, p.failures, p.total, p.unreadable, p.chosen = "", "", nil, 0, "", events.Failed{}
	p.shell.SetBadge(title, 0)
}

// lookAtState reads the failed events, and who serves.
func (p *panel) lookAtState() {
	path := p.shell.Path()
	if path == "" || p.shell.Design().Plan.Events == nil || p.looker.Busy() {
		return
	}
	p.path = path
	elsewhere := p.session == nil
	p.looker.Start(func(context.Context) func() {
		state, holder, unreadable := events.StateOf(path), "", ""
		failures, total, err := state.Failures(mostListed)
		if err != nil {
			unreadable = "The failed events cannot be read. " + look.Sentence(err.Error())
		}
		if elsewhere {
			holder = state.Holder()
		}
		return func() {
			if holder != p.holder || total != p.total || unreadable != p.unreadable || !reflect.DeepEqual(failures, p.failures) {
				row := p.chosenRow()
				p.holder, p.failures, p.total, p.unreadable = holder, failures, total, unreadable
				p.shell.SetBadge(title, int(total))
				if still := p.chosenRow(); !p.visible || p.current != failedPage {
					row = 0 // the page opens on the newest
				} else if still >= 0 {
					row = still
				}
				p.choose(row)
			}
			p.lookAgainSoon()
		}
	})
}

func (p *panel) lookAgainSoon() {
	if p.again != nil {
		p.again.Stop()
	}
	if p.visible || p.session != nil && p.reading.Kept != p.total {
		p.again = time.AfterFunc(lookEvery, func() { fyne.Do(p.lookAtState) })
	}
}

func (p *panel) chosenRow() int {
	return slices.IndexFunc(p.failures, func(f events.Failed) bool { return f.Number == p.chosen.Number })
}

// choose shows the failed event in a row, or the nearest.
func (p *panel) choose(row int) {
	defer p.render()
	before := p.chosen
	if p.chosen = (events.Failed{}); len(p.failures) == 0 {
		return
	}
	if p.chosen = p.failures[max(0, min(row, len(p.failures)-1))]; p.chosen.Number == before.Number {
		p.chosen.Raw = before.Raw // on show until it has been read again, since it may have been corrected
	}
	path, number := p.path, p.chosen.Number
	p.opener.Start(func(context.Context) func() {
		whole, err := events.StateOf(path).Failure(number)
		return func() {
			if err == nil && p.chosen.Number == number { // else it has just gone, and the list will follow
				p.chosen.Raw = whole.Raw
				p.render()
			}
		}
	})
}

// change alters the failed events in the background, and says how many it reached.
func (p *panel) change(failure string, do func(*events.State) (int64, error), done func(events string) string) {
	s, path := p.shell, p.path
	if len(p.failures) == 0 {
		s.Notify("There is no failed event.")
		return
	}
	new(shell.Worker).Start(func(context.Context) func() {
		n, err := do(events.StateOf(path))
		return func() {
			if p.looker.Cancel(); err != nil {
				s.Fail(failure, err)
			} else {
				s.Notify(done(words.Count(n, "event")))
			}
			p.lookAtState()
		}
	})
}

func (p *panel) retry(do func(*events.State) (int64, error)) {
	p.change("Nothing was retried", do, func(events string) string {
		switch {
		case p.isOutdated():
			return "Retrying " + events + ", with the earlier design. Restart to use your changes."
		case p.isServing() || p.holder != "":
			return "Retrying " + events + "."
		}
		return events + " will be retried when the container starts."
	})
}

func (p *panel) retryChosen() {
	number := p.chosen.Number
	p.retry(func(s *events.State) (int64, error) { return s.Retry(number) })
}

func (p *panel) retryAll() { p.retry((*events.State).RetryAll) }

func (p *panel) discard(question string, do func(*events.State) (int64, error)) {
	if len(p.failures) == 0 {
		p.shell.Notify("There is no failed event.")
		return
	}
	p.shell.Ask(question, shell.Prose("A discarded event is gone for good, and cannot be retried. What its other ETLets wrote stays."),
		shell.Answer{Label: "Cancel"}, shell.Answer{Label: "Discard", Do: func() {
			p.change("Nothing was discarded", do, func(events string) string { return "Discarded " + events + "." })
		}})
}

func (p *panel) discardChosen() {
	number := p.chosen.Number
	p.discard("Discard "+words.Clip(callIt(p.chosen), 40)+"?", func(s *events.State) (int64, error) { return s.Discard(number) })
}

func (p *panel) discardAll() {
	p.discard("Discard "+words.Count(p.total, "failed event")+"?", (*events.State).DiscardAll)
}
