// Package document opens, saves and compiles the window's scenario.
package document

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/assets"
	"millrace/internal/edit"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

const ending = ".etl.yaml"

// Document is the file behind a window.
type Document struct {
	shell            *shell.Shell
	opener, compiler shell.Worker
	saving           bool
}

// Install adds the File and Edit commands, and keeps the shell's Design up with its Scenario.
func Install(s *shell.Shell) *Document {
	d := &Document{shell: s}
	fresh := func() { d.leave(func() { d.Show(edit.Blank()) }) }
	open := func() { d.leave(func() { s.PickFile("Open a scenario", []string{".yaml", ".yml"}, d.open) }) }
	save := func() { d.Save(nil) }
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "File", Title: "New", Shortcut: shell.Key(fyne.KeyN, 0), Run: fresh},
		&shell.Command{Menu: "File", Title: "Open…", Shortcut: shell.Key(fyne.KeyO, 0), Run: open})
	for _, example := range assets.Examples() {
		s.Commands = append(s.Commands, &shell.Command{Menu: "File", Submenu: "Examples", Title: example.Title, Run: func() {
			d.leave(func() { d.load(func() (*model.Scenario, error) { return Example(example.Name) }) })
		}})
	}
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "File", Title: "Save", Gap: true, Shortcut: shell.Key(fyne.KeyS, 0), Run: save},
		&shell.Command{Menu: "File", Title: "Save as…", Shortcut: shell.Key(fyne.KeyS, fyne.KeyModifierShift), Run: func() { d.saveAs(nil) }},
		&shell.Command{Menu: "Edit", Title: "Undo", Shortcut: &fyne.ShortcutUndo{}, Run: s.Undo},
		&shell.Command{Menu: "Edit", Title: "Redo", Shortcut: &fyne.ShortcutRedo{}, Run: s.Redo})
	s.Window.Canvas().AddShortcut(shell.Key(fyne.KeyZ, fyne.KeyModifierShift), func(fyne.Shortcut) { s.Redo() })

	undo, redo := look.Tool("undo", "Undo", s.Undo), look.Tool("redo", "Redo", s.Redo)
	s.LeftTools = append(s.LeftTools, look.Tool("new", "New scenario", fresh), look.Tool("open", "Open", open), look.Tool("save", "Save", save),
		look.Pad(6, 7, look.Rule()), undo, redo)
	s.OnEdit(func() {
		undo.SetEnabled(s.CanUndo())
		redo.SetEnabled(s.CanRedo())
		d.retitle()
		d.compile()
	})
	s.Window.SetCloseIntercept(func() { d.leave(s.Window.Close) })
	return d
}

// Example opens the user's own copy of a bundled example, and makes that copy if there is none.
func Example(name string) (*model.Scenario, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		home = os.TempDir()
	}
	path, err := assets.WriteExample(name, filepath.Join(home, "Millrace", name))
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return model.Open(path)
}

// Show starts editing a scenario.
func (d *Document) Show(scenario *model.Scenario) {
	d.shell.Load(scenario, edit.FirstProcess(scenario))
}

func (d *Document) open(path string) {
	d.load(func() (*model.Scenario, error) { return model.Open(path) })
}

func (d *Document) load(read func() (*model.Scenario, error)) {
	d.opener.Start(func(context.Context) func() {
		scenario, err := read()
		if err != nil {
			return func() { d.shell.Fail("Nothing was opened", err) }
		}
		return func() { d.Show(scenario) }
	})
}

func (d *Document) retitle() {
	title := d.shell.FileName("")
	if path := d.shell.Scenario().Path(); path != "" {
		title = filepath.Base(path)
	}
	if d.shell.Modified() {
		title = "• " + title
	}
	d.shell.Window.SetTitle(title + " – Millrace")
}

// leave goes on once no unsaved work would be lost.
func (d *Document) leave(then func()) {
	if !d.shell.Modified() {
		then()
		return
	}
	d.shell.Ask("Save your changes?", shell.Prose("The scenario has changes that are not saved yet."),
		shell.Answer{Label: "Discard", Do: then}, shell.Answer{Label: "Cancel"}, shell.Answer{Label: "Save", Do: func() { d.Save(then) }})
}

// Save writes the scenario, asking where if it has no file, and then calls then, which may be nil.
func (d *Document) Save(then func()) {
	if path := d.shell.Scenario().Path(); path != "" {
		d.saveTo(path, then)
	} else {
		d.saveAs(then)
	}
}

func (d *Document) saveAs(then func()) {
	d.shell.PickTarget("Save the scenario", "Save", d.shell.FileName(ending), func(path string) {
		if lower := strings.ToLower(path); !strings.HasSuffix(lower, ".yaml") && !strings.HasSuffix(lower, ".yml") {
			if _, err := os.Stat(path + ending); err != nil { // nobody agreed to replace that one
				path += ending
			}
		}
		if moved := edit.Relocate(d.shell.Scenario(), filepath.Dir(path)); moved != d.shell.Scenario() {
			d.shell.Apply(moved)
			d.shell.Notify("The paths of the data now start from the new folder.")
		}
		d.saveTo(path, then)
	})
}

// saveTo writes in the background. If an edit arrives meanwhile it writes again, so that
// what is marked as saved is always what is on disk.
func (d *Document) saveTo(path string, then func()) {
	if d.saving {
		return
	}
	d.saving = true
	scenario, opening := d.shell.Scenario(), d.shell.Opening()
	go func() {
		saved, err := scenario.Save(path)
		fyne.Do(func() {
			d.saving = false
			switch {
			case err != nil:
				d.shell.Fail("The scenario was not saved", err)
			case d.shell.Opening() != opening:
			case d.shell.Scenario() != scenario:
				d.saveTo(path, then)
			default:
				d.shell.MarkSaved(saved)
				if then != nil {
					then()
				}
			}
		})
	}()
}
