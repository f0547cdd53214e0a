package runspanel

import (
	"context"
	"fmt"
	"strings"
	"time"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const trendLength = 40

// trends charts the latest runs of whatever is selected: a task, a process or else the whole run.
type trends struct {
	panel  *Panel
	titles [3]*look.Text
	charts [3]*chart.Chart
	name   *look.Text
	worker shell.Worker
	asked  trendQuestion
	points []history.Point
}

type trendQuestion struct {
	path    string
	subject history.Subject
	stamp   time.Time
}

func newTrends(p *Panel) *page {
	t := &trends{panel: p, name: look.NewText("", look.Small, draw.Wire, look.Elided)}
	row := look.Row(18)
	for i := range t.charts {
		t.titles[i], t.charts[i] = look.Heading(""), chart.New()
		t.charts[i].OnPoint = func(point int) { p.choose(p.rowOfID(t.points[point].Run)) }
		row.Add(look.Grow(look.Column(0, t.titles[i], look.Grow(t.charts[i]))))
	}
	return &page{title: "Trends", content: look.Pad(12, 2, look.Column(0, look.Grow(row), t.name)), show: t.show}
}

func (t *trends) subject() (history.Subject, string) {
	plan, chosen := t.panel.shell.Design().Plan, t.panel.shell.Selection()
	if task, _ := plan.Task(chosen.ID); task != nil {
		return history.Subject{Task: task.ID}, task.Name()
	}
	if path, isStep := strings.CutPrefix(chosen.ID, kinds.ControlPrefix); isStep {
		if step := plan.Step(path); step != nil && step.Process != nil {
			return history.Subject{Process: step.Process.ID}, step.Process.Name()
		}
	}
	for _, process := range plan.Processes {
		if process.ID == chosen.Process && len(plan.Processes) > 1 {
			return history.Subject{Process: process.ID}, process.Name()
		}
	}
	return history.Subject{}, "The whole run"
}

func (t *trends) show(*history.Detail) {
	subject, name := t.subject()
	question := trendQuestion{t.panel.path, subject, t.panel.stamp}
	if question == t.asked {
		if !t.worker.Busy() {
			t.plot(name)
		}
		return
	}
	t.asked = question
	t.worker.Start(func(context.Context) func() {
		var points []history.Point
		if log, err := history.Open(question.path); err == nil { // the list has told of any trouble
			points, _ = log.Trend(subject, trendLength)
		}
		return func() {
			t.points = points
			t.plot(name)
		}
	})
}

func (t *trends) plot(name string) {
	rows := func(v float64) string { return words.Number(int64(v)) }
	measures := [3]struct {
		title  string
		value  func(history.Point) float64
		format func(float64) string
	}{
		{"Rows written", func(p history.Point) float64 { return float64(p.Written) }, rows},
		{"Rejected", func(p history.Point) float64 { return float64(p.Rejected) }, rows},
		{"Duration", func(p history.Point) float64 { return float64(p.Duration) }, func(v float64) string { return history.Brief(time.Duration(v)) }},
	}
	if t.asked.subject.Task != "" {
		measures[0].title, measures[2].title = "Rows out", "Duration of its process"
	}
	for i, m := range measures {
		series := chart.Series{Bars: true, Format: m.format}
		for n, p := range t.points {
			if t.panel.shown != nil && p.Run == t.panel.shown.ID {
				series.Marked = n + 1
			}
			series.Points = append(series.Points, chart.Point{Value: m.value(p), Bad: p.State == history.Aborted || p.State == history.Interrupted,
				Tip: fmt.Sprintf("Run %d: %s", p.Run, m.format(m.value(p)))})
		}
		t.titles[i].Set(m.title, draw.Muted)
		t.charts[i].Set(series)
	}
	text := name + ", over " + words.Count(len(t.points), "run") + "."
	if len(t.points) == 0 {
		text = name + " is in no recorded run."
	}
	t.name.Set(text+" Select a task or a process to follow that.", draw.Wire)
}
