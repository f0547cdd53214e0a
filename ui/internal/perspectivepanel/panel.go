// Package perspectivepanel shows why the chosen store or process exists, what it is and how it runs, side by side.
package perspectivepanel

import (
	"context"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/edit"
	"millrace/internal/perspective"
	"millrace/internal/plan"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const title = "Perspectives"

// declared are the sorts that are made and changed here, since no drawing shows them.
var declared = []plan.PartySort{plan.AConcept, plan.AStakeholder, plan.ARole}

type panel struct {
	shell      *shell.Shell
	worker     shell.Worker
	shown      bool
	transitive bool
	visiting   plan.Party // a concept, a stakeholder or a role, on show in place of the selection

	design  *shell.Design
	answers *perspective.Design // for design; only the worker uses it
	content *fyne.Container
	depth   *look.Choice
}

// Install adds the panel and its commands.
func Install(s *shell.Shell) {
	p := &panel{shell: s, content: container.NewStack()}
	p.depth = look.NewChoice([]string{"Direct", "All the way"}, func(i int) { p.follow(i == 1) })
	p.depth.Buttons[0].Tip, p.depth.Buttons[1].Tip = "Show direct dependencies", "Follow dependencies to their ends"
	s.Panels = append(s.Panels, shell.Panel{
		Title: title, Content: p.content, Shown: func(shown bool) { p.shown = shown; p.update() },
		Caption: look.Row(0, look.Grow(), container.NewCenter(look.Row(0, p.depth.Buttons[0], p.depth.Buttons[1]))),
	})
	command := func(name string, run func()) *shell.Command {
		c := &shell.Command{Menu: "Edit", Submenu: title, Title: name, Run: func() { s.ShowPanel(title); run() }}
		s.Commands = append(s.Commands, c)
		return c
	}
	command("Follow dependencies all the way", func() { p.follow(!p.transitive) }).Checked = func() bool { return p.transitive }
	for _, sort := range declared {
		command("Add a "+string(sort)+"…", func() { p.edit(plan.Party{Sort: sort}) })
	}
	command("Change the concept, stakeholder or role…", func() {
		if p.subject() == p.visiting && p.visiting.ID != "" {
			p.edit(p.visiting)
		} else {
			s.Notify("Choose a concept, a stakeholder or a role in the Perspectives panel.")
		}
	})
	s.OnDesign(p.update)
	s.OnRun(p.update)
	s.OnSelect(func() { p.visiting = plan.Party{}; p.update() })
}

func (p *panel) follow(transitive bool) {
	if p.transitive = transitive; transitive {
		p.depth.Choose(1)
	} else {
		p.depth.Choose(0)
	}
	p.update()
}

// subject is what is on show. A task stands for its process.
func (p *panel) subject() plan.Party {
	selection := p.shell.Subject()
	for _, party := range []plan.Party{p.visiting, {Sort: plan.AStore, ID: selection.ID}, {Sort: plan.AProcess, ID: selection.Process}} {
		if party.ID != "" && edit.PartySettings(p.shell.Scenario(), party).Shape() != model.Absent {
			return party
		}
	}
	return plan.Party{}
}

func (p *panel) update() {
	subject, design, transitive := p.subject(), p.shell.Design(), p.transitive
	if !p.shown || subject.ID == "" || design.Scenario == nil {
		p.worker.Cancel()
		p.show(look.Empty("graph", "Choose a store or a process to see why it exists, what it is and how it runs."))
		return
	}
	answers := p.answers
	if design != p.design {
		answers = nil
	}
	p.worker.Start(func(ctx context.Context) func() {
		if answers == nil {
			answers = perspective.Of(design.Scenario, design.Plan)
		}
		view := answers.View(ctx, subject, transitive)
		return func() {
			p.design, p.answers = design, answers
			p.show(p.render(view))
		}
	})
}

func (p *panel) show(content fyne.CanvasObject) {
	p.content.Objects = []fyne.CanvasObject{content}
	p.content.Refresh()
}

// goTo selects what a drawing shows, and visits the rest here.
func (p *panel) goTo(party plan.Party) {
	switch party.Sort {
	case plan.AProcess:
		p.shell.Select(shell.Selection{Process: party.ID})
		party = plan.Party{}
	case plan.AStore, perspective.ATask:
		p.shell.Select(shell.Selection{ID: party.ID})
		party = plan.Party{}
	}
	p.visiting = party
	p.update()
}
