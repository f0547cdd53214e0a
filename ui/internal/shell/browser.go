package shell

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/atomicfile"
	"millrace/internal/draw"
	"millrace/ui/internal/look"
)

const doubleClickTime = 350 * time.Millisecond

// browser walks through folders, for the dialogs that pick a file.
type browser struct {
	content    fyne.CanvasObject
	path       *dialogEntry
	list       *widget.List
	fault      *look.Text
	reader     Worker
	folder     string
	hint       string    // shown while there is no fault
	entered    time.Time // when a folder was last clicked
	entries    []folderEntry
	extensions []string // of the files listed; all if empty
	onFile     func(path string)
	twoSteps   bool // a click on a file only chooses it, and another picks it
}

type folderEntry struct {
	name     string
	isFolder bool
}

func newBrowser(folder string, extensions []string, onFile func(path string)) *browser {
	b := &browser{path: newDialogEntry(folder), fault: look.NewText("", look.Small, draw.Danger, look.Elided), folder: folder, extensions: extensions, onFile: onFile}
	b.path.OnSubmitted = b.visit
	b.list = widget.NewList(
		func() int { return len(b.entries) },
		func() fyne.CanvasObject { return look.NewButton("file", "", nil).As(look.ListRow) },
		func(i int, o fyne.CanvasObject) {
			row, entry := o.(*look.Button), b.entries[i]
			if row.Icon, row.Tint, row.Label = "file", draw.None, entry.name; entry.isFolder {
				row.Icon, row.Tint = "open", draw.Accent
			}
			path := filepath.Join(b.folder, entry.name)
			row.Active, row.OnTap = path == b.path.Text, func() { b.click(path, entry.isFolder) }
			row.Refresh()
		})
	b.list.HideSeparators = true
	home, _ := os.UserHomeDir() // with no home, the working folder
	b.content = look.Column(6,
		look.Row(4, look.Tool("up", "The folder above", func() { b.visit(filepath.Dir(b.folder)) }),
			look.Tool("home", "Your home folder", func() { b.visit(home) }), look.Grow(look.Field(b.path))),
		look.Sized(520, 262, look.Card(look.Pad(4, 4, look.Dense(b.list)))), b.fault)
	b.visit(folder)
	return b
}

func (b *browser) click(path string, isFolder bool) {
	switch {
	case time.Since(b.entered) < doubleClickTime: // the second click has landed in the next folder
	case isFolder:
		b.entered = time.Now()
		b.visit(path)
	case b.twoSteps && b.path.Text != path:
		b.path.SetText(path)
		b.list.Refresh()
	default:
		b.visit(path)
	}
}

// resolve makes a typed path absolute. It may start with ~, as the lists of recent files do.
func resolve(folder, path string) string {
	path = strings.TrimSpace(path)
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(folder, path)
}

// visit enters a folder or picks a file. It reads in the background, since a drive may be slow.
func (b *browser) visit(path string) {
	path = resolve(b.folder, path)
	typed := b.path.Text
	b.reader.Start(func(context.Context) func() {
		if info, err := os.Stat(path); err == nil && !info.IsDir() {
			return func() { b.onFile(path) }
		}
		entries, err := readFolder(path, b.extensions)
		return func() {
			if err != nil {
				b.fault.Set(look.Sentence(atomicfile.Explain("open", path, err).Error()), draw.Danger)
				return
			}
			b.folder, b.entries = filepath.Clean(path), entries
			b.fault.Set(b.hint, draw.Muted)
			if b.path.Text == typed { // on a slow drive the user may have typed on
				b.path.SetText(b.folder)
			}
			b.list.ScrollToTop()
			b.list.Refresh()
		}
	})
}

// readFolder lists the folders and then the wanted files, less hidden ones.
func readFolder(path string, extensions []string) ([]folderEntry, error) {
	all, err := os.ReadDir(path)
	var folders, files []folderEntry
	for _, entry := range all {
		name, isFolder := entry.Name(), entry.IsDir()
		if entry.Type()&os.ModeSymlink != 0 {
			info, err := os.Stat(filepath.Join(path, name))
			isFolder = err == nil && info.IsDir()
		}
		switch {
		case strings.HasPrefix(name, "."):
		case isFolder:
			folders = append(folders, folderEntry{name, true})
		case len(extensions) == 0 || slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			files = append(files, folderEntry{name, false})
		}
	}
	return append(folders, files...), err
}

// dialogEntry is a field whose Escape key closes its dialog.
type dialogEntry struct {
	widget.Entry
	onEscape func()
}

func newDialogEntry(text string) *dialogEntry {
	e := &dialogEntry{}
	e.Text, e.Wrapping = text, fyne.TextWrap(fyne.TextTruncateClip)
	e.ExtendBaseWidget(e)
	return e
}

func (e *dialogEntry) TypedKey(key *fyne.KeyEvent) {
	if key.Name == fyne.KeyEscape {
		e.onEscape()
		return
	}
	e.Entry.TypedKey(key)
}
