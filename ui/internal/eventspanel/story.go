package eventspanel

import (
	"context"
	"errors"
	"slices"

	"fyne.io/fyne/v2"

	"millrace/internal/draw"
	"millrace/internal/event"
	"millrace/internal/events"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
)

// mostTold is how many events of one sending have their stories shown.
const mostTold = 20

func remark(text string) fyne.CanvasObject { return form.Remark(text, draw.Muted) }

func outcomeLine(icon string, color draw.Color, text, detail string) fyne.CanvasObject {
	lines := look.Column(2, look.NewText(text, look.Body, draw.Ink, look.Wrapped))
	if detail != "" {
		lines.Add(form.Remark(words.Clip(detail, 600), color))
	}
	return look.Row(6, look.Column(0, look.Symbol(icon, color)), look.Grow(lines))
}

func (c *composer) tell(lines ...fyne.CanvasObject) {
	c.story.Objects = lines
	c.story.Refresh()
	look.Arrange(c.story, c.story.Size()) // wrapped text knows its height only once it has a width
}

// send hands events to the container in order, starting it if need be, and tells what came of them.
func (c *composer) send(batch []*event.Event) {
	p := c.panel
	if c.worker.Busy() {
		return
	}
	if p.session == nil && p.holder != "" {
		c.leave(batch)
		return
	}
	c.tell(remark("Nothing is sent until the container has started."))
	c.sendings++
	sending := c.sendings
	p.startThen(func() {
		if sending != c.sendings { // Send was pressed again during the start
			return
		}
		container, served, outdated := p.session.container, p.session.design.Plan, p.isOutdated()
		c.tell(remark("Waiting for it to take effect…"))
		c.worker.Start(func(ctx context.Context) func() {
			var stories []events.Story
			var err error
			for _, e := range batch {
				var story events.Story
				if story, err = container.Send(ctx, e.Raw); err != nil {
					break
				}
				stories = append(stories, story)
			}
			return func() {
				lines := tellAll(served, batch, stories)
				if err != nil && !errors.Is(err, context.Canceled) {
					lines = slices.Insert(lines, 0, outcomeLine("error", draw.Danger, "The sending was cut short", look.Sentence(err.Error())))
				}
				if outdated {
					lines = slices.Insert(lines, 0, fyne.CanvasObject(form.Remark("This is the earlier design. Restart to use your changes.", draw.Warning)))
				}
				c.tell(lines...)
			}
		})
	})
}

// leave gives events to the container of another program.
func (c *composer) leave(batch []*event.Event) {
	state := events.StateOf(c.panel.path)
	c.worker.Start(func(context.Context) func() {
		for _, e := range batch {
			if err := state.Send(e.Raw, "the window"); err != nil {
				return func() {
					c.tell(outcomeLine("error", draw.Danger, "The sending was cut short", look.Sentence(err.Error())))
				}
			}
		}
		return func() {
			c.tell(remark("Sent " + words.Count(len(batch), "event") + " to the other program that serves this scenario. Only a failure will show in this window."))
		}
	})
}

func tellAll(p *plan.Plan, batch []*event.Event, stories []events.Story) (lines []fyne.CanvasObject) {
	for i, story := range stories[:min(len(stories), mostTold)] {
		if len(batch) > 1 {
			lines = append(lines, look.Heading(sampleName(batch[i])))
		}
		lines = append(lines, tellOne(p, story)...)
	}
	if rest := len(stories) - mostTold; rest > 0 {
		lines = append(lines, remark("And "+words.Count(rest, "more event")+"."))
	}
	return lines
}

func tellOne(p *plan.Plan, story events.Story) (lines []fyne.CanvasObject) {
	switch {
	case story.Repeat && slices.ContainsFunc(story.Runs, func(run events.Run) bool { return run.Failure != "" }):
		return []fyne.CanvasObject{outcomeLine("minus", draw.Muted, "A repeat of a failed event", "This text is kept in its place. Retry it on the Failed page.")}
	case story.Repeat:
		return []fyne.CanvasObject{outcomeLine("minus", draw.Muted, "A repeat, so nothing changed", "An event with this id has been handled. Press New id to send it as another.")}
	case len(story.Runs) == 0:
		return []fyne.CanvasObject{outcomeLine("minus", draw.Muted, "Nothing", "No ETLet has a trigger that matches this event.")}
	}
	for _, run := range story.Runs {
		name := nameOf(p.Events, run.ETLet)
		if run.Failure != "" {
			lines = append(lines, outcomeLine("error", draw.Danger, name+" failed", explain(p, run.Failure)))
			continue
		}
		lines = append(lines, outcomeLine("check", draw.Success, name, ""))
		for _, evaluator := range p.Events.Evaluators {
			var results []string
			for _, r := range story.Results {
				if r.Evaluator == evaluator.ID && evaluator.After.ID == run.ETLet {
					results = append(results, r.Result)
				}
			}
			if len(results) > 0 {
				lines = append(lines, outcomeLine("evaluator", draw.Accent, evaluator.Name()+" gave "+words.Clip(words.List(results, "and"), 80), ""))
			}
		}
	}
	return lines
}
