package runspanel

import (
	"context"
	"path/filepath"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/ui/internal/shell"
)

func (p *Panel) addCommands() {
	s := p.shell
	add := func(title string, gap bool, shortcut fyne.Shortcut, do func()) {
		s.Commands = append(s.Commands, &shell.Command{Menu: "Run", Submenu: "Past runs", Title: title, Gap: gap, Shortcut: shortcut, Run: func() {
			s.ShowPanel(Title)
			do()
		}})
	}
	add("Show the runs", false, shell.Key(fyne.KeyH, fyne.KeyModifierShift), func() {})
	add("Show an older run", false, shell.Key(fyne.KeyPageDown, fyne.KeyModifierShift), func() { p.choose(p.rowOf(p.shown) + 1) })
	add("Show a newer run", false, shell.Key(fyne.KeyPageUp, fyne.KeyModifierShift), func() { p.choose(max(0, p.rowOf(p.shown)-1)) })
	add("Clear the counts from the drawing", false, nil, func() { s.SetCounts(nil) })
	for i, page := range p.pages {
		add(page.title+" of the run", i == 0, nil, func() { p.turnTo(i) })
	}
	add("Forget old runs…", true, nil, p.askToPrune)
	add("Set the history aside…", false, nil, p.askToSetAside)
}

func (p *Panel) askToPrune() {
	prune := func(keep int, since time.Time) func() {
		return func() {
			p.change("The runs cannot be forgotten", func(scenario string) (string, error) {
				log, err := history.Open(scenario)
				if err != nil {
					return "", err
				}
				removed, err := log.Prune(keep, since)
				return "Forgot " + words.Count(removed, "run") + ".", err
			})
		}
	}
	p.shell.Ask("Forget old runs?", shell.Prose("They leave the history for good, and the trends with it. No loaded data changes."),
		shell.Answer{Label: "Keep the last 100", Do: prune(100, time.Time{})},
		shell.Answer{Label: "Keep 30 days", Do: prune(1, time.Now().AddDate(0, 0, -30))},
		shell.Answer{Label: "Cancel"})
}

func (p *Panel) askToSetAside() {
	p.shell.Ask("Set the history aside?", shell.Prose("Its file gets another name and stays in the scenario's folder. The next run starts a new history."),
		shell.Answer{Label: "Set aside", Do: func() {
			p.change("The history cannot be set aside", func(scenario string) (string, error) {
				aside, err := history.SetAside(scenario)
				return "The history is now " + filepath.Base(aside) + ".", err
			})
		}},
		shell.Answer{Label: "Cancel"})
}

// change alters the history in the background, and says what came of it.
func (p *Panel) change(failure string, do func(scenario string) (done string, err error)) {
	s, path := p.shell, p.path
	if p.running || path == "" {
		s.Notify("The history can be changed once the scenario is saved and no run is in progress.")
		return
	}
	new(shell.Worker).Start(func(context.Context) func() {
		done, err := do(path)
		return func() {
			if err != nil {
				s.Fail(failure, err)
				return
			}
			p.unrecorded = ""
			s.Notify(done)
			p.reload()
			s.TellRun()
		}
	})
}
