package eventspanel

import (
	"cmp"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/events"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/chart"
	"millrace/ui/internal/look"
)

const (
	listWidth = 250
	// mostShown bounds the text of an event on screen, since the toolkit lays out all of it.
	mostShown = 8000
)

// callIt names a failed event by what is known of it.
func callIt(f events.Failed) string {
	return oneLine(cmp.Or(strings.TrimSpace(f.Type+" "+f.EventID), f.Origin, "an event"))
}

func (p *panel) paintFailure(row int, pen *chart.Pen, size fyne.Size) {
	middle := size.Height / 2
	if row == len(p.failures) {
		pen.Text("and "+words.Number(p.total-int64(row))+" older", 32, size.Width, middle, look.Small, draw.Muted, draw.Left)
		return
	}
	f, ink, icon, color := p.failures[row], draw.Ink, "error", draw.Danger
	if f.Number == p.chosen.Number {
		pen.Box(4, 1, size.Width-8, size.Height-2, 5, draw.AccentSoft)
		ink = draw.Accent
	}
	if f.Retrying {
		icon, color = "loop", draw.Accent
	}
	pen.Icon(icon, fyne.NewPos(18, middle), 14, color)
	taken := pen.Text(moment(f.At), 32, size.Width-12, middle, look.Small, draw.Muted, draw.Right)
	pen.Text(callIt(f), 32, size.Width-18-taken, middle, look.Small, ink, draw.Left)
}

func (p *panel) paintBlame(pen *chart.Pen, size fyne.Size) {
	f, parts, middle := p.chosen, p.shell.Design().Plan.Events, size.Height/2
	heading, from, tries := "It could not be read", oneLine(cmp.Or(f.Origin, nameOf(parts, f.Adapter))), ""
	if f.Route != "" {
		heading = "An answer was not delivered"
	} else if f.ETLet != "" {
		heading = nameOf(parts, f.ETLet) + " failed"
	}
	if from != "" {
		from = "from " + from
	}
	if f.Retrying {
		tries = "to be retried"
	} else if f.Attempts > 1 {
		tries = fmt.Sprintf("tried %d times", f.Attempts)
	}
	x := pen.Text(heading, 0, size.Width, middle, look.Bold, draw.Danger, draw.Left)
	pen.Text(joined(tries, from), x+10, size.Width, middle+1, look.Small, draw.Muted, draw.Left)
}

// quotedRecord ends the reason of a bad record. The event is on show anyway, so its line will do.
var quotedRecord = regexp.MustCompile(`(?s) \([^()]*, (line \d+): <.*\)$`)

// explain words a reason that was kept as text, calling its task by name.
func explain(p *plan.Plan, reason string) string {
	if rest, ok := strings.CutPrefix(reason, "task "); ok {
		id, cause, _ := strings.Cut(rest, ":")
		if task, _ := p.Task(id); task != nil {
			reason = task.Name() + ":" + cause
		}
	}
	return look.Sentence(words.Clip(quotedRecord.ReplaceAllString(reason, " ($1)"), 1000))
}

func readable(raw []byte) string {
	text := strings.ToValidUTF8(string(raw[:min(len(raw), mostShown)]), "\uFFFD")
	if len(raw) > mostShown {
		text += "\n… and " + words.Count(len(raw)-mostShown, "more byte")
	}
	return strings.TrimSpace(text)
}

// newFailed is the page of the events that were kept with their reasons.
func newFailed(p *panel) *page {
	list := chart.NewList(rowHeight, func() int { return int(min(p.total, int64(len(p.failures)+1))) }, p.paintFailure, p.choose)
	blame, reason := chart.NewSketch(fyne.NewSize(0, 28), p.paintBlame), look.NewText("", look.Body, draw.Ink, look.Wrapped)
	body := &widget.Label{TextStyle: fyne.TextStyle{Monospace: true}, Wrapping: fyne.TextWrapBreak, Selectable: true, SizeName: theme.SizeNameCaptionText}
	retry := look.NewButton("loop", "Retry", p.retryChosen)
	retry.Tint, retry.Tip = draw.Accent, "Run the ETLets that failed on this event again"
	more := look.Tool("down", "More for the failed events", nil)
	more.OnTap = func() {
		look.MenuUnder(more, []*fyne.MenuItem{fyne.NewMenuItem("Correct and retry…", p.correctChosen),
			fyne.NewMenuItem("Send a copy as a new event…", p.composeFromFailure), fyne.NewMenuItemSeparator(),
			fyne.NewMenuItem("Retry all", p.retryAll), fyne.NewMenuItem("Discard all…", p.discardAll)})
	}
	detail := look.Column(6, reason, look.Card(body), look.Grow())
	scroll := container.NewVScroll(look.Pad(10, 0, detail))
	top := look.Pad(10, 0, look.Row(2, look.Grow(blame), retry, look.NewButton("trash", "Discard", p.discardChosen), more))
	content := look.Row(0, look.Sized(listWidth, 0, look.Dense(list)), look.Rule(), look.Grow(look.Column(0, top, look.Grow(scroll))))

	var shown events.Failed
	var listed []events.Failed
	return &page{title: "Failed", content: content, show: func() string {
		switch {
		case p.unreadable != "":
			return p.unreadable
		case len(p.failures) == 0:
			return "No event has failed. One that does is kept here with its reason, to be retried or discarded."
		case reflect.DeepEqual(shown, p.chosen) && reflect.DeepEqual(listed, p.failures):
			return ""
		}
		if shown.Number != p.chosen.Number {
			list.ScrollTo(p.chosenRow())
			scroll.ScrollToTop()
		}
		shown, listed = p.chosen, p.failures
		reason.Set(explain(p.shell.Design().Plan, shown.Reason), draw.Ink)
		if text := readable(shown.Raw); text != body.Text {
			body.SetText(text)
		}
		blame.Refresh()
		list.Refresh()
		scroll.Refresh()
		return ""
	}}
}
