package document

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"

	"millrace/ui/internal/picker"
)

const (
	recentPreference = "recent"
	mostRecent       = 20
)

// Recent lists the files that were opened or saved last, the latest first.
func Recent() []string {
	return slices.Clone(fyne.CurrentApp().Preferences().StringList(recentPreference))
}

func (d *Document) remember(path string) {
	if path == "" {
		return
	}
	paths := append([]string{path}, slices.DeleteFunc(Recent(), func(other string) bool { return other == path })...)
	fyne.CurrentApp().Preferences().SetStringList(recentPreference, paths[:min(len(paths), mostRecent)])
}

// ShortFolder returns a file's folder, with ~ for the user's own.
func ShortFolder(path string) string {
	folder := filepath.Dir(path)
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, home+string(filepath.Separator)) {
		return "~" + folder[len(home):]
	}
	return folder
}

func (d *Document) pickRecent() {
	var items []picker.Item
	for _, path := range Recent() {
		items = append(items, picker.Item{Icon: "file", Name: filepath.Base(path), Detail: ShortFolder(path), Run: func() { d.Open(path) }})
	}
	picker.Show(d.shell.Window.Canvas(), "Open a recent file", func() []picker.Item { return items })
}
