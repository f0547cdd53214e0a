// Package model holds a scenario file as an immutable tree: it parses the file, edits it, keeps the history
// of edits and saves it with the author's comments and spacing intact. It knows YAML and the file's top
// level; what stores and tasks mean is the compiler's concern.
package model

import (
	"fmt"
	"slices"
)

// formatVersion is the value of the millrace key that this program reads and writes.
const formatVersion = "1"

// sectionOrder is where new top-level keys go.
var sectionOrder = []string{"millrace", "name", "note", "params", "connections", "stores", "processes", "control", "events", "layout"}

// Scenario is one state of a scenario file. It never changes, so goroutines may share it.
type Scenario struct {
	path   string
	root   Value
	origin *document // the text that this state was read from or edited out of
}

// New returns an empty scenario that has no file yet.
func New() *Scenario { return Parse("", []byte("millrace: "+formatVersion+"\n")) }

// Parse reads the text of a scenario file. It never fails: Problems lists what is wrong with the text,
// and Root holds as much as could be read.
func Parse(path string, source []byte) *Scenario {
	origin := read(source)
	return &Scenario{path: path, root: origin.root, origin: origin}
}

// Path returns the scenario's file, or "" when it has none.
func (s *Scenario) Path() string { return s.path }

// Root returns the top-level mapping.
func (s *Scenario) Root() Value { return s.root }

// Problems returns the faults of the file as YAML, and of its format version, in line order.
func (s *Scenario) Problems() []Diagnostic {
	problems := slices.Concat(s.versionProblems(), s.origin.problems)
	slices.SortStableFunc(problems, func(a, b Diagnostic) int { return a.Line - b.Line })
	return problems
}

func (s *Scenario) versionProblems() []Diagnostic {
	version := s.root.Get("millrace")
	problem := Diagnostic{Severity: Error, Code: "version", Field: "millrace", Line: max(version.Line(), 1)}
	switch {
	case version.Text() == formatVersion, version.Shape() == Absent && s.origin.versionHidden:
		return nil
	case version.Shape() == Scalar:
		problem.Message = fmt.Sprintf("the file is in format version %q, and this Millrace reads version %s", version.Text(), formatVersion)
		problem.Suggestion = "Write millrace: " + formatVersion + ", or open the file with the newer Millrace that made it."
	default:
		problem.Message = "the file does not give its format version"
		problem.Suggestion = "Start the file with the line millrace: " + formatVersion
	}
	return []Diagnostic{problem}
}

// Set returns the scenario with the value at a path of keys replaced. Missing parents become mappings, and an
// absent value removes the key. With no path, value is the new root and must be a mapping. An edit that
// changes nothing returns s itself.
func (s *Scenario) Set(value Value, path ...string) *Scenario {
	root := value
	if len(path) > 0 {
		root = withSection(s.root, path[0], withPath(s.root.Get(path[0]), value, path[1:]))
	}
	if root.Shape() != Mapping || root.Equal(s.root) {
		return s
	}
	return &Scenario{path: s.path, root: root, origin: s.origin}
}

func withPath(parent, value Value, path []string) Value {
	if len(path) == 0 {
		return value
	}
	return parent.With(path[0], withPath(parent.Get(path[0]), value, path[1:]))
}

// withSection puts a new top-level key before the first one that should follow it.
func withSection(root Value, key string, value Value) Value {
	if value.Shape() == Absent || root.find(key) >= 0 {
		return root.With(key, value)
	}
	rank := slices.Index(sectionOrder, key)
	if rank < 0 {
		rank = len(sectionOrder) - 2
	}
	at := slices.IndexFunc(root.node().entries, func(e Entry) bool { return slices.Index(sectionOrder, e.Key) > rank })
	switch {
	case rank == 0:
		at = 0
	case at < 0:
		at = len(root.node().entries)
	}
	return root.insert(at, Entry{Key: key, Value: value})
}
