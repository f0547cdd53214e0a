// Package eventspanel is the Events panel: it starts and stops the event container, and shows its figures, metrics and failed events.
package eventspanel

import (
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/views/design"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const (
	title     = "Events"
	rowHeight = 22
	// previewEvery spaces the reloads of a target's preview, each of which is a query.
	previewEvery = 2 * time.Second
)

// page is one way of looking at the container.
type page struct {
	title   string
	content fyne.CanvasObject
	// show brings the content up to date, or returns what to say in its place.
	show   func() (advice string)
	button *look.Button
}

// The pages, in the order of their buttons.
const (
	livePage = iota
	metricsPage
	failedPage
)

type panel struct {
	shell   *shell.Shell
	visible bool
	opening int

	session *session // nil unless a container runs in this window
	wish    func()   // set while a start has to wait; what is to follow it
	fault   string   // why the last container ended unasked
	served  *shell.Design
	reading reading // of that design, and kept after a stop
	telling bool    // previews are about to be told of new rows
	kept
	draft   string // the event that was last sent
	sampler shell.Worker

	pages         []*page
	current       int
	banner        *banner
	left          *look.Text // how many events a stop waits for
	advice        string
	send, power   *look.Button
	none, content *fyne.Container
	caption       *fyne.Container
}

// Install adds the panel and its commands.
func Install(s *shell.Shell) { install(s) }

func install(s *shell.Shell) *panel {
	p := &panel{shell: s, banner: newBanner(), none: container.NewStack(), left: look.NewText("", look.Bold, draw.Ink, look.Elided)}
	p.pages = []*page{newLive(p), newMetrics(p), newFailed(p)}
	p.send, p.power = look.NewButton("message", "Send…", p.compose), look.NewButton("play", "Serve", p.toggle)
	p.send.Tip = "Send a sample event, and see what it triggers"
	pages := look.Grow(p.none)
	p.caption = look.Row(0, look.Grow())
	for i, page := range p.pages {
		page.button = look.NewButton("", page.title, func() { p.turnTo(i) })
		p.caption.Add(page.button)
		pages.Add(page.content)
	}
	p.caption.Objects = append(p.caption.Objects, look.Pad(4, 6, look.Rule()), p.send, p.power)
	p.content = look.Column(0, p.banner.box, pages)
	s.Server, s.Stops = p, append(s.Stops, p.Stop)
	s.Panels = append(s.Panels, shell.Panel{Title: title, Content: p.content, Caption: p.caption, Shown: p.setVisible,
		Prominent: func() bool { return hasEvents(s.Design()) }})
	p.addCommands()
	s.OnEdit(p.followFile)
	s.OnDesign(p.followDesign)
	return p
}

func (p *panel) setVisible(visible bool) {
	if p.visible = visible; visible {
		p.render()
		p.lookAtState()
	}
}

func (p *panel) turnTo(page int) {
	p.current = page
	p.render()
}

// followFile drains the container of a file that has been left, and forgets what it showed.
func (p *panel) followFile() {
	if s := p.shell; s.Opening() != p.opening {
		p.opening, p.wish, p.fault, p.draft = s.Opening(), nil, "", ""
		p.forgetState()
		p.forgetReading()
		p.drain()
	}
}

func (p *panel) followDesign() {
	if p.session == nil && p.served != nil && !p.shell.IsCurrent(p.served) {
		p.forgetReading()
	}
	if p.shell.Path() != p.path {
		p.lookAtState()
	}
	p.grantWish()
	p.update()
}

func (p *panel) forgetReading() {
	if p.served != nil {
		p.served, p.reading = nil, reading{}
		p.shell.SetEventMarks(design.EventMarks{})
	}
}

// take shows a new reading.
func (p *panel) take(of *shell.Design, next reading) {
	p.left.Set(words.Count(next.Waiting, "event")+" to go", draw.Ink)
	if of.Opening != p.shell.Opening() {
		return
	}
	before, first := p.reading, p.served == nil
	p.served, p.reading = of, next
	if first || next.Handled != before.Handled || next.Received != before.Received || next.Waiting != before.Waiting {
		p.shell.SetEventMarks(marksOf(of.Plan.Events, next.Stats))
	}
	if next.Kept != before.Kept || next.Failed != before.Failed {
		p.lookAtState()
	}
	if next.Handled != before.Handled && !p.telling {
		p.telling = true
		time.AfterFunc(previewEvery, func() {
			fyne.Do(func() {
				p.telling = false
				p.shell.TellServed()
			})
		})
	}
	p.update()
}

func (p *panel) update() {
	p.shell.SetServing(p.summary())
	p.render()
}

func (p *panel) render() {
	if !p.visible {
		return
	}
	moved := p.banner.show(p.news())
	advice := p.pages[p.current].show()
	if advice != p.advice {
		p.advice, p.none.Objects, moved = advice, nil, true
		if advice != "" {
			p.none.Add(look.Empty("events", advice))
		}
	}
	for i, page := range p.pages {
		page.button.SetActive(i == p.current)
		moved = look.SetVisible(page.content, i == p.current && advice == "") || moved
	}
	if moved {
		look.Arrange(p.content, p.content.Size())
		p.shell.Window.Canvas().Refresh(p.content) // showing a container asks for no new frame
	}
	p.labelButtons()
}

func (p *panel) labelButtons() {
	icon, label, tint, tip := "play", "Serve", draw.Accent, "Start the event container"
	switch {
	case p.session != nil && p.session.phase == draining:
		icon, label, tint, tip = "stop", "Stop now", draw.Danger, "Stop at once, and leave the waiting events for the next start"
	case p.session != nil:
		icon, label, tint, tip = "stop", "Stop", draw.Danger, "Take no more events, finish those that are waiting, and stop"
	}
	if b := p.power; b.Label != label || b.Tip != tip {
		b.Icon, b.Label, b.Tint, b.Tip = icon, label, tint, tip
		b.Refresh()
		look.Arrange(p.caption, p.caption.Size())
	}
}

// idleAdvice says why there are no figures, or is empty when there are.
func (p *panel) idleAdvice() string {
	switch {
	case p.served != nil:
		return ""
	case p.session != nil && p.session.phase == starting:
		return "Starting the container…"
	case !hasEvents(p.shell.Design()):
		return "A process can also run on each event as it arrives. Open Events in the outline, and add an adapter and an ETLet."
	case p.holder != "":
		return "The live figures are with the program that serves. Failed events show here."
	}
	return "Press Serve to start the container, or Send to try a sample event. Events change the real targets."
}
