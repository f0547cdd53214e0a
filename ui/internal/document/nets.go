package document

import (
	"context"
	"path/filepath"

	"millrace/internal/netfile"
	"millrace/internal/plan"
	"millrace/internal/scenariofile"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

func (d *Document) openNet(path string) {
	d.replace(func(ctx context.Context) (show func(), err error) {
		file, err := netfile.Open(ctx, path)
		return func() { d.ShowNet(file) }, err
	})
}

// ShowNet shows a .pnml file, read-only. It does not ask.
func (d *Document) ShowNet(file *netfile.File) {
	d.see(scenariofile.File{}.Version)
	d.remember(file.Path)
	d.watchedNet = file
	d.shell.LoadNet(file)
	d.shell.ShowStart(false)
}

// publishNet makes the open net the design.
func (d *Document) publishNet() {
	s, file := d.shell, d.shell.NetFile()
	if d.compiler.Cancel(); s.Design().Net != file {
		s.Publish(&shell.Design{Scenario: s.Scenario(), Plan: &plan.Plan{Name: file.Page.Name}, Net: file, Opening: s.Opening()}, true)
	}
}

// watchNet follows a .pnml file as another program changes it.
func (d *Document) watchNet() {
	watched := d.watchedNet
	if d.shell.NetFile() == nil || d.poller.Busy() {
		return
	}
	d.poller.Start(func(ctx context.Context) func() {
		file, err := watched.Later(ctx)
		if file == nil {
			return nil
		}
		return func() {
			if d.watchedNet = file; err != nil {
				d.shell.Notify("The file has changed, and this is still the net from before. " + look.Sentence(err.Error()))
				return
			}
			d.shell.ReloadNet(file)
			d.shell.Notify("Reloaded " + filepath.Base(file.Path) + ", which changed on disk")
		}
	})
}
