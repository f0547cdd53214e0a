package document

import (
	"context"
	"os"
	"path/filepath"

	"millrace/internal/exchange"
	"millrace/internal/scenariofile"
	"millrace/model"
)

// IsForImport reports whether a path is a design of another product, or a folder that may hold some.
func IsForImport(path string) bool {
	if exchange.IsForeign(path) {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// Adopt shows the scenario that is made from another product's file, as work that is not saved yet, and then calls shown.
func (d *Document) Adopt(source string, convert func() (*model.Scenario, error), shown func()) {
	d.shell.Notify("Importing " + filepath.Base(source) + "…")
	d.replace(func(context.Context) (show func(), err error) {
		scenario, err := convert()
		return func() {
			d.Show(scenariofile.File{Scenario: scenario})
			d.shell.MarkImported(source)
			d.shell.Notify("Imported " + filepath.Base(source) + ". Save it to keep it.")
			shown()
		}, err
	})
}

// OpenThen opens a scenario, and calls shown if it is.
func (d *Document) OpenThen(path string, shown func()) {
	d.replace(func(context.Context) (show func(), err error) {
		file, err := scenariofile.Read(path)
		return func() {
			d.Show(file)
			shown()
			d.Offer(false)
		}, err
	})
}
