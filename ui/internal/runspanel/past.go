package runspanel

import (
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// past is what has been read of the history.
type past struct {
	path      string // of the scenario
	opening   int
	loaded    bool
	runs      []history.Run // newest first
	whole     bool          // all the runs are wanted, and not only the firstRuns
	resumable bool
	trouble   error
	stamp     time.Time // of the file when it was read

	reader, chooser, watcher shell.Worker
	poll                     *time.Timer
}

// followFile starts afresh when another scenario is opened, or this one is saved under another name.
func (p *Panel) followFile() {
	s := p.shell
	if p.opening == s.Opening() && p.path == s.Scenario().Path() {
		return
	}
	p.chooser.Cancel()
	p.reader.Cancel()
	p.path, p.opening, p.loaded, p.runs, p.resumable, p.trouble = s.Scenario().Path(), s.Opening(), false, nil, false, nil
	if p.whole = false; !p.running {
		p.own, p.unrecorded = nil, ""
	}
	s.SetStepMarks(nil)
	p.show(p.own, false)
	p.reload()
}

func stampOf(scenario string) time.Time {
	if info, err := os.Stat(history.PathOf(scenario)); err == nil {
		return info.ModTime()
	}
	return time.Time{}
}

// firstRuns are read when a file is opened, so that the panel's first frame has them.
const firstRuns = 200

// reach notes that a line of the list is in sight. Near the end of the firstRuns, it reads the rest of a long history.
func (p *Panel) reach(row int) {
	if !p.whole && !p.running && row >= firstRuns*3/4 {
		p.whole = true
		p.reload()
	}
}

// reload reads the list again, and the run on show. With the newest on show, it keeps to the newest.
func (p *Panel) reload() {
	if !p.visible && p.loaded || p.running {
		return
	}
	path, before, id := p.path, p.shown, int64(0)
	if before != nil && (p.onDrawing || p.rowOf(before) > 0) {
		id = before.ID
	}
	limit := firstRuns
	if p.whole {
		limit = 0
	}
	p.reader.Start(func(context.Context) func() {
		stamp := stampOf(path)
		runs, detail, err := read(path, id, limit)
		_, unfinished := run.Unfinished(path)
		return func() {
			p.loaded, p.stamp, p.runs, p.trouble, p.resumable = true, stamp, runs, err, path != "" && unfinished == nil
			switch {
			case p.shown != before || before != nil && before == p.own:
				p.render()
			case detail != nil && before != nil && detail.ID == before.ID && detail.State == before.State && before.State != history.Running:
				before.Resumed = detail.Resumed // which only the history knows
				p.render()
			default:
				if p.onDrawing && (detail == nil || detail.ID != id) {
					p.shell.SetCounts(nil)
				}
				p.show(detail, p.onDrawing)
			}
		}
	})
}

// read gives the list and one run of it: the newest, unless the one asked for is there.
func read(scenario string, id int64, limit int) ([]history.Run, *history.Detail, error) {
	if scenario == "" {
		return nil, nil, nil
	}
	log, err := history.Open(scenario)
	if err != nil {
		return nil, nil, err
	}
	runs, err := log.Runs(limit)
	if err != nil || len(runs) == 0 {
		return nil, nil, err
	}
	if !slices.ContainsFunc(runs, func(r history.Run) bool { return r.ID == id }) {
		id = runs[0].ID
	}
	detail, err := log.Detail(id)
	return runs, detail, err
}

// watchFile notices the runs of other programs while the panel is on show.
func (p *Panel) watchFile() {
	if p.poll != nil {
		p.poll.Stop()
	}
	if !p.visible {
		return
	}
	p.poll = time.AfterFunc(time.Second, func() {
		fyne.Do(func() {
			path := p.path
			p.watcher.Start(func(context.Context) func() {
				stamp := stampOf(path)
				return func() {
					// A run that dies writes nothing more, and a lock leaves no trace when it goes.
					unsettled := len(p.runs) > 0 && p.runs[0].State == history.Running || p.trouble != nil && !p.isLasting()
					if (unsettled || !stamp.Equal(p.stamp)) && !p.reader.Busy() {
						p.reload()
					}
					p.watchFile()
				}
			})
		})
	})
}

// rows counts the lines of the list. This window's own run comes first, until the history has it.
func (p *Panel) rows() int {
	if p.own != nil {
		return len(p.runs) + 1
	}
	return len(p.runs)
}

func (p *Panel) runAt(row int) history.Run {
	if row -= p.rows() - len(p.runs); row < 0 {
		return p.own.Run
	}
	return p.runs[row]
}

func (p *Panel) rowOf(d *history.Detail) int {
	if d == nil || d == p.own {
		return 0
	}
	return p.rowOfID(d.ID)
}

func (p *Panel) rowOfID(id int64) int {
	return max(0, slices.IndexFunc(p.runs, func(r history.Run) bool { return r.ID == id })) + p.rows() - len(p.runs)
}

// choose shows the run on a line of the list, here and on the drawing.
func (p *Panel) choose(row int) {
	if row < 0 || row >= p.rows() {
		return
	}
	p.endSimulation()
	p.list.ScrollTo(row)
	path, id := p.path, p.runAt(row).ID
	if row == 0 && p.own != nil {
		p.chooser.Cancel()
		p.show(p.own, true)
		p.sayWhoseCounts()
		return
	}
	p.chooser.Start(func(context.Context) func() {
		var detail *history.Detail
		log, err := history.Open(path)
		if err == nil {
			detail, err = log.Detail(id)
		}
		return func() {
			if err != nil {
				p.shell.Notify(look.Sentence(err.Error()))
				return
			}
			p.show(detail, true)
			p.sayWhoseCounts()
		}
	})
}

func (p *Panel) isLasting() bool {
	trouble, ok := errors.AsType[*history.Trouble](p.trouble)
	return ok && trouble.Lasting
}

func (p *Panel) troubleText() string {
	if p.trouble != nil {
		return look.Sentence(p.trouble.Error()) + " Runs go ahead, but are not recorded."
	}
	return p.unrecorded
}
