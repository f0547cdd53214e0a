package netview

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/views/net"
	"millrace/internal/words"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

// controls are the bar above the net and the caption under it.
type controls struct {
	resetButton, backButton, stepButton, playButton, endButton *look.Button
	processButton, rowsButton                                  *look.Button
	firings                                                    *look.Text
	bar                                                        fyne.CanvasObject

	symbol              *widget.Icon
	headline, detail    *look.Text
	connectBox, caption *fyne.Container
}

func (v *view) build() fyne.CanvasObject {
	button := func(icon, label, tip string, do func()) *look.Button {
		b := look.NewButton(icon, label, func() {
			do()
			v.diagram.Focus()
		})
		b.Tip = tip
		return b
	}
	v.controls = controls{
		resetButton: button("reset", "", "Reset: read the rows again and start over (Home)", v.reset),
		backButton:  button("back", "", "Back: undo the last firing (Left arrow)", v.back),
		stepButton:  button("step", "Step", "Fire an enabled transition at random (Right arrow)", v.step).As(look.Outlined),
		playButton:  button("play", "", "Play or pause (Space)", v.playOrPause),
		endButton:   button("finish", "", "To the end of this process (End)", v.toEnd),

		processButton: look.NewButton("process", "", v.chooseProcess), rowsButton: look.NewButton("table", "", v.chooseRows),
		firings: look.NewText("", look.Body, draw.Muted, look.Elided),
		symbol:  widget.NewIcon(nil), headline: look.NewText("", look.Bold, draw.Ink, look.Elided), detail: look.NewText("", look.Body, draw.Muted, look.Elided),
	}
	v.processButton.Tip, v.rowsButton.Tip = "Go to the start of a process", "The rows to start from; lookups always see their whole table"
	v.bar = look.Bar(v.resetButton, v.backButton, v.stepButton, v.playButton, v.endButton, look.Grow(look.Pad(6, 0, v.firings)), v.processButton, v.rowsButton)
	v.updateControls()
	v.connectBox = container.NewCenter(button("connection", "Connect", "", v.connect).As(look.Outlined))
	v.connectBox.Hide()
	v.caption = look.Pad(12, 5, look.Row(10, container.NewCenter(look.Sized(20, 20, v.symbol)), look.Grow(look.Column(0, v.headline, v.detail)), v.connectBox))
	return look.Column(0, v.bar, look.Grow(look.Stage(v.diagram)), look.Rule(), v.caption)
}

func (v *view) commands() []*shell.Command {
	command := func(label string, shortcut fyne.Shortcut, do func()) *shell.Command {
		return &shell.Command{Menu: "Run", Submenu: title, Title: label, Shortcut: shortcut, Run: func() {
			v.shell.ShowView(title)
			do()
		}}
	}
	return []*shell.Command{
		command("Step", shell.Key(fyne.KeyRightBracket, 0), v.step), command("Back", shell.Key(fyne.KeyLeftBracket, 0), v.back),
		command("Play or pause", nil, v.playOrPause), command("To the end", nil, v.toEnd), command("Reset", nil, v.reset),
	}
}

func (v *view) key(name fyne.KeyName) {
	switch name {
	case fyne.KeyRight:
		v.step()
	case fyne.KeyLeft:
		v.back()
	case fyne.KeySpace:
		v.playOrPause()
	case fyne.KeyEnd:
		v.toEnd()
	case fyne.KeyHome:
		v.reset()
	case fyne.KeyEscape:
		v.pause()
	}
}

func (v *view) say(caption net.Caption) {
	ink := draw.Ink
	if caption.Color == draw.Danger {
		ink = draw.Danger
	}
	v.symbol.SetResource(look.Icon(caption.Icon, caption.Color))
	v.headline.Set(caption.Headline, ink)
	v.detail.Set(caption.Detail, draw.Muted)
}

func (v *view) updateControls() {
	isMoving := v.playing || v.draining
	v.backButton.SetEnabled(v.canGoBack())
	v.stepButton.SetEnabled(v.canStep())
	v.endButton.SetEnabled(v.canStep())
	v.playButton.SetEnabled(v.canStep() || isMoving)
	if v.playButton.Active != isMoving {
		if v.playButton.Icon = "play"; isMoving {
			v.playButton.Icon = "pause"
		}
		v.playButton.SetActive(isMoving)
	}
	process, rows, firings := "", "", ""
	if v.shot != nil {
		firings = words.Count(v.shot.state.Firings, "firing")
		if len(v.shot.pages) > 1 {
			process = words.Clip(v.shot.drawing.Page.Name, 20)
		}
		if v.shot.state.Sampled {
			rows = rowsLabel(v.shot.setup.rows)
		}
	}
	v.firings.Set(firings, draw.Muted)
	if process != v.processButton.Label || rows != v.rowsButton.Label || v.shot == nil {
		v.processButton.Label, v.processButton.Hidden, v.rowsButton.Label = process, process == "", rows
		v.bar.Refresh()
	}
}

func rowsLabel(n int) string {
	switch n {
	case 0:
		return "All rows"
	case 1:
		return "First row"
	}
	return "First " + words.Count(n, "row")
}

func (v *view) chooseRows() {
	var items []*fyne.MenuItem
	for _, n := range []int{1, 3, 10, 100, 1000, usualRows, 0} {
		items = append(items, &fyne.MenuItem{Label: rowsLabel(n), Checked: n == v.rows, Action: func() {
			v.rows = n
			v.follow()
			v.diagram.Focus()
		}})
	}
	look.MenuUnder(v.rowsButton, items)
}

func (v *view) chooseProcess() {
	var items []*fyne.MenuItem
	for i, page := range v.shot.pages {
		items = append(items, &fyne.MenuItem{Label: page.Name, Checked: i == v.shot.state.Page, Action: func() {
			v.seek(i)
			v.diagram.Focus()
		}})
	}
	look.MenuUnder(v.processButton, items)
}
