// Package palette lists the kinds of task, to be searched, clicked or dragged onto a drawing.
package palette

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"

	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/ui/internal/look"
)

// Target is the drawing that takes kinds from the palette. Positions are in the window.
type Target interface {
	// Hover previews a drop, and reports whether the position is over the drawing.
	Hover(kind *kinds.Kind, at fyne.Position) bool
	Drop(kind *kinds.Kind, at fyne.Position)
	Add(kind *kinds.Kind)
}

// New returns the pane.
func New(target Target) fyne.CanvasObject {
	list, search := look.Column(0), &search{}
	search.ExtendBaseWidget(search)
	search.Wrapping = fyne.TextWrap(fyne.TextTruncateClip)
	scroll := container.NewVScroll(look.Pad(6, 2, list))
	search.PlaceHolder, search.ActionItem = "Find a task", look.Pad(6, 0, look.Symbol("search", draw.Wire))
	search.OnChanged = func(query string) {
		list.Objects = rows(matching(kinds.All, query), target)
		scroll.Offset = fyne.Position{}
		scroll.Refresh()
	}
	search.OnSubmitted = func(query string) {
		if found := matching(kinds.All, query); query != "" && len(found) > 0 {
			search.SetText("")
			target.Add(found[0])
		}
	}
	list.Objects = rows(kinds.All, target)
	return look.Column(0, look.Sized(0, look.BarHeight, look.Pad(8, 5, look.Field(search))), look.Grow(look.Dense(scroll)))
}

// matching finds kinds by name, or else by what they do.
func matching(among []*kinds.Kind, query string) []*kinds.Kind {
	query = strings.ToLower(strings.TrimSpace(query))
	var byName, byHelp []*kinds.Kind
	for _, kind := range among {
		if strings.Contains(strings.ToLower(kind.Title+" "+kind.Name), query) {
			byName = append(byName, kind)
		} else if strings.Contains(strings.ToLower(kind.Help+" "+kind.Group), query) {
			byHelp = append(byHelp, kind)
		}
	}
	if byName != nil {
		starts := func(kind *kinds.Kind) bool {
			return strings.HasPrefix(strings.ToLower(kind.Title), query) || strings.HasPrefix(kind.Name, query)
		}
		if i := slices.IndexFunc(byName, starts); i > 0 { // Enter takes the first
			byName = slices.Concat(byName[i:i+1], byName[:i], byName[i+1:])
		}
		return byName
	}
	return byHelp
}

func rows(found []*kinds.Kind, target Target) []fyne.CanvasObject {
	var objects []fyne.CanvasObject
	for i, kind := range found {
		if i == 0 || kind.Group != found[i-1].Group {
			objects = append(objects, look.Pad(9, 5, look.Heading(kind.Group)))
		}
		item := look.NewDragRow(kind.Name, kind.Title, func() { target.Add(kind) })
		item.Tip, item.Tint = kind.Help, draw.Accent
		item.Cargo = &look.Cargo{Hover: func(at fyne.Position) bool { return target.Hover(kind, at) }, Drop: func(at fyne.Position) { target.Drop(kind, at) }}
		objects = append(objects, item)
	}
	if objects == nil {
		objects = append(objects, look.Pad(9, 5, look.NewText("No task matches.", look.Body, draw.Muted, look.Elided)))
	}
	return objects
}
