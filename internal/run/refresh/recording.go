package refresh

import (
	"errors"
	"slices"
	"strings"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/history"
	"millrace/internal/words"
	"millrace/model"
)

// longestCell bounds what one value of a message's rows adds to the history.
const longestCell = 500

// recording turns the events of a run into its record, with the secrets taken out.
type recording struct {
	path     string
	design   history.Design
	secrets  *history.Secrets
	detail   *history.Detail
	place    map[string]int // of each occurrence in detail.Steps, by key
	resumes  string
	watchers []Watcher
	recorder *history.Recorder // nil before the first event, after the end, and for a scenario without a file
}

func newRecording(scenario *model.Scenario, p *plan.Plan, watchers []Watcher) *recording {
	r := &recording{path: scenario.Path(), design: history.DesignOf(scenario), secrets: history.SecretsOf(scenario, p.Params),
		place: map[string]int{}, watchers: watchers}
	r.detail = &history.Detail{Processes: r.design.Processes,
		Run: history.Run{State: history.Running, Started: time.Now(), Design: r.design.Hash, Params: map[string]string{}}}
	for name, value := range p.Params {
		r.detail.Params[name] = r.secrets.Param(name, value)
	}
	return r
}

func (r *recording) begin(token string) {
	if r.recorder == nil && r.path != "" {
		r.recorder = history.Begin(r.path, r.design, r.detail.Run)
		r.recorder.Identify(token, r.resumes)
	}
}

func (r *recording) observe(event run.Event) {
	r.begin(event.Run)
	n, known := r.place[event.Key]
	if !known {
		n, r.place[event.Key] = len(r.detail.Steps), len(r.detail.Steps)
		r.detail.Steps = append(r.detail.Steps, r.started(event))
	}
	step := &r.detail.Steps[n]
	step.Attempts = max(1, event.Attempt)
	if event.Err != nil && event.Status != run.Cancelled {
		task, text := r.explain(event.Err)
		step.Failures = append(slices.Clip(step.Failures), history.Failure{At: event.At, Task: task, Error: text})
	}
	switch event.Kind {
	case run.Retrying:
		step.Attempts++
	case run.Ended:
		r.ended(step, event)
	case run.Started:
	}
	if r.recorder != nil {
		r.recorder.Step(n, *step)
	}
	for _, watch := range r.watchers {
		watch(n, *step)
	}
}

func (r *recording) started(event run.Event) history.Step {
	var round []string
	for _, loop := range event.Loops {
		round = append(round, loop.Param+"="+r.secrets.Param(loop.Param, loop.Value))
	}
	step := history.Step{Path: event.Step.Path, Round: strings.Join(round, ", "), Name: event.Step.Name(), Kind: string(event.Step.Kind),
		State: history.Running, Started: event.At}
	if event.Step.Process != nil {
		step.Process = event.Step.Process.ID
	}
	return step
}

func (r *recording) ended(step *history.Step, event run.Event) {
	step.State, step.Ended, step.Measures = history.State(event.Status), event.At, event.Measures
	if event.Message != "" || event.Table != nil {
		step.Message = r.message(event.Message, event.Table)
	}
	if process := event.Step.Process; process != nil && event.Status == run.Committed {
		step.Tasks, step.Rows = tally(process, event.Occurrence)
	}
	if event.Restored {
		step.State, step.Ended = history.Skipped, step.Started
	}
	if step.State == history.Committed {
		r.detail.Add(step.Rows)
	}
}

func tally(process *plan.Process, o run.Occurrence) (tasks []history.Task, rows history.Rows) {
	report := run.Report{Rows: o.Rows, RowsIn: o.RowsIn}
	for _, t := range report.Tallies(&plan.Plan{Processes: []*plan.Process{process}}) {
		tasks = append(tasks, history.Task{ID: t.Task.ID, Name: t.Task.Name(), In: t.In, Out: t.Out, Rejected: t.Rejected, Exits: o.Rows[t.Task.ID]})
		if rows.Rejected += t.Rejected; len(t.Task.Inlets) == 0 {
			rows.Read += t.In
		}
		if len(t.Task.Writes) > 0 {
			rows.Written += t.Out
		}
	}
	return tasks, rows
}

func (r *recording) message(text string, table *plan.Table) *history.Message {
	message := &history.Message{Text: r.secrets.Text(text)}
	if table == nil {
		return message
	}
	for _, column := range table.Schema.Pick(table.Schema.Visible()) {
		message.Columns = append(message.Columns, column.Name)
	}
	message.Rows = table.Schema.Texts(table.Rows)
	for _, row := range message.Rows {
		for i, cell := range row {
			if cell != nil {
				row[i] = new(words.Clip(r.secrets.Text(*cell), longestCell))
			}
		}
	}
	return message
}

func (r *recording) explain(err error) (task, text string) {
	if abort, ok := errors.AsType[*plan.Abort](err); ok {
		task = abort.Task
	}
	return task, r.secrets.Text(err.Error())
}

func (r *recording) conclude(report *run.Report, at time.Time) {
	r.detail.Measures = &report.Measures
	if r.detail.State, r.detail.Ended = history.State(report.Status), at; report.Err != nil {
		r.detail.Task, r.detail.Error = r.explain(report.Err)
	}
}

func (r *recording) end(token string) (id int64, err error) {
	if r.begin(token); r.recorder != nil {
		r.detail.ID, err = r.recorder.End(r.detail.Run)
		r.recorder = nil
	}
	return r.detail.ID, err
}

// abandon closes the record of a run that panicked, since the window outlives it and would hold its lock.
func (r *recording) abandon() {
	if r.recorder != nil {
		r.detail.State = history.Interrupted
		_, _ = r.end("")
	}
}
