package eventspanel

import (
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/events"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// partLine is an adapter, an ETLet or an evaluator in the list.
type partLine struct {
	id, icon, name, remark string
	count                  int64
	tone                   draw.Color // of the remark
	past                   trace
}

func (p *panel) partLines() []partLine {
	var lines []partLine
	r, parts := p.reading, p.served.Plan.Events
	add := func(id, icon string, count int64, remark string, alarming bool) {
		tone := draw.Muted
		if alarming {
			tone = draw.Danger
		}
		if at := slices.IndexFunc(r.Troubles, func(t events.Trouble) bool { return slices.Contains(t.Parts, id) }); at >= 0 && p.session != nil {
			remark, tone = "held up since "+moment(r.Troubles[at].Since), draw.Warning
		}
		lines = append(lines, partLine{id, icon, nameOf(parts, id), remark, count, tone, r.parts[id]})
	}
	for i, a := range r.Adapters {
		add(a.ID, string(parts.Adapters[i].Kind), a.Received, strings.TrimPrefix(a.Address, p.served.Plan.Dir+string(filepath.Separator)), false)
	}
	for _, e := range r.ETLets {
		runs, each := e.Succeeded+e.Failed, ""
		if runs > 0 {
			each = span(e.Took/time.Duration(runs)) + " each"
		}
		add(e.ID, "etlet", runs, joined(counted(e.Failed, "failed"), each), e.Failed > 0)
	}
	for _, e := range r.Evaluators {
		add(e.ID, "evaluator", e.Count, results(e), false)
	}
	return lines
}

func (l partLine) paint(pen *chart.Pen, size fyne.Size) {
	middle, named := size.Height/2, float32(int(min(220, size.Width*0.37)))
	ink := draw.Ink
	if l.count == 0 {
		ink = draw.Muted
	}
	pen.Icon(l.icon, fyne.NewPos(10, middle), 14, draw.Accent)
	count := words.Number(l.count)
	taken := pen.Text(count, 24, named+40, middle, look.SmallBold, ink, draw.Right)
	pen.Text(l.name, 24, named+34-taken, middle, look.Small, draw.Ink, draw.Left)
	paintTrace(pen, l.past, named+48, size.Height-6, 2*slots, size.Height-10, draw.Accent)
	pen.Text(l.remark, named+58+2*slots, size.Width-8, middle, look.Small, l.tone, draw.Left)
}

// results says how often an evaluator gave each result.
func results(e events.EvaluatorStats) string {
	var parts []string
	rest, with := e.Count, " with result "
	for _, r := range e.Results {
		parts, rest, with = append(parts, words.Number(r.Count)+with+oneLine(r.Result)), rest-r.Count, " with "
	}
	return joined(append(parts, counted(rest, "other"))...)
}

// nameOf names a part, which a failed event may remember after the design has lost it.
func nameOf(parts *plan.Events, id string) string {
	if parts == nil {
		return id
	}
	if at := slices.IndexFunc(parts.Adapters, func(a *plan.Adapter) bool { return a.ID == id }); at >= 0 {
		return parts.Adapters[at].Name()
	}
	if at := slices.IndexFunc(parts.ETLets, func(e *plan.ETLet) bool { return e.ID == id }); at >= 0 {
		return parts.ETLets[at].Name()
	}
	if at := slices.IndexFunc(parts.Evaluators, func(e *plan.Evaluator) bool { return e.ID == id }); at >= 0 {
		return parts.Evaluators[at].Name()
	}
	return id
}

// goTo selects a part on the events diagram.
func (p *panel) goTo(id string) {
	p.shell.Select(shell.Selection{Process: edit.EventSheet, ID: edit.EventSheet + id})
	p.shell.ShowDrawing()
}
