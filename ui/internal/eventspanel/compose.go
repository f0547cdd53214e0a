package eventspanel

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/event"
	"millrace/internal/event/draft"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/form"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// mostOffered is how many samples fit a menu on a small screen.
const mostOffered = 12

// composer is the dialog in which an event is written and sent.
type composer struct {
	panel   *panel
	plan    *plan.Plan
	samples []*event.Event
	text    *form.Entry
	source  *look.Text
	menu    *look.Button
	story   *fyne.Container
	worker  shell.Worker

	sendings int
}

func (p *panel) compose() { p.composeFrom(p.draft, "The event last sent") }

func (p *panel) composeFromFailure() {
	switch {
	case len(p.failures) == 0:
		p.shell.Notify("There is no failed event.")
	case len(p.chosen.Raw) > mostShown:
		p.shell.Notify("That event is too long to edit here.")
	default:
		p.composeFrom(draft.Renamed(readable(p.chosen.Raw)), "A copy of "+callIt(p.chosen))
	}
}

// composeFrom opens the dialog on a text or, without one, on the first sample.
func (p *panel) composeFrom(text, source string) {
	design := p.shell.Design()
	if !hasEvents(design) {
		p.shell.Notify("No event would trigger anything yet. Open Events in the outline, and add an ETLet.")
		return
	}
	p.sampler.Start(func(context.Context) func() {
		samples, err := samplesOf(design.Plan)
		return func() {
			if p.shell.Window.Canvas().Overlays().Top() != nil {
				return
			}
			c := &composer{panel: p, plan: design.Plan, samples: samples}
			switch c.open(); {
			case text != "":
				c.put(text, source)
			case len(samples) > 0:
				c.putSample(samples[0])
			default:
				c.putBlank(c.types()[0], draft.Draft.XML)
			}
			if err != nil {
				c.tell(remark("Not all samples can be read. " + look.Sentence(err.Error())))
			}
		}
	})
}

func samplesOf(p *plan.Plan) (all []*event.Event, trouble error) {
	var paths []string
	for _, store := range p.Stores {
		if store.Events == nil || store.Events.Path == "" || slices.Contains(paths, store.Events.Path) {
			continue
		}
		paths = append(paths, store.Events.Path)
		samples, err := event.Samples(store.Events.Path)
		if all = append(all, samples...); err != nil {
			trouble = err
		}
	}
	return all, trouble
}

func (c *composer) open() {
	s := c.panel.shell
	c.text = form.NewEntry("", "An event, as XML or JSON", func(string) {})
	c.text.MultiLine, c.text.Wrapping, c.text.TextStyle.Monospace = true, fyne.TextWrapOff, true
	c.source, c.menu = look.NewText("", look.Body, draw.Ink, look.Elided), look.NewButton("", "", c.offer).As(look.Outlined)
	picker := container.NewStack(look.Sized(0, 30, c.menu), look.Pad(8, 0, look.Row(4, look.Grow(c.source), look.Symbol("down", draw.Muted))))
	rename := look.NewButton("", "New id", func() { c.text.SetText(draft.Renamed(c.text.Text)) }).As(look.Outlined)
	rename.Tip = "An id that has taken effect is a repeat, and changes nothing"
	c.story = look.Column(6)
	editor := look.Column(8, look.Row(6, look.Grow(picker), rename), look.Grow(look.Field(c.text)))
	outcome := look.Card(look.Pad(12, 8, look.Column(8, look.Heading("What it triggered"), look.Grow(container.NewVScroll(c.story)))))
	advice := "Send it to see the ETLets that it starts. They write to the real targets."
	if !c.panel.isServing() {
		advice += " Sending starts the container."
	}
	c.tell(remark(advice))

	answers := []shell.Answer{{Label: "Close", Escapes: true, Do: c.worker.Cancel}}
	if len(c.samples) > 1 {
		answers = append(answers, shell.Answer{Label: "Send all " + words.Count(len(c.samples), "sample"), Stays: true, Do: func() { c.send(c.samples) }})
	}
	answers = append(answers, shell.Answer{Label: "Send", Stays: true, Do: c.sendText})
	dialog := s.Ask("Send an event", look.Row(12, look.Sized(440, 280, editor), look.Sized(290, 0, outcome)), answers...)
	leave := func() { c.worker.Cancel(); dialog.Close() }
	c.text.OnEscape, c.menu.OnEscape, rename.OnEscape = leave, leave, leave
}

func (c *composer) types() []string {
	if types := draft.Types(c.plan.Events); len(types) > 0 {
		return types
	}
	return []string{""}
}

// offer lists what the event can start from.
func (c *composer) offer() {
	var items []*fyne.MenuItem
	for _, sample := range c.samples[:min(len(c.samples), mostOffered)] {
		items = append(items, fyne.NewMenuItem(sampleName(sample), func() { c.putSample(sample) }))
	}
	if len(items) > 0 {
		items = append(items, fyne.NewMenuItemSeparator())
	}
	blanks := func(label string, write func(draft.Draft) string) *fyne.MenuItem {
		types := c.types()
		if len(types) == 1 {
			return fyne.NewMenuItem(label, func() { c.putBlank(types[0], write) })
		}
		menu := fyne.NewMenu("")
		for _, eventType := range types {
			menu.Items = append(menu.Items, fyne.NewMenuItem(eventType, func() { c.putBlank(eventType, write) }))
		}
		return &fyne.MenuItem{Label: label, ChildMenu: menu}
	}
	look.MenuUnder(c.menu, append(items, blanks("A new event, as XML", draft.Draft.XML), blanks("A new event, as JSON", draft.Draft.JSON)))
}

func sampleName(sample *event.Event) string {
	return words.Clip(oneLine(joined(filepath.Base(sample.Origin), sample.Type)), 56)
}

func (c *composer) putSample(sample *event.Event) {
	if len(sample.Raw) <= mostShown {
		c.put(readable(sample.Raw), sampleName(sample))
		return
	}
	c.put("", sampleName(sample))
	c.tell(remark("That sample is too long to edit here."), look.Row(0, look.NewButton("", "Send it as it is", func() { c.send([]*event.Event{sample}) }).As(look.Outlined)))
}

func (c *composer) putBlank(eventType string, write func(draft.Draft) string) {
	c.put(write(draft.New(c.plan, eventType, time.Now())), oneLine("A new "+eventType+" event"))
}

func (c *composer) put(text, source string) {
	c.text.SetText(text)
	c.source.Set(source, draw.Ink)
}

func (c *composer) sendText() {
	switch e, err := event.Parse([]byte(c.text.Text)); {
	case strings.TrimSpace(c.text.Text) == "":
		c.tell(remark("Write an event first, or pick one from the list."))
	case err != nil:
		c.tell(outcomeLine("error", draw.Danger, "Nothing was sent", look.Sentence(err.Error())))
	default:
		c.panel.draft = c.text.Text
		c.send([]*event.Event{e})
	}
}
