package eventspanel

import (
	"fyne.io/fyne/v2"

	"millrace/internal/plan"
	"millrace/ui/internal/shell"
)

func (p *panel) addCommands() {
	s := p.shell
	add := func(name string, gap bool, shortcut fyne.Shortcut, do func()) {
		s.Commands = append(s.Commands, &shell.Command{Menu: "Run", Submenu: title, Title: name, Gap: gap, Shortcut: shortcut, Run: do})
	}
	on := func(page int, do func()) func() {
		return func() {
			p.current = page
			s.ShowPanel(title)
			p.render()
			do()
		}
	}
	add("Start or stop serving", false, shell.Key(fyne.KeyE, fyne.KeyModifierShift), p.toggle)
	add("Restart with the changes", false, nil, p.restart)
	add("Send an event…", false, shell.Key(fyne.KeyD, fyne.KeyModifierShift), p.compose)
	add("Copy the HTTP address", false, nil, p.copyAddress)
	add("Live figures", true, nil, on(livePage, func() {}))
	add("Published metrics", false, nil, on(metricsPage, func() {}))
	add("Failed events", false, nil, on(failedPage, func() {}))
	add("Show an older failed event", true, nil, on(failedPage, func() { p.choose(p.chosenRow() + 1) }))
	add("Show a newer failed event", false, nil, on(failedPage, func() { p.choose(p.chosenRow() - 1) }))
	add("Retry the failed event", false, nil, on(failedPage, p.retryChosen))
	add("Retry all failed events", false, nil, on(failedPage, p.retryAll))
	add("Correct the failed event…", false, nil, on(failedPage, p.correctChosen))
	add("Edit a copy of the failed event…", false, nil, on(failedPage, p.composeFromFailure))
	add("Discard the failed event…", false, nil, on(failedPage, p.discardChosen))
	add("Discard all failed events…", false, nil, on(failedPage, p.discardAll))
}

func (p *panel) copyAddress() {
	if p.isServing() {
		for i, adapter := range p.reading.Adapters {
			if p.served.Plan.Events.Adapters[i].Kind == plan.HTTPAdapter {
				fyne.CurrentApp().Clipboard().SetContent(adapter.Address)
				p.shell.Notify("Copied " + adapter.Address)
				return
			}
		}
	}
	p.shell.Notify("No HTTP adapter is listening.")
}

func (p *panel) showDetails(heading, text string) {
	p.shell.Ask(heading, shell.Prose(text), shell.Answer{Label: "Close"})
}
