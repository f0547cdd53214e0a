package frame

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"millrace/internal/draw"
	"millrace/internal/draw/raster"
	"millrace/internal/draw/svg"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const themePreference = "theme"

func (f *Frame) menus() *fyne.MainMenu {
	commands := slices.Concat(f.shell.Commands, f.exportCommands(), f.viewCommands())
	commands = append(commands, &shell.Command{Menu: "Help", Title: "Mouse and keys", Run: f.showHelp})
	var menus []*fyne.Menu
	for _, title := range []string{"File", "Edit", "View", "Run", "Help"} {
		menu := fyne.NewMenu(title)
		for _, c := range commands {
			if c.Menu == title {
				f.addCommand(menu, c)
			}
		}
		menus = append(menus, menu)
	}
	return fyne.NewMainMenu(menus...)
}

func (f *Frame) addCommand(menu *fyne.Menu, c *shell.Command) {
	if c.Gap {
		menu.Items = append(menu.Items, fyne.NewMenuItemSeparator())
	}
	if c.Submenu != "" {
		at := slices.IndexFunc(menu.Items, func(item *fyne.MenuItem) bool { return item.Label == c.Submenu })
		if at < 0 {
			at = len(menu.Items)
			menu.Items = append(menu.Items, &fyne.MenuItem{Label: c.Submenu, ChildMenu: fyne.NewMenu("")})
		}
		menu = menu.Items[at].ChildMenu
	}
	menu.Items = append(menu.Items, &fyne.MenuItem{Label: c.Title, Shortcut: c.Shortcut, Action: func() { f.run(c) }})
}

// run carries out a command, unless a dialog is open: then its shortcut belongs to the dialog's field.
func (f *Frame) run(c *shell.Command) {
	canvas := f.shell.Window.Canvas()
	if canvas.Overlays().Top() == nil {
		c.Run()
	} else if field, ok := canvas.Focused().(fyne.Shortcutable); ok && c.Shortcut != nil {
		field.TypedShortcut(c.Shortcut)
	}
}

func (f *Frame) view() shell.View { return f.shell.Views[f.views.current] }

func (f *Frame) exportCommands() []*shell.Command {
	picture := func(ending string, write func(io.Writer, *draw.Scene) error) func() {
		return func() {
			view := f.view()
			if view.Scene == nil || len(view.Scene().Items()) == 0 {
				f.Notify("This view has no picture to export.")
				return
			}
			scene := view.Scene()
			name := f.shell.FileName("-" + strings.ReplaceAll(strings.ToLower(view.Title), " ", "-") + ending)
			f.shell.SaveFile("Export the picture", name, func(w io.Writer) error { return write(w, scene) })
		}
	}
	exports := slices.Concat(f.shell.Exports, []shell.Export{
		{Title: "This view as SVG…", Run: picture(".svg", func(w io.Writer, s *draw.Scene) error { return svg.Write(w, s, draw.Light) })},
		{Title: "This view as PNG…", Run: picture(".png", func(w io.Writer, s *draw.Scene) error { return raster.WritePNG(w, s, draw.Light, 2) })},
	})
	var commands []*shell.Command
	for i, export := range exports {
		commands = append(commands, &shell.Command{Menu: "File", Submenu: "Export", Gap: i == 0, Title: export.Title, Run: export.Run})
	}
	return commands
}

func (f *Frame) viewCommands() []*shell.Command {
	var commands []*shell.Command
	for i, v := range f.shell.Views {
		commands = append(commands, &shell.Command{Title: v.Title, Gap: i == 0, Shortcut: shell.Key(fyne.KeyName(strconv.Itoa(i+1)), 0), Run: func() { f.ShowView(v.Title) }})
	}
	zoom := func(factor float64) func() {
		return func() {
			if zoom := f.view().Zoom; zoom != nil {
				zoom(factor)
			}
		}
	}
	commands = append(commands, []*shell.Command{
		{Title: "Zoom in", Gap: true, Shortcut: shell.Key(fyne.KeyEqual, 0), Run: zoom(1.25)},
		{Title: "Zoom out", Shortcut: shell.Key(fyne.KeyMinus, 0), Run: zoom(0.8)},
		{Title: "Fit to the window", Shortcut: shell.Key(fyne.Key0, 0), Run: func() {
			if fit := f.view().Fit; fit != nil {
				fit()
			}
		}},
		{Title: "Palette and outline", Gap: true, Shortcut: shell.Key(fyne.KeyB, 0), Run: func() { f.leftPane.fold(!f.leftPane.folded) }},
		{Title: "Inspector and metrics", Shortcut: shell.Key(fyne.KeyI, 0), Run: func() { f.rightPane.fold(!f.rightPane.folded) }},
		{Title: "Panels", Shortcut: shell.Key(fyne.KeyJ, 0), Run: f.foldButton.OnTap},
		{Title: "Light or dark theme", Gap: true, Shortcut: shell.Key(fyne.KeyT, 0), Run: ToggleTheme},
	}...)
	for _, c := range commands {
		c.Menu = "View"
	}
	return commands
}

func (f *Frame) showHelp() {
	table := look.Column(8)
	for _, line := range [][2]string{
		{"Add a task", "Drag it from the palette. Drop it on an arrow to insert it."},
		{"Connect", "Drag from a dot on a task's edge to another task."},
		{"Choose several", "Shift and click, or Shift and drag round them."},
		{"Move", "Drag, or use the arrow keys."},
		{"Delete", "Choose a task or an arrow and press Delete."},
		{"See rows", "Double-click a task, an arrow or a store."},
		{"Pan and zoom", "Drag the background; turn the wheel."},
	} {
		table.Add(look.Row(8, look.Sized(110, 0, look.NewText(line[0], look.Bold, draw.Ink, look.Natural)), look.NewText(line[1], look.Body, draw.Muted, look.Natural)))
	}
	f.shell.Ask("Mouse and keys", table, shell.Answer{Label: "Close"})
}

// ApplyTheme sets the theme that the user chose last, or else the system's.
func ApplyTheme() {
	app, palette := fyne.CurrentApp(), draw.Light
	chosen := app.Preferences().String(themePreference)
	if chosen == "dark" || chosen == "" && app.Settings().ThemeVariant() == theme.VariantDark {
		palette = draw.Dark
	}
	app.Settings().SetTheme(look.Theme{Palette: palette})
}

// ToggleTheme changes between the light and the dark theme, and remembers the choice.
func ToggleTheme() {
	next := "dark"
	if look.Palette() == draw.Dark {
		next = "light"
	}
	fyne.CurrentApp().Preferences().SetString(themePreference, next)
	ApplyTheme()
}
