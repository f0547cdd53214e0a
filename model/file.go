package model

import (
	"os"

	"millrace/internal/atomicfile"
)

// Open reads a scenario file. It fails only when the file cannot be read; see Parse.
func Open(path string) (*Scenario, error) {
	source, err := os.ReadFile(path)
	if err != nil {
		return nil, atomicfile.Explain("open", path, err)
	}
	return Parse(path, source), nil
}

// Bytes returns the text of the scenario: the text it was read from, with only the edited entries rewritten.
func (s *Scenario) Bytes() ([]byte, error) { return s.origin.rewrite(s.root) }

// Save writes the scenario to path, wholly or not at all, and returns it as read back from there.
func (s *Scenario) Save(path string) (*Scenario, error) {
	source, err := s.Bytes()
	if err != nil {
		return nil, err
	}
	if err := atomicfile.Write(path, source); err != nil {
		return nil, err
	}
	return Parse(path, source), nil
}
