package shell

import (
	"path/filepath"

	"fyne.io/fyne/v2"

	"millrace/internal/plan"
)

// engineChoice is the engine of one opening.
type engineChoice struct {
	engine  plan.Engine
	opening int
}

// Engine returns the engine that runs use. It is remembered for each file, so that no other lands on a cluster unasked.
func (s *Shell) Engine() plan.Engine {
	if s.chosen.engine == "" || s.chosen.opening != s.opening {
		s.chosen = engineChoice{plan.OnDuckDB, s.opening}
		if key := s.enginePreference(); key != "" {
			if engine, err := plan.ParseEngine(fyne.CurrentApp().Preferences().String(key)); err == nil {
				s.chosen.engine = engine
			}
		}
	}
	return s.chosen.engine
}

// SetEngine chooses the engine, and checks the design against it.
func (s *Shell) SetEngine(engine plan.Engine) {
	if engine != s.Engine() {
		s.chosen.engine = engine
		s.RememberEngine()
		s.Recompile()
	}
}

// RememberEngine keeps the choice under the name that the scenario has now.
func (s *Shell) RememberEngine() {
	switch key, preferences := s.enginePreference(), fyne.CurrentApp().Preferences(); {
	case key == "":
	case s.Engine().IsEmbedded():
		preferences.RemoveValue(key)
	default:
		preferences.SetString(key, string(s.Engine()))
	}
}

func (s *Shell) enginePreference() string {
	path := s.Scenario().Path()
	absolute, err := filepath.Abs(path)
	if path == "" || err != nil {
		return ""
	}
	return "engine." + absolute
}
