package eventspanel

import (
	"reflect"
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/events"
	"millrace/internal/expr"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
)

// metricLine is an evaluator's heading or, with values, one of the numbers that it judges.
type metricLine struct {
	evaluator          int // -1 for none
	icon, name, remark string
	values             []float64
}

func (p *panel) metricLines() []metricLine {
	var lines []metricLine
	for i, e := range p.reading.Evaluators {
		lines = append(lines, metricLine{evaluator: i, icon: "evaluator", name: nameOf(p.served.Plan.Events, e.ID), remark: results(e)})
		decisive := p.decisive(i)
		for _, m := range e.Metrics {
			if m.Count > 0 && slices.Contains(decisive, m.Name) { // the mean of an id says nothing
				remark := "mean " + figure(m.Sum/float64(m.Count)) + " · " + figure(m.Min) + " to " + figure(m.Max)
				lines = append(lines, metricLine{evaluator: i, name: m.Name, remark: remark, values: recentValues(e, m.Name)})
			}
		}
	}
	if r := p.reading; r.AnswersSent+r.AnswersOwed > 0 {
		lines = append(lines, metricLine{evaluator: -1, icon: "message", name: "Answers", remark: joined(counted(r.AnswersSent, "sent"), counted(r.AnswersOwed, "still owed"))})
	}
	return lines
}

// decisive names the columns that an evaluator's result depends on.
func (p *panel) decisive(evaluator int) (names []string) {
	e := p.served.Plan.Events.Evaluators[evaluator]
	for _, column := range expr.Columns(e.Result) {
		names = append(names, e.Over.Op.Schema()[column].Name)
	}
	return names
}

func recentValues(e events.EvaluatorStats, name string) (values []float64) {
	if column := slices.Index(e.Columns, name); column >= 0 {
		for _, judged := range e.Recent {
			if v, err := strconv.ParseFloat(judged.Row[column], 64); err == nil {
				values = append(values, v)
			}
		}
	}
	return values
}

func (l metricLine) paint(pen *chart.Pen, size fyne.Size, chosen bool) {
	middle, right := size.Height/2, size.Width-12
	if l.icon == "" {
		const named, chartWidth = 110, 48
		pen.Text(l.name, 32, named-4, middle, look.Small, draw.Ink, draw.Left)
		paintValues(pen, l.values, named, 5, chartWidth, size.Height-10)
		pen.Text(l.remark, named+chartWidth+8, right, middle, look.Small, draw.Muted, draw.Right)
		return
	}
	if chosen {
		pen.Box(4, 1, size.Width-8, size.Height-2, 5, draw.AccentSoft)
	}
	pen.Icon(l.icon, fyne.NewPos(18, middle), 14, draw.Accent)
	x := 40 + pen.Text(l.name, 32, size.Width*0.6, middle, look.SmallBold, draw.Ink, draw.Left)
	pen.Text(l.remark, x, right, middle, look.Small, draw.Muted, draw.Right)
}

// paintValues draws a line that ends in a dot at the right.
func paintValues(pen *chart.Pen, values []float64, left, top, width, height float32) {
	if len(values) == 0 {
		return
	}
	low, high := slices.Min(values), slices.Max(values)
	at := func(i int) fyne.Position {
		share := float32(0.5)
		if high > low {
			share = float32((values[i] - low) / (high - low))
		}
		return fyne.NewPos(left+width-width*float32(len(values)-1-i)/float32(max(1, len(values)-1)), top+height*(1-share))
	}
	for i := range len(values) - 1 {
		pen.Line(at(i), at(i+1), draw.Accent)
	}
	pen.Dot(at(len(values)-1), 2.5, draw.Accent)
}

// judgedGrid shows the latest rows that an evaluator judged, the newest first.
type judgedGrid struct {
	*look.Grid
	shown events.EvaluatorStats
	order []int // of its columns, the decisive ones first
}

func (g *judgedGrid) show(e events.EvaluatorStats, decisive []string) {
	before := g.shown
	g.shown = e
	switch {
	case e.ID != before.ID || !slices.Equal(e.Columns, before.Columns) || len(before.Recent) == 0 && len(e.Recent) > 0:
		columns := []look.GridColumn{{Name: "Judged"}, {Name: "Result"}}
		var first, rest []int
		for i, name := range e.Columns {
			if slices.Contains(decisive, name) {
				first = append(first, i)
			} else {
				rest = append(rest, i)
			}
		}
		g.order = slices.Concat(first, rest)
		for _, i := range g.order {
			name := e.Columns[i]
			columns = append(columns, look.GridColumn{Name: name, Numeric: slices.ContainsFunc(e.Metrics, func(m events.Metric) bool { return m.Name == name })})
		}
		g.Set(columns, len(e.Recent), g.cell)
	case !reflect.DeepEqual(e.Recent, before.Recent):
		g.SetRows(len(e.Recent))
	}
}

func (g *judgedGrid) cell(row, column int) look.Cell {
	judged := g.shown.Recent[len(g.shown.Recent)-1-row]
	switch column {
	case 0:
		return look.Cell{Text: moment(judged.At), Faint: true}
	case 1:
		return look.Cell{Text: judged.Result, Lit: true}
	}
	return look.Cell{Text: judged.Row[g.order[column-2]]}
}

// newMetrics is the page of what the ETLets publish and the evaluators make of it.
func newMetrics(p *panel) *page {
	var lines []metricLine
	chosen, grid := 0, &judgedGrid{Grid: look.NewGrid()}
	list := chart.NewList(rowHeight+2, func() int { return len(lines) },
		func(row int, pen *chart.Pen, size fyne.Size) {
			lines[row].paint(pen, size, lines[row].evaluator == chosen)
		},
		func(row int) {
			if lines[row].evaluator >= 0 {
				chosen, lines = lines[row].evaluator, nil
				p.render()
			}
		})
	content := look.Row(0, look.Sized(tilesWidth+20, 0, look.Dense(list)), look.Rule(), look.Grow(look.Dense(grid.Table)))
	return &page{title: "Metrics", content: content, show: func() string {
		if advice := p.idleAdvice(); advice != "" {
			return advice
		}
		evaluators := p.reading.Evaluators
		if len(evaluators) == 0 {
			return "Add an evaluator after an ETLet. The rows that it judges show here, with its results."
		}
		chosen = min(chosen, len(evaluators)-1)
		if next := p.metricLines(); !reflect.DeepEqual(next, lines) {
			lines = next
			list.Refresh()
		}
		grid.show(evaluators[chosen], p.decisive(chosen))
		return ""
	}}
}
