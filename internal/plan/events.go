package plan

import (
	"slices"
	"time"

	"millrace/internal/expr"
)

// Events is what the container runs. Adapters, ETLets and evaluators share one namespace, and are in file order.
type Events struct {
	Broker     string // the URL of the user's own broker, with ${env:...} unfilled; "" for the embedded one
	Adapters   []*Adapter
	ETLets     []*ETLet
	Evaluators []*Evaluator
}

// Part is what every shape of the events diagram has.
type Part struct {
	ID, Label string
	Line      int
	Broken    bool // it has a fault
}

// Name returns the label, or the id when there is none.
func (p *Part) Name() string { return labelOr(p.Label, p.ID) }

// AdapterKind is where an adapter's events come from.
type AdapterKind string

// The kinds of adapter, as the file spells them.
const (
	FolderAdapter AdapterKind = "folder"
	HTTPAdapter   AdapterKind = "http"
	NATSAdapter   AdapterKind = "nats"
)

// DefaultListen is where an HTTP adapter listens unless told otherwise.
const DefaultListen = "127.0.0.1:8080"

// Adapter turns what a source sends into events.
type Adapter struct {
	Part
	Kind     AdapterKind
	Path     string // of a folder: absolute
	Listen   string // of HTTP: always HOST:PORT
	TokenEnv string // of HTTP: the environment variable that holds its token
	URL      string // of NATS, with ${env:...} unfilled; "" for the container's broker
	Subject  string
}

// ETLet runs a process on an event, at most once however many of its triggers fire.
type ETLet struct {
	Part
	Process  *Process
	Triggers []*Trigger
	// Serialize is an XPath. Events with one value of it pass this ETLet in their order; with WholeFlow, one's whole flow ends before the next begins.
	Serialize string
	WholeFlow bool
}

// Outcome is how an ETLet ended.
type Outcome string

// The outcomes. Only a trigger asks for Complete, which is either of the others.
const (
	Success  Outcome = "success"
	Failure  Outcome = "failure"
	Complete Outcome = "complete"
)

// Trigger starts an ETLet. It has one of Event, After, Evaluator and Every, or only a Selector.
type Trigger struct {
	Line     int
	Event    string // a type
	Selector string // an XPath that the event must match; it may narrow any trigger

	After   *ETLet
	Outcome Outcome

	Evaluator *Evaluator
	Result    expr.Value // of the evaluator's type

	Every      time.Duration
	Start, End time.Time // zero when open
}

// Evaluator judges the metrics that an ETLet publishes, which are the rows that leave one of its exits. Each row gives a result.
type Evaluator struct {
	Part
	After   *ETLet
	Over    *Exit
	Result  expr.Expr // over a row of that exit; one that fails is a failure of the event
	Failure expr.Expr // why Result cannot be computed for a row; nil when it always can
	Answers []*Answer
}

// Answer tells the source of a result. It has a Subject or a URL.
type Answer struct {
	Result  *expr.Value // nil for any
	Subject string
	URL     string // with ${env:...} unfilled
}

// IsOnArrival reports whether the trigger looks only at the event: its type, a selector or both.
func (t *Trigger) IsOnArrival() bool { return t.After == nil && t.Evaluator == nil && t.Every == 0 }

// Cause returns the ETLet at whose end the trigger may fire, or nil.
func (t *Trigger) Cause() *ETLet {
	if t.Evaluator != nil {
		return t.Evaluator.After
	}
	return t.After
}

// EvaluatorsOf lists the evaluators that judge an ETLet's metrics.
func (e *Events) EvaluatorsOf(etlet *ETLet) (evaluators []*Evaluator) {
	for _, evaluator := range e.Evaluators {
		if evaluator.After == etlet {
			evaluators = append(evaluators, evaluator)
		}
	}
	return evaluators
}

// Runs reports whether an ETLet runs the process. e may be nil.
func (e *Events) Runs(process *Process) bool {
	return e != nil && slices.ContainsFunc(e.ETLets, func(etlet *ETLet) bool { return etlet.Process == process })
}

// EventsPrefix leads the id of an adapter, an ETLet or an evaluator wherever it stands among those of tasks and stores.
const EventsPrefix = "events/"

// AsTask returns a sound evaluator as the task that it amounts to, whose rows have the one column result. It is no reader of its exit.
func (e *Evaluator) AsTask() *Task {
	task := &Task{ID: EventsPrefix + e.ID, Label: e.Name(), Line: e.Line, Class: FieldDerivation}
	task.Inlets = []*Inlet{{node{schema: e.Over.Op.Schema()}, task, e.Over}}
	task.Exits = []*Exit{{Task: task, Port: Main, Op: NewProject(task.Inlets[0], []Output{{Name: "result", Expr: e.Result}})}}
	return task
}

// Batch lists the processes that a run may come to, which leaves out those that only ETLets run.
func (p *Plan) Batch() []*Process {
	steps := p.Flow().All()
	return slices.DeleteFunc(slices.Clone(p.Processes), func(process *Process) bool {
		return p.Events.Runs(process) && !slices.ContainsFunc(steps, func(step *Step) bool { return step.Process == process })
	})
}
