package goalspanel

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/plan"
	"millrace/internal/quality"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const indent = 22

func remark(text string, color draw.Color) *look.Text {
	return look.NewText(text, look.Small, color, look.Wrapped)
}

func signOf(state quality.State) (icon string, color draw.Color) {
	switch state {
	case quality.Met:
		return "ok", draw.Success
	case quality.NotMet:
		return "error", draw.Danger
	case quality.NotMeasured:
	}
	return "minus", draw.Muted
}

// verdict gives a state in a sign, a colour and a word.
func verdict(state quality.State) fyne.CanvasObject {
	icon, color := signOf(state)
	return look.Sized(108, 0, look.Row(5, look.Symbol(icon, color), look.NewText(look.Capital(string(state)), look.SmallBold, color, look.Natural)))
}

func (p *panel) tools(what, goal, factor string) fyne.CanvasObject {
	return look.Row(0, look.Tool("pencil", "Edit the "+what, func() { p.edit(goal, factor) }),
		look.Tool("trash", "Delete the "+what, func() { p.delete(goal, factor) }))
}

// problems lists what the compiler says of a goal or a factor.
func (p *panel) problems(key string) (lines []fyne.CanvasObject) {
	for _, d := range p.design.Diagnostics {
		if _, color := look.Severity(d.Severity); d.Task == plan.GoalPrefix+key {
			lines = append(lines, remark(look.Explain(d), color))
		}
	}
	return lines
}

func (p *panel) goalLine(g *quality.Goal) fyne.CanvasObject {
	whose := edit.Label(g.Stakeholder, edit.Get(p.design.Scenario, "stakeholders", g.Stakeholder))
	facts := slices.DeleteFunc([]string{g.Purpose, whose, g.Dimension}, func(fact string) bool { return fact == "" })
	about := look.Hint(look.NewText(strings.Join(facts, "  ·  "), look.Small, draw.Muted, look.Elided), strings.Join(g.Questions, "\n"))
	line := look.Row(10, verdict(g.State), look.NewText(g.Name(), look.Bold, draw.Ink, look.Natural), look.Grow(about),
		look.NewButton("plus", "Add a factor", func() { p.editFactor(g.ID, "") }), p.tools("goal", g.ID, ""))
	return look.Pad(8, 1, look.Column(0, append([]fyne.CanvasObject{line}, p.problems(g.ID)...)...))
}

// nameOf calls a factor that has no label by what it measures.
func nameOf(f *plan.Factor) string {
	brief := strings.TrimPrefix(strings.TrimPrefix(f.About, "the number of "), "the ")
	return cmp.Or(f.Label, strings.TrimSuffix(look.Sentence(cmp.Or(brief, f.ID)), "."))
}

func (p *panel) factorLine(s *quality.Standing) fyne.CanvasObject {
	expected, name := "", nameOf(s.Factor)
	if !s.Broken {
		expected = s.Expected()
	}
	if s.Aborts {
		expected += ", or abort"
	}
	value := look.NewText(s.Shown(s.Value), look.Bold, draw.Ink, look.Elided)
	value.Align = draw.Right
	line := look.Row(10, verdict(s.State), look.Grow(look.Hint(look.NewText(name, look.Body, draw.Ink, look.Elided), look.Sentence(s.About))),
		look.Sized(80, 0, value), look.Sized(140, 0, look.NewText(expected, look.Small, draw.Muted, look.Elided)),
		look.Sized(120, 26, look.Pad(0, 2, sparkline(s))), p.tools("factor", s.Goal.ID, s.ID))
	under := p.problems(s.Key())
	if s.Note != "" {
		under = append(under, remark(look.Sentence(s.Note), draw.Warning))
	}
	// The time of a run moves a little each time, which is no news while it is in range.
	if b := s.Blame; b != nil && (s.State == quality.NotMet || b.Run == s.Run && s.Unit != plan.Seconds) {
		under = append(under, p.blameLine(b))
	}
	if len(under) > 0 {
		line = look.Column(0, line, look.Row(0, look.Sized(118, 0, look.Row(0)), look.Grow(look.Pad(0, 2, look.Column(2, under...)))))
	}
	return look.Pad(8, 0, look.Row(0, look.Sized(indent, 0, look.Row(0)), look.Grow(line)))
}

func (p *panel) blameLine(b *quality.Blame) fyne.CanvasObject {
	text := look.Column(1, look.NewText(b.Answer, look.SmallBold, draw.Ink, look.Wrapped))
	if len(b.Evidence) > 0 {
		text.Add(remark(strings.Join(b.Evidence, " "), draw.Muted))
	}
	if b.Process == "" {
		return text
	}
	return look.Row(8, look.Grow(text), container.NewCenter(look.NewButton("search", "Show the process", func() {
		selection := shell.Selection{Process: b.Process}
		if edit.IsControl(b.Process) {
			level, _ := edit.SplitStep(b.Process)
			selection = shell.Selection{Process: level, ID: b.Process}
		} else if !slices.Contains(edit.Keys(edit.Get(p.shell.Scenario(), "processes")), b.Process) {
			p.shell.Notify("That process is no longer in the design.")
			return
		}
		p.shell.ShowView("Design")
		p.shell.Select(selection)
	}).As(look.Outlined)))
}

func sparkline(s *quality.Standing) fyne.CanvasObject {
	if len(s.Trend) == 0 {
		return look.Row(0)
	}
	series := chart.Series{Marked: len(s.Trend)}
	if !math.IsInf(s.Min, 0) {
		series.Low = &s.Min
	}
	if !math.IsInf(s.Max, 0) {
		series.High = &s.Max
	}
	for _, point := range s.Trend {
		when := "Now"
		if point.Run != 0 {
			when = fmt.Sprintf("Run %d", point.Run)
		}
		drawn := chart.Point{Missing: point.Value == nil, Bad: point.State == quality.NotMet, Tip: fmt.Sprintf("%s: %s, %s", when, s.Shown(point.Value), point.State)}
		if point.Value != nil {
			drawn.Value = *point.Value
		}
		series.Points = append(series.Points, drawn)
	}
	c := chart.New()
	c.Set(series)
	return c
}
