// Package palette lists the kinds of task and of step, to be searched, clicked or dragged onto a drawing.
package palette

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// Target is the drawing that takes kinds from the palette. Positions are in the window.
type Target interface {
	// Hover previews a drop, and reports whether the position is over the drawing.
	Hover(kind *kinds.Kind, at fyne.Position) bool
	Drop(kind *kinds.Kind, at fyne.Position)
	Add(kind *kinds.Kind)
}

// New returns the pane. It offers the shapes of the diagram on show.
func New(s *shell.Shell, target Target) fyne.CanvasObject {
	list, search, offered, noun := look.Column(0), &search{}, kinds.All, "task"
	search.ExtendBaseWidget(search)
	search.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	scroll := container.NewVScroll(look.Pad(6, 2, list))
	search.PlaceHolder, search.ActionItem = "Find a task", look.Pad(6, 0, look.Symbol("search", draw.Wire))
	search.OnChanged = func(query string) {
		list.Objects = rows(matching(offered, query), target, noun)
		scroll.Offset = fyne.Position{}
		scroll.Refresh()
	}
	search.OnSubmitted = func(query string) {
		if found := matching(offered, query); query != "" && len(found) > 0 {
			search.SetText("")
			target.Add(found[0])
		}
	}
	list.Objects = rows(offered, target, noun)
	follow := func() {
		now := kinds.All
		if noun = "task"; s.OnControl() {
			sheet := edit.SheetOf(s.Selection().Process)
			now, noun = withReadyRuns(s.Scenario(), sheet.Kinds()), sheet.Noun()
		}
		if !slices.EqualFunc(now, offered, func(a, b *kinds.Kind) bool { return a.Title == b.Title && a.Preset.Equal(b.Preset) }) {
			offered, search.PlaceHolder = now, "Find a "+noun
			search.SetText("")
			search.OnChanged("")
		}
	}
	s.OnEdit(follow)
	s.OnSelect(follow)
	return look.Column(0, look.Sized(0, look.BarHeight, look.Pad(8, 5, look.Field(search))), look.Grow(look.Dense(scroll)))
}

// withReadyRuns adds to some kinds of shape, if a run or an ETLet is among them, one that runs each process.
func withReadyRuns(s *model.Scenario, steps []*kinds.Kind) []*kinds.Kind {
	run := kinds.StepNamed(string(plan.RunStep))
	if slices.Contains(steps, kinds.ETLet) {
		run = kinds.ETLet
	}
	if !slices.Contains(steps, run) {
		return steps
	}
	steps = slices.Clone(steps)
	for _, process := range edit.Get(s, "processes").Entries() {
		ready := *run
		ready.Title, ready.Group = edit.Label(process.Key, process.Value), "Your processes"
		ready.Help = "Runs the process " + ready.Title + "."
		ready.Preset = model.Map(model.Entry{Key: "process", Value: model.Text(process.Key)})
		steps = append(steps, &ready)
	}
	return steps
}

// matching finds kinds by name, or else by what they do.
func matching(among []*kinds.Kind, query string) []*kinds.Kind {
	query = strings.ToLower(strings.TrimSpace(query))
	var byName, byHelp []*kinds.Kind
	for _, kind := range among {
		if strings.Contains(strings.ToLower(kind.Title+" "+kind.Name), query) {
			byName = append(byName, kind)
		} else if strings.Contains(strings.ToLower(kind.Help+" "+kind.Group), query) {
			byHelp = append(byHelp, kind)
		}
	}
	if byName != nil {
		starts := func(kind *kinds.Kind) bool {
			return strings.HasPrefix(strings.ToLower(kind.Title), query) || strings.HasPrefix(kind.Name, query)
		}
		if i := slices.IndexFunc(byName, starts); i > 0 { // Enter takes the first
			byName = slices.Concat(byName[i:i+1], byName[:i], byName[i+1:])
		}
		return byName
	}
	return byHelp
}

func rows(found []*kinds.Kind, target Target, noun string) []fyne.CanvasObject {
	var objects []fyne.CanvasObject
	for i, kind := range found {
		if i == 0 || kind.Group != found[i-1].Group {
			objects = append(objects, look.Pad(9, 5, look.Heading(kind.Group)))
		}
		item := look.NewDragRow(kind.Name, kind.Title, func() { target.Add(kind) })
		item.Tip, item.Tint = kind.Help, draw.Accent
		item.Cargo = &look.Cargo{Hover: func(at fyne.Position) bool { return target.Hover(kind, at) }, Drop: func(at fyne.Position) { target.Drop(kind, at) }}
		objects = append(objects, item)
	}
	if objects == nil {
		objects = append(objects, look.Pad(9, 5, look.NewText("No "+noun+" matches.", look.Body, draw.Muted, look.Elided)))
	}
	return objects
}
