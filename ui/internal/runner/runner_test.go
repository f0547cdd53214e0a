package runner

import (
	"testing"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/test"

	"millrace/internal/run"
	"millrace/internal/run/refresh"
	"millrace/model"
	"millrace/ui/internal/look"
	"millrace/ui/internal/shell"
)

type mute struct{ shell.Frame }

func (mute) Notify(string) {}

func open(t *testing.T, quit func()) (*shell.Shell, *runner) {
	s := shell.New(test.NewTempApp(t).NewWindow(""), mute{})
	s.Window.Resize(fyne.NewSize(800, 600))
	s.Quit = quit
	r := install(s)
	s.Load(model.Parse("/loads/a.etl.yaml", []byte("name: one")), "")
	return s, r
}

func TestARunThatWaitsForTheCompilerOutlastsASaveButNotAnEdit(t *testing.T) {
	s, r := open(t, nil)
	r.start()
	if s.MarkSaved(model.Parse("/loads/a.etl.yaml", []byte("name: one"))); !r.waiting {
		t.Error("a save dropped the run")
	}
	if s.Apply(s.Scenario().Set(model.Text("two"), "name")); r.waiting {
		t.Error("a design that nobody asked for would run")
	}
}

func TestQuittingStopsARunAndWaitsForIt(t *testing.T) {
	quit, stopped := false, false
	s, r := open(t, func() { quit = true })
	r.setRunning(func() { stopped = true })
	r.panel.Begin(s.Design())
	s.Quit()
	for _, o := range test.LaidOutObjects(s.Window.Canvas().Overlays().Top()) {
		if button, ok := o.(*look.Button); ok && button.Label == "Stop and quit" {
			test.Tap(button)
		}
	}
	if quit || !stopped {
		t.Fatalf("quit: %t, stopped: %t", quit, stopped)
	}
	if r.finish(s.Design(), &refresh.Outcome{Report: &run.Report{Status: run.Cancelled}}); !quit {
		t.Error("the window stayed open after the run")
	}
}
