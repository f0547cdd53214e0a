package edit

import (
	"millrace/internal/plan"
	"millrace/model"
)

// WithEngineSetting returns an engines section with one setting changed. What that leaves empty is taken out.
func WithEngineSetting(engines model.Value, engine plan.Engine, key string, value model.Value) model.Value {
	orAbsent := func(v model.Value) model.Value {
		if v.Text() == "" && len(v.Entries()) == 0 {
			return model.Value{}
		}
		return v
	}
	return orAbsent(engines.With(string(engine), orAbsent(engines.Get(string(engine)).With(key, orAbsent(value)))))
}

// SetEngines replaces the engines section.
func SetEngines(s *model.Scenario, engines model.Value) *model.Scenario {
	if engines.Equal(Get(s, "engines")) {
		return s
	}
	return s.Set(engines, "engines")
}
