// Package start is the start screen: new, open, unsaved work, recent files and the examples.
package start

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/container"

	"millrace/assets"
	"millrace/internal/draw"
	"millrace/ui/internal/document"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const (
	sideWidth = 250
	mostLines = 7
)

type screen struct {
	shell  *shell.Shell
	file   *document.Document
	lists  *fyne.Container
	back   *look.Button
	cards  []*card
	lister shell.Worker
}

// Install gives the shell its start screen.
func Install(s *shell.Shell, file *document.Document) {
	v := &screen{shell: s, file: file, lists: look.Column(2), back: look.NewButton("left", "Back to the design", func() { s.ShowStart(false) })}
	logo := canvas.NewImageFromResource(fyne.NewStaticResource("millrace.png", assets.AppIcon()))
	logo.SetMinSize(fyne.NewSquareSize(48))
	fresh := look.NewButton("new", "New", file.New).As(look.Primary)
	side := look.Column(20,
		look.Row(12, container.NewCenter(logo), look.Column(0,
			look.NewText("Millrace", draw.Font{Size: 22, Bold: true}, draw.Ink, look.Natural),
			look.NewText("Draw, measure and run loads", look.Body, draw.Muted, look.Natural))),
		look.Sized(0, 34, look.Row(8, look.Grow(fresh), look.Grow(look.NewButton("open", "Open…", file.Browse).As(look.Outlined)))),
		look.Grow(container.NewVScroll(v.lists)))

	grid := container.New(tiles{})
	for _, example := range assets.Examples() {
		c := newCard(example, func() { file.OpenExample(example.Name) })
		v.cards = append(v.cards, c)
		grid.Add(c)
	}
	heading := look.Column(2, look.NewText("Start from an example", look.Title, draw.Ink, look.Elided),
		look.NewText("Each comes with its data and runs offline. Your copy goes in the Millrace folder of your home.", look.Body, draw.Muted, look.Elided))
	examples := look.Column(20, look.Sized(0, 48, look.Row(8, look.Grow(look.Pad(0, 4, heading)), container.NewCenter(v.back))), look.Grow(container.NewVScroll(grid)))

	file.OnLists, v.back.OnEscape = v.list, v.back.OnTap
	s.Start = shell.View{
		Content: look.Row(0, look.Pad(28, 28, look.Sized(sideWidth, 0, side)), look.Rule(),
			look.Grow(look.NewFill(draw.Paper, draw.None, 0), look.Pad(36, 28, examples))),
		Shown: func(shown bool) {
			if shown {
				v.show()
			}
		},
	}
}

func (v *screen) show() {
	v.back.Hidden = v.shell.Path() == "" && !v.shell.Modified()
	if v.shell.Start.Content.Refresh(); v.back.Visible() {
		v.shell.Window.Canvas().Focus(v.back)
	}
	for _, c := range v.cards {
		c.drawOnce()
	}
	v.list()
}

func (v *screen) list() {
	recent := document.Recent()
	v.lister.Start(func(context.Context) func() {
		drafts := v.file.Abandoned()
		recent = slices.DeleteFunc(recent, func(path string) bool { _, err := os.Stat(path); return err != nil })
		return func() {
			v.lists.Objects = nil
			heading := func(text string) { v.lists.Add(look.Pad(8, 6, look.Heading(text))) }
			for i, draft := range drafts {
				if i == 0 {
					heading("Unsaved work")
				}
				name, when := document.Describe(draft)
				v.lists.Add(line("warning", draw.Warning, name, when, func() { v.file.AskAbout(draft) }))
			}
			heading("Recent")
			for _, path := range recent[:min(len(recent), mostLines)] {
				v.lists.Add(line("file", draw.Accent, filepath.Base(path), document.ShortFolder(path), func() { v.file.Open(path) }))
			}
			if len(recent) == 0 {
				v.lists.Add(look.Pad(8, 0, look.NewText("Files that you open will show here.", look.Body, draw.Muted, look.Elided)))
			}
			v.lists.Refresh()
		}
	})
}

// line is a button with two lines of text.
func line(icon string, tint draw.Color, name, detail string, open func()) fyne.CanvasObject {
	return container.NewStack(look.NewButton("", "", open), look.Pad(8, 6, look.Row(10, look.Symbol(icon, tint),
		look.Grow(look.Column(0, look.NewText(name, look.Body, draw.Ink, look.Elided), look.NewText(detail, look.Small, draw.Muted, look.Elided))))))
}

// tiles sets the cards in as many columns as fit, up to four.
type tiles struct{}

const tileGap, tileHeight, leastTile, mostTile = 14, 180, 190, 300

func (tiles) columns(width float32) int {
	return max(2, min(4, int((width+tileGap)/(leastTile+tileGap))))
}

func (t tiles) MinSize(cards []fyne.CanvasObject) fyne.Size {
	return fyne.NewSize(2*leastTile+tileGap, cards[len(cards)-1].Position().Y+tileHeight)
}

func (t tiles) Layout(cards []fyne.CanvasObject, size fyne.Size) {
	columns := t.columns(size.Width)
	width := min(mostTile, (int(size.Width)+tileGap)/columns-tileGap)
	for i, c := range cards {
		c.Move(fyne.NewPos(float32(i%columns*(width+tileGap)), float32(i/columns*(tileHeight+tileGap))))
		c.Resize(fyne.NewSize(float32(width), tileHeight))
	}
}
