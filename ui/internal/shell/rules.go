package shell

import (
	"path/filepath"

	"millrace/internal/ldl"
	"millrace/internal/ldlfile"
	"millrace/ldlgen"
	"millrace/model"
)

// Program returns the rules of a .ldl file, or writes those of a scenario, which is slow.
func (d *Design) Program() *ldl.Program {
	if d.Rules != nil {
		return d.Rules
	}
	return ldlgen.Rules(d.Plan)
}

// RulesFile returns the .ldl file that is open, or nil. While one is, the scenario is empty and takes no edit.
func (s *Shell) RulesFile() *ldlfile.File { return s.rules }

// Path returns that of the open file, of any sort, or "".
func (s *Shell) Path() string {
	if s.rules != nil {
		return s.rules.Path
	}
	if s.net != nil {
		return s.net.Path
	}
	return s.Scenario().Path()
}

// LoadRules starts showing a .ldl file.
func (s *Shell) LoadRules(file *ldlfile.File) {
	s.rules, s.net = file, nil
	s.refuse = func() { s.Notify(filepath.Base(file.Path) + " is read-only here. Change it in a text editor.") }
	s.load(model.New(), "")
}

// ReloadRules shows a later version of the open .ldl file, and leaves the camera and the selection alone.
func (s *Shell) ReloadRules(file *ldlfile.File) {
	s.rules = file
	s.changed("")
}

// RefusesEdits reports whether a .ldl or .pnml file is open, and if so tells the user that it cannot be changed.
func (s *Shell) RefusesEdits() bool {
	if s.refuse != nil {
		s.refuse()
	}
	return s.refuse != nil
}
