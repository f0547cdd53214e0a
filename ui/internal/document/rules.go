package document

import (
	"context"
	"path/filepath"

	"millrace/internal/ldlfile"
	"millrace/internal/plan"
	"millrace/internal/scenariofile"
	"millrace/ui/internal/shell"
)

func (d *Document) openRules(path string) {
	d.replace(func(context.Context) (show func(), err error) {
		file, err := ldlfile.Open(path)
		return func() { d.ShowRules(file) }, err
	})
}

// ShowRules shows a .ldl file, read-only. It does not ask.
func (d *Document) ShowRules(file *ldlfile.File) {
	d.see(scenariofile.File{}.Version)
	d.remember(file.Path)
	d.shell.LoadRules(file)
	d.shell.ShowStart(false)
}

// publishRules makes the open rules the design. The version that was opened stays the saved one, to compare with.
func (d *Document) publishRules() {
	s, file := d.shell, d.shell.RulesFile()
	if d.compiler.Cancel(); s.Design().Rules != file.Program {
		s.Publish(&shell.Design{
			Scenario: s.Scenario(), Plan: &plan.Plan{Name: file.Program.Name}, Diagnostics: file.Diagnostics,
			Rules: file.Program, RulesText: file.Text, Opening: s.Opening(),
		}, s.Design().Opening != s.Opening())
	}
}

// watchRules follows a .ldl file as a text editor changes it.
func (d *Document) watchRules() {
	shown := d.shell.RulesFile()
	if shown == nil || d.poller.Busy() {
		return
	}
	d.poller.Start(func(context.Context) func() {
		file := shown.Later()
		if file == nil {
			return nil
		}
		return func() {
			d.shell.ReloadRules(file)
			d.shell.Notify("Reloaded " + filepath.Base(file.Path) + ", which changed on disk")
		}
	})
}
