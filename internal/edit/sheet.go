package edit

import (
	"millrace/internal/draw"
	"millrace/internal/kinds"
	"millrace/model"
)

// Notation is the vocabulary of one sort of drawing. A shape is the settings of a task, or of a step.
type Notation interface {
	// Noun is what people call a shape.
	Noun() string
	Kinds() []*kinds.Kind
	// KindOf is never nil.
	KindOf(shape model.Value) *kinds.Kind
	// Exits lists the ways out of a shape, the one that carries on the flow first.
	Exits(shape model.Value) []kinds.Exit
	// Enters reports whether an arrow can lead into a shape of a kind.
	Enters(*kinds.Kind) bool
	// Fans reports whether several arrows may leave one exit of a shape.
	Fans(shape model.Value) bool
	// Links lists the arrows that a shape's settings hold, whether or not their other ends exist.
	Links(id string, shape model.Value) []Link
}

// Sheet is the part of a scenario that one drawing shows, with the edits that a drawing makes.
// Its shapes have the ids that they have in the layout. An error says why an edit cannot be.
type Sheet interface {
	Notation
	Shapes(*model.Scenario) []model.Entry
	Shape(s *model.Scenario, id string) model.Value
	Name(s *model.Scenario, id string) string
	// Inside names the sheet that a shape opens, or is "".
	Inside(s *model.Scenario, id string) string

	Add(*model.Scenario, *kinds.Kind) (next *model.Scenario, id string)
	Set(s *model.Scenario, id string, shape model.Value) *model.Scenario
	Delete(s *model.Scenario, ids ...string) *model.Scenario

	// Targets returns a quick test of where an arrow from an exit may end, with a remark on what it would mean.
	Targets(s *model.Scenario, from Source) func(to string) (string, error)
	// Feeders returns a quick test of where else an arrow may start.
	Feeders(*model.Scenario, Link) func(from Source) error
	Connect(s *model.Scenario, from Source, to string) (*model.Scenario, error)
	Disconnect(*model.Scenario, Link) *model.Scenario
	Redirect(s *model.Scenario, link Link, to string) (*model.Scenario, error)
	Refeed(s *model.Scenario, link Link, from Source) (*model.Scenario, error)
	// Insert puts a shape that has no arrows yet into the middle of an arrow.
	Insert(s *model.Scenario, id string, link Link) (*model.Scenario, error)
	// Condition returns the condition of the arrow from an exit to a shape, or nil if it can have none.
	Condition(s *model.Scenario, from Source, to string) *Condition

	Copy(s *model.Scenario, centres map[string]draw.Point) (string, error)
	ReadClip(text string) (Clip, error)
	// Paste returns the new id of each shape of the clip.
	Paste(*model.Scenario, Clip) (*model.Scenario, map[string]string)
}

// Condition is the text that decides whether an arrow is taken.
type Condition struct {
	Text   string
	Hint   string // what to type, if not a condition on rows
	Needed bool   // it is empty, and another arrow is the default already
	Set    func(text string) *model.Scenario
}

// SheetOf returns the sheet of a process, of a control level or of the events.
func SheetOf(name string) Sheet {
	if IsControl(name) {
		return levelSheet(name)
	}
	if IsEvents(name) {
		return eventSheet{}
	}
	return processSheet(name)
}

// NewShape returns the settings of a shape that has nothing but its kind and what that presets.
func NewShape(kind *kinds.Kind) model.Value {
	return model.Map(append([]model.Entry{entry("kind", kind.Name)}, kind.Preset.Entries()...)...)
}
