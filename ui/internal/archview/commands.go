package archview

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"

	"millrace/internal/archgraph"
	"millrace/internal/draw/gesture"
	"millrace/ui/internal/shell"
)

func (v *view) addCommands() {
	add := func(c *shell.Command) {
		run := c.Run
		c.Menu, c.Submenu, c.Run = "View", "Graph", func() {
			run()
			v.shell.ShowView(title)
		}
		v.shell.Commands = append(v.shell.Commands, c)
	}
	for i, name := range []string{"Activity level", "Schema level", "Attribute level"} {
		level := archgraph.Level(i)
		add(&shell.Command{Title: name, Keys: strconv.Itoa(i + 1), Run: func() { v.setLevel(level) }})
	}
	for i, name := range []string{"Programs as their parts", "Programs as their rules", "Programs as one node"} {
		add(&shell.Command{Title: name, Gap: i == 0, Run: func() { v.setInside(archgraph.Inside(i)) }})
	}
	add(&shell.Command{Title: "Open or close the chosen activity", Gap: true, Keys: "Enter", Run: v.toggleOpen})
	add(&shell.Command{Title: "Choose the next column", Keys: "J", Run: func() { v.stepColumn(1) }})
	add(&shell.Command{Title: "Choose the previous column", Keys: "K", Run: func() { v.stepColumn(-1) }})
	add(&shell.Command{Title: "This process, or all", Run: func() { v.setWhole(!v.whole) }})
}

func (v *view) key(key fyne.KeyName) {
	switch key {
	case fyne.KeyEscape:
		v.click(gesture.Pointer{})
	case fyne.KeyReturn, fyne.KeyEnter:
		v.toggleOpen()
	case fyne.Key1, fyne.Key2, fyne.Key3:
		v.setLevel(archgraph.Level(key[0] - '1'))
	case fyne.KeyJ:
		v.stepColumn(1)
	case fyne.KeyK:
		v.stepColumn(-1)
	}
}

func (v *view) setLevel(level archgraph.Level) {
	v.detail.Level, v.detail.Open = level, ""
	v.levels.Choose(int(level))
	v.update()
}

func (v *view) setInside(inside archgraph.Inside) {
	v.detail.Inside = inside
	v.insides.Choose(int(inside))
	v.setLevel(archgraph.SchemaLevel)
}

func (v *view) setWhole(whole bool) {
	if v.whole = whole; whole {
		v.scope.Choose(1)
	} else {
		v.scope.Choose(0)
	}
	v.update()
}

func (v *view) doubleClick(at gesture.Pointer) {
	if v.click(at); v.chosen() != "" {
		v.toggleOpen()
	}
}

// toggleOpen opens the chosen module and closes the one before, or closes it if it is open.
func (v *view) toggleOpen() {
	switch id := v.chosen(); {
	case id == "" && v.detail.Open == "":
		v.shell.Notify("Choose an activity or a store first.")
	case v.detail.Level == archgraph.AttributeLevel:
	case id == v.detail.Open:
		v.detail.Open = ""
	default:
		v.detail.Open = id
	}
	v.update()
}

// stepColumn moves the selection among the columns on show of the chosen module.
func (v *view) stepColumn(step int) {
	if v.picture == nil {
		return
	}
	g, focus := v.picture.Graph, v.focus()
	var columns []int32
	for node := range int32(len(g.Nodes)) {
		if v.picture.IsColumn(node) && g.Module(node).ID == focus.Module {
			columns = append(columns, node)
		}
	}
	if columns == nil {
		v.shell.Notify("Open an activity or a store first.")
		return
	}
	at := slices.IndexFunc(columns, func(node int32) bool { return slices.Contains(focus.Nodes, g.Origin(node)) })
	if at < 0 && step < 0 {
		at = 0
	}
	v.choose(columns[(at+step+len(columns))%len(columns)])
	if _, seen := v.anchor(); !seen {
		v.keepInPlace(v.focus(), v.size().Mul(0.5), v.diagram.Camera().Zoom)
	}
}
