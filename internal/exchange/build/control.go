package build

import (
	"cmp"
	"slices"

	"millrace/internal/exchange/xmltree"
	"millrace/internal/plan"
	"millrace/model"
)

// Level is the control flow, or that inside a subprocess.
type Level struct {
	b      *Builder
	path   string // as in the layout, with a slash at its end
	ids    names
	shapes []*shape
	byID   map[string]*shape
}

// shape is one step of a control flow.
type shape struct {
	id, kind, label string
	step            *Step // nil for one that the source does not have
	settings        model.Value
	next            []link
	abort           string
	body            *Level
	at              *point
}

type link struct{ to, when string }

// Control returns the top level of the control flow.
func (b *Builder) Control() *Level {
	if b.control == nil {
		b.control = b.newLevel("control/")
	}
	return b.control
}

func (b *Builder) newLevel(path string) *Level {
	return &Level{b: b, path: path, ids: names{}, byID: map[string]*shape{}}
}

// Step begins a step of control, and its line of the report.
func (l *Level) Step(label, sourceType string, node *xmltree.Node) *Step {
	s := &Step{Label: label, Type: sourceType, b: l.b, node: node, level: l}
	l.b.steps = append(l.b.steps, s)
	return s
}

// Add adds a step that is no step of the source, such as a gateway, and returns its id.
func (l *Level) Add(kind, label string, settings ...model.Entry) string {
	added := &shape{id: l.ids.claim(cmp.Or(label, kind), "step"), kind: kind, label: label, settings: model.Map(settings...)}
	l.shapes, l.byID[added.id] = append(l.shapes, added), added
	return added.id
}

// Control adds a step of control and returns its id. The first stands for the source's step in the report.
func (s *Step) Control(kind string, settings ...model.Entry) string {
	id := s.level.Add(kind, s.Label, settings...)
	s.level.byID[id].step, s.shapes = s, append(s.shapes, s.level.byID[id])
	return id
}

// OpaqueControl takes back the step's steps of control, and adds one that keeps its settings and refuses to run.
func (s *Step) OpaqueControl(reason string) string {
	for _, dropped := range s.shapes {
		delete(s.level.ids, dropped.id)
		delete(s.level.byID, dropped.id)
	}
	s.level.shapes = slices.DeleteFunc(s.level.shapes, func(other *shape) bool { return other.step == s })
	s.shapes, s.differs, s.reason = nil, nil, cmp.Or(reason, "it is not mapped")
	return s.Control(opaqueKind)
}

// Place says where the source draws a step.
func (l *Level) Place(id string, x, y float64) {
	if placed := l.byID[id]; placed != nil {
		placed.at = &point{x, y}
	}
}

// Link draws an arrow. Only one out of an XOR has a condition.
func (l *Level) Link(from, to, when string) {
	if source := l.byID[from]; source != nil && !slices.Contains(source.next, link{to, when}) {
		source.next = append(source.next, link{to, when})
	}
}

// Abort draws the arrow that is taken when a step aborts.
func (l *Level) Abort(from, to string) {
	if source := l.byID[from]; source != nil {
		source.abort = to
	}
}

// Body returns the level inside a subprocess.
func (l *Level) Body(id string) *Level {
	owner := cmp.Or(l.byID[id], &shape{})
	if owner.body == nil {
		owner.body = l.b.newLevel(l.path + id + "/")
	}
	return owner.body
}

func (l *Level) each(visit func(*Level, *shape)) {
	if l == nil {
		return
	}
	for _, s := range l.shapes {
		visit(l, s)
		s.body.each(visit)
	}
}

func (l *Level) entry() model.Entry {
	if l == nil {
		return model.Entry{Key: "control"}
	}
	var steps []model.Entry
	for _, s := range l.shapes {
		settings, note := s.settings, ""
		if s.step != nil && s.step.shapes[0] == s {
			note = s.step.fullNote()
		}
		if s.kind == opaqueKind && s.step != nil {
			settings = s.step.opaqueSettings(Value("next", settings.Get("next")), Value("abort", settings.Get("abort")))
		}
		settings = model.Map(slices.Concat([]model.Entry{s.arrows(), Text("abort", s.abort)}, settings.Entries(), []model.Entry{s.body.entry()})...)
		steps = append(steps, Value(s.id, settingsOf(s.kind, labelFor(s.id, s.label), note, settings)))
	}
	return Map("control", steps...)
}

func (s *shape) arrows() model.Entry {
	var arrows []model.Value
	for _, arrow := range s.next {
		if arrow.when == "" {
			arrows = append(arrows, model.Text(arrow.to))
		} else {
			arrows = append(arrows, model.Map(Text("to", arrow.to), Text("when", arrow.when)))
		}
	}
	switch {
	case len(arrows) == 0:
		return model.Entry{Key: "next"}
	case len(arrows) == 1 && s.next[0].when == "" && s.kind != string(plan.XorStep):
		return Value("next", arrows[0])
	}
	return Value("next", model.List(arrows...))
}
