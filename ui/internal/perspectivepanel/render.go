package perspectivepanel

import (
	"slices"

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

// fitting is how many letters a line holds in the smallest window.
const fitting = 22

// nothing is what each perspective says when it has no line.
var nothing = []string{"Nothing relates to it yet. Add a role to say what it is for.", "No store or process stands for it.", "It is neither stored nor run."}

func (p *panel) render(view *perspective.View) fyne.CanvasObject {
	columns := container.New(shares{0.36, 0.31, 0.33})
	for i, section := range view.Sections() {
		list := p.list(section.Lines, linesAtOnce)
		if len(section.Lines) == 0 {
			list.Add(look.Pad(0, 4, look.NewText(nothing[i], look.Body, draw.Muted, look.Wrapped)))
		}
		heading := look.Row(0, look.Grow(look.NewText(section.Title, look.SmallBold, draw.Accent, look.Elided)))
		if i == 0 {
			depth := look.NewButton("graph", "All the way", func() { p.follow(!p.transitive) })
			depth.Tip, depth.Active = "Follow dependencies to their ends", p.transitive
			heading.Add(depth)
		}
		columns.Add(look.Pad(6, 0, look.Column(1, container.New(low{}, heading), look.Rule(), look.Grow(container.NewVScroll(look.Pad(0, 2, list))))))
	}
	return look.Pad(6, 0, columns)
}

func (p *panel) tools(view *perspective.View) []fyne.CanvasObject {
	subject, add := look.NewButton("down", words.Clip(view.Name, 18), nil).As(look.Outlined), look.Tool("plus", "", nil)
	subject.Tip, subject.OnTap = "The "+string(view.Sort)+" "+view.Name+". Click to look at something else", func() { look.MenuUnder(subject, p.everything(view.Party())) }
	add.Tip, add.OnTap = "Add a concept, a stakeholder or a role", func() {
		var items []*fyne.MenuItem
		for _, sort := range declared {
			items = append(items, fyne.NewMenuItem(look.Capital(string(sort))+"…", func() { p.edit(plan.Party{Sort: sort}) }))
		}
		look.MenuUnder(add, items)
	}
	if slices.Contains(declared, view.Sort) {
		return []fyne.CanvasObject{subject, look.Tool("pencil", "Change or delete this "+string(view.Sort), func() { p.edit(view.Party()) }), add}
	}
	return []fyne.CanvasObject{subject, add}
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
			items = append(items, &fyne.MenuItem{Label: look.Capital(kinds.SectionOf(sort)), ChildMenu: menu})
		}
	}
	return items
}

func (p *panel) name(party plan.Party) string {
	return edit.Label(party.ID, edit.PartySettings(p.shell.Scenario(), party))
}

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
	word := look.Column(0, container.New(low{}, look.Sized(62, 0, look.NewText(line.Word, look.Small, draw.Muted, look.Natural))))
	if line.Link.ID == "" {
		text := look.NewText(line.Text, look.Body, draw.Ink, look.Wrapped)
		if line.Bad {
			text.Color = draw.Danger
		}
		return look.Row(0, word, look.Grow(look.Pad(8, 2, text)))
	}
	link := look.NewButton("", words.Clip(line.Link.Name, fitting), func() { p.goTo(line.Link.Party()) })
	link.Tip = "Go to the " + string(line.Link.Sort) + " " + line.Link.Name
	head := look.Row(0, link)
	body := look.Column(0, container.New(low{}, head))
	if line.Text != "" && len(link.Label)+len(line.Text) > fitting {
		body.Add(look.Pad(8, 1, look.NewText(words.Clip(line.Text, 400), look.Small, draw.Muted, look.Wrapped)))
	} else {
		head.Add(look.Grow(look.NewText(line.Text, look.Small, draw.Muted, look.Elided)))
	}
	return look.Row(0, word, look.Grow(body))
}
