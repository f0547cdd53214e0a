package perspectivepanel

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/perspective"
	"millrace/internal/plan"
	"millrace/internal/words"
	"millrace/ui/internal/look"
)

// linesAtOnce is how many lines a list shows before the user asks for more.
const linesAtOnce = 40

// nothing is what each perspective says when it has no line.
var nothing = []string{"Nothing relates to it yet. Add a role to say what it is for.", "No store or process stands for it.", "It is neither stored nor run."}

func (p *panel) render(view *perspective.View) fyne.CanvasObject {
	columns := container.NewGridWithColumns(len(nothing))
	for i, section := range view.Sections() {
		list := p.list(section.Lines, linesAtOnce)
		if len(section.Lines) == 0 {
			list.Add(look.Pad(0, 4, look.NewText(nothing[i], look.Body, draw.Muted, look.Wrapped)))
		}
		heading := look.Pad(0, 2, look.NewText(section.Title, look.SmallBold, draw.Accent, look.Elided))
		columns.Add(look.Pad(6, 0, look.Column(0, heading, look.Rule(), look.Grow(container.NewVScroll(list)))))
	}
	return look.Pad(6, 0, look.Column(2, look.Pad(6, 0, p.bar(view)), look.Grow(columns)))
}

func (p *panel) bar(view *perspective.View) fyne.CanvasObject {
	subject, add := look.NewButton("down", words.Clip(view.Name, 40), nil).As(look.Outlined), look.NewButton("plus", "Add", nil)
	subject.Tip, subject.OnTap = "Look at something else", func() { look.MenuUnder(subject, p.everything(view.Party())) }
	add.Tip, add.OnTap = "Add a concept, a stakeholder or a role", func() {
		var items []*fyne.MenuItem
		for _, sort := range declared {
			items = append(items, fyne.NewMenuItem(capital(string(sort))+"…", func() { p.edit(plan.Party{Sort: sort}) }))
		}
		look.MenuUnder(add, items)
	}
	bar := look.Row(8, subject, look.Grow(look.NewText(capital(string(view.Sort)), look.Body, draw.Muted, look.Elided)))
	if slices.Contains(declared, view.Sort) {
		bar.Add(look.NewButton("pencil", "Change", func() { p.edit(view.Party()) }))
	}
	bar.Add(add)
	return bar
}

// everything lists the parties, a submenu for each sort.
func (p *panel) everything(chosen plan.Party) (items []*fyne.MenuItem) {
	for _, sort := range append([]plan.PartySort{plan.AStore, plan.AProcess}, declared...) {
		menu := fyne.NewMenu("")
		for _, party := range perspective.Parties(p.shell.Scenario(), sort) {
			item := fyne.NewMenuItem(p.name(party), func() { p.goTo(party) })
			item.Checked, menu.Items = party == chosen, append(menu.Items, item)
		}
		if len(menu.Items) > 0 {
			items = append(items, &fyne.MenuItem{Label: capital(kinds.SectionOf(sort)), ChildMenu: menu})
		}
	}
	return items
}

func (p *panel) name(party plan.Party) string {
	return edit.Label(party.ID, edit.PartySettings(p.shell.Scenario(), party))
}

func capital(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func (p *panel) list(lines []perspective.Line, most int) *fyne.Container {
	list := look.Column(0)
	for i, line := range lines[:min(most, len(lines))] {
		list.Add(p.line(line, i > 0 && lines[i-1].Word == line.Word))
	}
	if more := len(lines) - most; more > 0 {
		list.Add(look.Row(0, look.NewButton("down", words.Count(more, "more line"), func() {
			list.Objects = p.list(lines, 2*most).Objects
			p.content.Refresh()
		})))
	}
	return list
}

func (p *panel) line(line perspective.Line, continues bool) fyne.CanvasObject {
	if line.Word == "" {
		return look.Pad(0, 4, look.NewText(line.Text, look.Body, draw.Ink, look.Wrapped))
	}
	if continues {
		line.Word = ""
	}
	text := look.NewText(line.Text, look.Body, draw.Ink, look.Elided)
	remark := look.Hint(text, words.Clip(line.Text, 400))
	row := look.Row(0, look.Sized(68, 0, look.NewText(line.Word, look.Small, draw.Muted, look.Natural)))
	if line.Link.ID == "" {
		remark = look.Pad(8, 3, remark)
	} else {
		link := look.NewButton("", words.Clip(line.Link.Name, 22), func() { p.goTo(line.Link.Party()) })
		link.Tip, text.Color = "Go to the "+string(line.Link.Sort)+" "+line.Link.Name, draw.Muted
		row.Add(link)
	}
	if line.Bad {
		text.Color = draw.Danger
	}
	row.Add(look.Grow(remark))
	return row
}
