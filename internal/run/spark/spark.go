// Package spark carries out processes on Apache Spark. It writes Spark SQL and hands it to Spark's own spark-sql,
// which serves a whole run. Spark reads and writes the records; Millrace looks at the heads of files, and joins
// the parts that Spark writes into one file.
package spark

import (
	"context"
	"errors"

	"millrace/internal/plan"
	"millrace/internal/run/engine"
)

// Engine implements engine.Engine. Processes take turns, and each has the whole cluster.
type Engine struct {
	plan    *plan.Plan
	session *Session
	owned   bool
}

// New returns the engine for one run of a plan. Without a session, it starts one of its own with these settings.
func New(p *plan.Plan, settings plan.Engines, session *Session) *Engine {
	if session != nil {
		return &Engine{plan: p, session: session}
	}
	return &Engine{plan: p, session: NewSession(settings), owned: true}
}

// Check implements engine.Engine. It starts Spark, so that no step has run when that fails.
func (e *Engine) Check(ctx context.Context) error {
	var refused []error
	for _, refusal := range Refusals(e.plan, e.session.settings) {
		refused = append(refused, refusal)
	}
	if len(refused) > 0 {
		return errors.Join(refused...)
	}
	return e.session.Exec(ctx)
}

// Run implements engine.Engine.
func (e *Engine) Run(ctx context.Context, process *plan.Process, host engine.Host) (engine.Counts, error) {
	if refusals := processRefusals(process); len(refusals) > 0 { // a loop's round may differ from the plan
		return nil, &plan.Abort{Task: refusals[0].Task.ID, Cause: refusals[0].Reason}
	}
	shell, release, err := e.session.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	shell.events.follow()
	shell.events.usage = usage{}
	// An earlier process's cache would stand in for files that have changed since.
	j := &job{ctx: ctx, shell: shell, host: host, targets: map[string]*remoteTarget{}, pending: []string{"CLEAR CACHE"}}
	scripts := shell.scripts
	counts, err := j.process(process)
	if shell.scripts > scripts {
		j.measure()
	}
	return counts, err
}

// Close implements engine.Engine.
func (e *Engine) Close() {
	if e.owned {
		e.session.Close()
	}
}
