package eventspanel

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/words"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
)

// news is the one thing that the user most needs to know of the container, with what to do about it.
type news struct {
	text   string
	calm   bool // nothing is wrong
	action string
	do     func()
}

func (p *panel) news() news {
	stats := p.reading.Stats
	details := func(heading, text string) func() {
		return func() { p.showDetails(heading, text) }
	}
	switch {
	case p.fault != "":
		return news{text: p.fault, action: "Details…", do: details("Why the container stopped", p.fault)}
	case p.isOutdated():
		return news{text: "The design has changed. The container serves the earlier one until it is restarted.", action: "Restart", do: p.restart}
	case p.session != nil && len(stats.Troubles) > 0:
		var all string
		for _, t := range stats.Troubles {
			all += "Waiting for " + t.What + " since " + moment(t.Since) + ". " + look.Sentence(t.Reason) + "\n"
		}
		return news{text: "Held up, and trying again. " + look.Sentence(stats.Troubles[0].Reason), action: "Details…", do: details("The container is held up", all+"It tries again by itself, and no event fails or is lost meanwhile.")}
	case p.session == nil && p.holder != "":
		return news{text: "Another program serves this scenario: " + p.holder + "."}
	case p.session == nil && p.served != nil && stats.Waiting > 0:
		return news{text: "Stopped, with " + words.Count(stats.Waiting, "event") + " left for the next start.", calm: true}
	}
	return news{}
}

// banner is the line above the pages.
type banner struct {
	box    *fyne.Container
	line   *chart.Sketch
	fill   *look.Fill
	button *look.Button
	news   news
}

func newBanner() *banner {
	b := &banner{fill: look.NewFill(draw.WarningSoft, draw.None, 0)}
	b.button = look.NewButton("", "Details…", func() { b.news.do() })
	b.line = chart.NewSketch(fyne.NewSize(0, 24), func(pen *chart.Pen, size fyne.Size) {
		icon, color := "warning", draw.Warning
		if b.news.calm {
			icon, color = "info", draw.Accent
		}
		pen.Icon(icon, fyne.NewPos(8, size.Height/2), 14, color)
		pen.Text(oneLine(b.news.text), 22, size.Width, size.Height/2, look.Small, color, draw.Left)
	})
	b.box = container.NewStack(b.fill, look.Pad(10, 0, look.Row(6, look.Grow(b.line), b.button)))
	b.box.Hide()
	return b
}

// show reports whether the banner has changed.
func (b *banner) show(next news) bool {
	before := b.news
	if b.news = next; next.text == before.text {
		return false
	}
	if b.fill.Color = draw.WarningSoft; next.calm {
		b.fill.Color = draw.AccentSoft
	}
	b.button.Label, b.button.Hidden = next.action, next.action == ""
	look.SetVisible(b.box, next.text != "")
	b.box.Refresh()
	return true
}
