package model

import "slices"

// historyLimit bounds the memory that a long sitting over a large scenario takes.
const historyLimit = 1000

// History is the undo and redo list of one open scenario. It is not safe for concurrent use.
type History struct {
	states []*Scenario
	at     int
	saved  Value // the tree that is on disk
}

// NewHistory starts a history at a scenario, which counts as saved.
func NewHistory(s *Scenario) *History { return &History{states: []*Scenario{s}, saved: s.root} }

// Current returns the scenario as it is now.
func (h *History) Current() *Scenario { return h.states[h.at] }

// Push makes s current as one undo step and forgets what could be redone. Pushing the current scenario does nothing.
func (h *History) Push(s *Scenario) {
	if s == h.Current() {
		return
	}
	clear(h.states[h.at+1:])
	h.states = append(h.states[:h.at+1], s)
	if len(h.states) > historyLimit {
		h.states = slices.Delete(h.states, 0, 1)
	}
	h.at = len(h.states) - 1
}

// Amend makes s current as part of the last undo step, so that typing a word can be one step.
// Where there is no such step, or it has been undone, Amend is Push.
func (h *History) Amend(s *Scenario) {
	if !h.CanUndo() || h.CanRedo() {
		h.Push(s)
		return
	}
	h.states[h.at] = s
}

// CanUndo reports whether there is a step to undo.
func (h *History) CanUndo() bool { return h.at > 0 }

// CanRedo reports whether there is a step to redo.
func (h *History) CanRedo() bool { return h.at < len(h.states)-1 }

// Undo goes back a step, if there is one, and returns the current scenario.
func (h *History) Undo() *Scenario {
	if h.CanUndo() {
		h.at--
	}
	return h.Current()
}

// Redo goes forward a step, if there is one, and returns the current scenario.
func (h *History) Redo() *Scenario {
	if h.CanRedo() {
		h.at++
	}
	return h.Current()
}

// MarkSaved replaces the current scenario with the one that its Save returned. It is no undo step, and
// every step moves to the saved scenario's path.
func (h *History) MarkSaved(saved *Scenario) {
	for i, s := range h.states {
		if s.path != saved.path {
			h.states[i] = &Scenario{path: saved.path, root: s.root, origin: s.origin}
		}
	}
	h.states[h.at], h.saved = saved, saved.root
}

// Modified reports whether the current scenario differs from the one last opened or saved.
func (h *History) Modified() bool { return !h.Current().root.Equal(h.saved) }
