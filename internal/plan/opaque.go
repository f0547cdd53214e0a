package plan

import (
	"fmt"
	"slices"

	"millrace/internal/words"
)

// Opaque stands for a step of another product that has no counterpart here. It can be drawn and measured, and never run.
type Opaque struct {
	Type   string // what that product calls it
	Reason string // why it has no counterpart; may be empty
}

// NewOpaque is the rows that an opaque task gives by one exit. Like SQL that did not lower, nothing can see into it.
func NewOpaque(task *Task, port string, inputs []Op, schema Schema) *SQL {
	tables := make([]string, len(inputs))
	for i := range tables {
		tables[i] = fmt.Sprintf("input%d", i+1)
	}
	op := NewSQL("opaque "+task.Opaque.Type+", "+port+" exit", tables, inputs, schema)
	op.Refusal = task.Refusal()
	return op
}

func (o *Opaque) cause(label string) string {
	cause := "it is an opaque " + o.Type + " step, which cannot run"
	if label != "" {
		cause = "“" + label + "” is an opaque " + o.Type + " step, which cannot run"
	}
	if o.Reason != "" {
		cause += ": " + words.Clip(o.Reason, 300)
	}
	return cause
}

// Refusal is the error of running an opaque task, and nil for any other.
func (t *Task) Refusal() error {
	if t.Opaque == nil {
		return nil
	}
	return &Abort{Task: t.ID, Cause: t.Opaque.cause(t.Label)}
}

// Refusal is the error of running an opaque step, and nil for any other.
func (s *Step) Refusal() error {
	if s.Opaque == nil {
		return nil
	}
	return fmt.Errorf("step %s: %s", s.Path, s.Opaque.cause(s.Label))
}

// RefusalUpTo names the first opaque task among this one and those that feed it, or is nil.
func (t *Task) RefusalUpTo() error {
	var first *Task
	for tasks, i := []*Task{t}, 0; i < len(tasks); i++ {
		if tasks[i].Opaque != nil {
			first = tasks[i]
		}
		for _, inlet := range tasks[i].Inlets {
			if !slices.Contains(tasks, inlet.From.Task) {
				tasks = append(tasks, inlet.From.Task)
			}
		}
	}
	if first == nil {
		return nil
	}
	return first.Refusal()
}

// Refusal names the plan's first opaque task or step and a few of the others, or is nil when it has none.
func (p *Plan) Refusal() error {
	const mostNamed = 5
	var first error
	var others []string
	note := func(name string, refusal error) {
		if first == nil {
			first = refusal
		} else if refusal != nil {
			others = append(others, "“"+name+"”")
		}
	}
	for _, process := range p.Processes {
		for _, task := range process.Tasks {
			note(task.Name(), task.Refusal())
		}
	}
	for _, step := range p.Control.All() {
		note(step.Name(), step.Refusal())
	}
	if len(others) == 0 {
		return first
	}
	if more := len(others) - mostNamed; more > 0 {
		others = append(others[:mostNamed], words.Number(int64(more))+" more")
	}
	return fmt.Errorf("%w; also opaque: %s", first, words.List(others, "and"))
}
