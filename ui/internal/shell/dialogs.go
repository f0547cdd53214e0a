package shell

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/atomicfile"
	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

// Answer is a button of a dialog. Do, which may be nil, runs after the dialog has closed.
type Answer struct {
	Label string
	Do    func()
}

// Ask shows a dialog whose last answer is the main one. It returns a function that gives that answer.
func (s *Shell) Ask(title string, body fyne.CanvasObject, answers ...Answer) (accept func()) {
	var popup *widget.PopUp
	buttons := look.Row(8, look.Grow())
	for i, answer := range answers {
		accept = func() {
			popup.Hide()
			if answer.Do != nil {
				answer.Do()
			}
		}
		button := look.NewButton("", answer.Label, accept).As(look.Outlined)
		button.OnEscape = func() { popup.Hide() }
		if i == len(answers)-1 {
			button.Style = look.Primary
		}
		buttons.Add(look.Sized(80, 30, button))
	}
	content := look.Sized(460, 0, look.Pad(18, 16, look.Column(14, look.NewText(title, look.Title, draw.Ink, look.Elided), body, buttons)))
	content.Resize(content.MinSize()) // wrapped text knows its height only once it has a width
	popup = widget.NewModalPopUp(content, s.Window.Canvas())
	popup.Show()
	s.Window.Canvas().Focus(buttons.Objects[len(answers)].(*fyne.Container).Objects[1].(*look.Button))
	return accept
}

// Prose returns a paragraph for a dialog.
func Prose(text string) fyne.CanvasObject {
	return look.NewText(text, look.Body, draw.Ink, look.Wrapped)
}

// Fail reports an error whose text is written for people.
func (s *Shell) Fail(title string, err error) {
	s.Ask(title, Prose(look.Sentence(err.Error())), Answer{Label: "Close"})
}

// Folder returns the scenario's folder, or else the user's.
func (s *Shell) Folder() string {
	if path := s.Scenario().Path(); path != "" {
		if absolute, err := filepath.Abs(path); err == nil {
			return filepath.Dir(absolute)
		}
	}
	home, _ := os.UserHomeDir() // with no home, the working folder
	return home
}

// FileName returns the scenario's file name with another ending, such as ".ldl" or "-metrics.html".
func (s *Shell) FileName(ending string) string {
	name := "untitled"
	if path := s.Scenario().Path(); path != "" {
		name = strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)), ".etl")
	}
	return name + ending
}

// Browse shows one of Fyne's pickers, starting in a folder.
func (s *Shell) Browse(picker *dialog.FileDialog, folder string) {
	if start, err := storage.ListerForURI(storage.NewFileURI(folder)); err == nil {
		picker.SetLocation(start)
	}
	picker.SetView(dialog.ListView)
	picker.Show()
	picker.Resize(fyne.NewSize(760, 520))
}

// PickFile asks for a file that exists. With no extensions it offers all files.
func (s *Shell) PickFile(extensions []string, picked func(path string)) {
	picker := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
		if err != nil {
			s.Fail("Cannot open the file", err)
		} else if file != nil {
			_ = file.Close() // nothing was read or written
			picked(filepath.FromSlash(file.URI().Path()))
		}
	}, s.Window)
	if len(extensions) > 0 {
		picker.SetFilter(storage.NewExtensionFileFilter(extensions))
	}
	s.Browse(picker, s.Folder())
}

// PickTarget asks for a folder and a name, and for leave to replace a file that is there.
// Fyne's own save dialog is no use: it empties the file before anything can be written.
func (s *Shell) PickTarget(title, verb, name string, picked func(path string)) {
	file, folder := widget.NewEntry(), widget.NewEntry()
	file.SetText(name)
	folder.SetText(s.Folder())
	browse := look.NewButton("open", "Choose…", func() {
		s.Browse(dialog.NewFolderOpen(func(chosen fyne.ListableURI, _ error) {
			if chosen != nil {
				folder.SetText(filepath.FromSlash(chosen.Path()))
			}
		}, s.Window), folder.Text)
	}).As(look.Outlined)
	form := look.Column(10, look.Column(4, look.Heading("Name"), look.Field(file)),
		look.Column(4, look.Heading("Folder"), look.Row(6, look.Grow(look.Field(folder)), browse)))
	accept := s.Ask(title, form, Answer{Label: "Cancel"}, Answer{verb, func() {
		path := strings.TrimSpace(file.Text)
		if path == "" {
			path = name
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(folder.Text, path)
		}
		if _, err := os.Stat(path); err != nil {
			picked(path)
			return
		}
		s.Ask("Replace "+filepath.Base(path)+"?", Prose("A file of that name is already in "+filepath.Dir(path)+"."),
			Answer{Label: "Cancel"}, Answer{"Replace", func() { picked(path) }})
	}})
	file.OnSubmitted = func(string) { accept() }
	folder.OnSubmitted = file.OnSubmitted
	s.Window.Canvas().Focus(file)
}

// SaveFile asks where to put a file, offering a name. It then calls write in the background,
// stores what it wrote wholly or not at all, and tells the user.
func (s *Shell) SaveFile(title, name string, write func(io.Writer) error) {
	s.PickTarget(title, "Export", name, func(path string) {
		go func() {
			var content bytes.Buffer
			err := write(&content)
			if err == nil {
				err = atomicfile.Write(path, content.Bytes())
			}
			fyne.Do(func() {
				if err != nil {
					s.Fail("Nothing was exported", err)
				} else {
					s.Notify("Exported " + filepath.Base(path))
				}
			})
		}()
	})
}
