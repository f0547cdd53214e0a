package shell

import (
	"testing"

	"fyne.io/fyne/v2/test"

	"millrace/internal/plan"
	"millrace/model"
)

func TestTheEngineIsRememberedForItsFileAlone(t *testing.T) {
	s, compiled := New(test.NewTempApp(t).NewWindow(""), nil), 0
	s.Recompile = func() { compiled++ }
	open := func(path string) plan.Engine {
		s.Load(model.Parse(path, []byte("name: one")), "")
		return s.Engine()
	}
	open("/loads/a.etl.yaml")
	if s.SetEngine(plan.OnSpark); compiled != 1 {
		t.Error("the design was not checked against the new engine")
	}
	if other, same := open("/loads/b.etl.yaml"), open("/loads/a.etl.yaml"); other != plan.OnDuckDB || same != plan.OnSpark {
		t.Errorf("another file opens on %s, and the same one on %s", other, same)
	}
}
