package shell

import (
	"path/filepath"

	"millrace/internal/netfile"
	"millrace/model"
)

// NetFile returns the .pnml file that is open, or nil. While one is, the scenario is empty and takes no edit.
func (s *Shell) NetFile() *netfile.File { return s.net }

// LoadNet starts showing a .pnml file.
func (s *Shell) LoadNet(file *netfile.File) {
	s.rules, s.net = nil, file
	s.refuse = func() { s.Notify(filepath.Base(file.Path) + " can be stepped and verified here, but not changed.") }
	s.load(model.New(), "")
}

// ReloadNet shows a later version of the open .pnml file.
func (s *Shell) ReloadNet(file *netfile.File) {
	s.net = file
	s.changed("")
}
