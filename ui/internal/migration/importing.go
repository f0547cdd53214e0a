// Package migration imports the designs of other products into the window, and lists what became of each step.
package migration

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"millrace/internal/draw"
	"millrace/internal/exchange"
	"millrace/internal/words"
	"millrace/model"
	"millrace/ui/internal/document"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

type importer struct {
	shell  *shell.Shell
	file   *document.Document
	panel  *panel
	writer shell.Worker
}

// Install adds File > Import and the panel, and takes the foreign files that are opened or dropped.
func Install(s *shell.Shell, file *document.Document) {
	im := &importer{shell: s, file: file}
	im.panel = newPanel(s, file, im.pickFile, im.pickFolder)
	file.Import = im.start
	s.Commands = append(s.Commands,
		&shell.Command{Menu: "File", Submenu: "Import", Title: "Import a Kettle, Hop, SSIS or BPMN file…", Run: im.pickFile, ForNets: true},
		&shell.Command{Menu: "File", Submenu: "Import", Title: "Import a folder…", Run: im.pickFolder, ForNets: true},
		&shell.Command{Menu: "File", Submenu: "Import", Title: "Go to the next step to review", Gap: true, Run: im.panel.goToNext, Enabled: im.panel.hasReport},
		&shell.Command{Menu: "File", Submenu: "Import", Title: "Save the migration report…", Run: im.panel.save, Enabled: im.panel.hasReport})
}

func (im *importer) pickFile() { im.shell.PickFile("Import a file", exchange.Extensions, im.one) }

func (im *importer) pickFolder() {
	im.shell.PickFolder("Import a folder", "Import", exchange.Extensions, func(path string) { im.many([]string{path}) })
}

func (im *importer) start(paths []string) {
	if info, err := os.Stat(paths[0]); len(paths) > 1 || err == nil && info.IsDir() {
		im.many(paths)
	} else {
		im.one(paths[0])
	}
}

// one opens a file as a scenario that is not saved yet.
func (im *importer) one(path string) {
	var result *exchange.Result
	im.file.Adopt(path, func() (scenario *model.Scenario, err error) {
		if result, err = exchange.File(path, exchange.Options{}); err != nil {
			return nil, err
		}
		return result.Scenario, nil
	}, func() { im.panel.show(&exchange.Migration{Files: []*exchange.Result{result}}) })
}

// many asks where the scenarios of a folder, or of several files, are to be saved.
func (im *importer) many(paths []string) {
	folder, what := paths[0], "Each design in “"+filepath.Base(paths[0])+"” and the folders inside it"
	if len(paths) > 1 {
		folder, what = filepath.Join(filepath.Dir(folder), "imported"), "Each design among these "+words.Count(len(paths), "item")
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	out := folder + "-millrace"
	body := look.Column(8, shell.Prose(what+" becomes a scenario of its own. The originals stay as they are. The scenarios will be saved in"),
		look.NewText(filepath.Join(document.ShortFolder(out), filepath.Base(out)), look.Bold, draw.Ink, look.Wrapped))
	im.shell.Ask("Import many designs", body, shell.Answer{Label: "Cancel"},
		shell.Answer{Label: "Another folder…", Do: func() {
			im.shell.PickFolder("Where to save the scenarios", "Save here", []string{".yaml"}, func(out string) { im.write(paths, out, false) })
		}},
		shell.Answer{Label: "Import", Do: func() { im.write(paths, out, false) }})
}

func (im *importer) write(paths []string, out string, force bool) {
	bar, now := widget.NewProgressBar(), look.NewText("Looking for designs…", look.Body, draw.Muted, look.Elided)
	waiting := im.shell.Ask("Importing", look.Column(8, now, bar), shell.Answer{Label: "Stop", Plain: true, Escapes: true, Do: func() {
		im.writer.Cancel()
		im.shell.Notify("The import was stopped. What it had saved is in " + filepath.Base(out) + ".")
	}})
	progress := func(done, total int, file string) {
		fyne.Do(func() {
			now.Set(filepath.Base(file), draw.Muted)
			bar.SetValue(float64(done) / float64(total))
		})
	}
	im.writer.Start(func(ctx context.Context) func() {
		report, err := exchange.Write(ctx, paths, out, exchange.Options{Force: force, Progress: progress})
		return func() {
			if waiting.Close(); err != nil {
				im.shell.Fail("Nothing was imported", err)
				return
			}
			im.offerToReplace(report, func() { im.write(paths, out, true) })
		}
	})
}

func (im *importer) offerToReplace(report *exchange.Migration, replace func()) {
	inTheWay := slices.DeleteFunc(report.Failed(), func(file *exchange.Result) bool { return !errors.Is(file.Cause, exchange.ErrExists) })
	if len(inTheWay) == 0 {
		im.finish(report)
		return
	}
	im.shell.Ask("Replace "+words.Count(len(inTheWay), "scenario")+"?",
		shell.Prose("That folder holds scenarios of the same names, such as that of "+filepath.Base(inTheWay[0].Source)+". Replacing them loses any changes made to them."),
		shell.Answer{Label: "Replace", Do: replace}, shell.Answer{Label: "Keep them", Escapes: true, Do: func() { im.finish(report) }})
}

// finish shows the report, over the first scenario if there is one.
func (im *importer) finish(report *exchange.Migration) {
	im.shell.ShowStart(false)
	im.panel.show(report)
	if at := slices.IndexFunc(report.Files, func(file *exchange.Result) bool { return file.Error == "" }); at >= 0 {
		im.file.Open(report.Files[at].Output)
	}
}
