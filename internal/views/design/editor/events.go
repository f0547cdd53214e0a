package editor

import (
	"errors"

	"millrace/internal/draw"
	"millrace/internal/edit"
	"millrace/internal/kinds"
	"millrace/internal/views/design"
	"millrace/model"
)

// mayFollow returns the test of a kind that is to stand at the end of an arrow from an exit.
func (e *Editor) mayFollow(from edit.Source) func(*kinds.Kind) bool {
	if !edit.IsEvents(e.process()) {
		return e.Sheet().Enters
	}
	return func(kind *kinds.Kind) bool {
		s, id := e.Sheet().Add(e.host.Scenario(), kind)
		_, err := e.Sheet().Targets(s, from)(id)
		return err == nil
	}
}

// askKind refuses a question that has no answer, which only a schedule's can be.
func (e *Editor) askKind(question KindQuestion) {
	if len(question.Kinds) == 0 {
		e.host.Refuse(errors.New("a schedule starts one ETLet; go on from that"))
		return
	}
	e.host.AskKind(question)
}

// takesSchedule reports whether a kind is a schedule, and a shape the ETLet that it could start.
func takesSchedule(kind *kinds.Kind, n *design.Node) bool {
	return n != nil && n.Kind == edit.ETLetKind && kind.Name == edit.ScheduleKind
}

// scheduling is a new schedule for an ETLet.
func (e *Editor) scheduling(kind *kinds.Kind, etlet *design.Node) addition {
	return addition{kind: kind, at: e.drawing.FreeSpot(e.centre(etlet).Sub(draw.Pt(design.Pitch, 0))), starts: etlet.ID}
}

// placeCompanions puts the shapes that came with a new one to its right: the queue of a first adapter, or the ETLet of a schedule.
func (e *Editor) placeCompanions(s *model.Scenario, id string, centres map[string]draw.Point) {
	if !edit.IsEvents(id) {
		return
	}
	for _, shape := range e.Sheet().Shapes(s) {
		if shape.Key != id && !e.exists(e.host.Scenario(), shape.Key) {
			centres[shape.Key] = e.uncovered(shape.Key, centres[id].Add(draw.Pt(design.Pitch-4*design.Grid, 0)))
		}
	}
}

// askNeeded asks what a new arrow waits for, if it cannot do without, and reports whether it did.
func (e *Editor) askNeeded(from edit.Source, to string) bool {
	from = edit.Origin(e.host.Scenario(), from)
	condition := e.Sheet().Condition(e.host.Scenario(), from, to)
	if condition == nil || !condition.Needed || e.drawing.Node(to) == nil {
		return false
	}
	e.chooseArrow(edit.Link{From: from, To: to})
	e.askCondition(from, to)
	return true
}
