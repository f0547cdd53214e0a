// Package pg carries out processes inside a PostgreSQL server.
package pg

import (
	"context"
	"errors"

	"millrace/internal/plan"
	"millrace/internal/run/engine"
)

// Engine implements engine.Engine.
type Engine struct{}

// New returns the engine for one run of a plan.
func New(*plan.Plan, plan.Engines) *Engine { return &Engine{} }

// Check implements engine.Engine.
func (e *Engine) Check(context.Context) error {
	return errors.New("the PostgreSQL engine is not there yet")
}

// Run implements engine.Engine.
func (e *Engine) Run(context.Context, *plan.Process, engine.Host) (engine.Counts, error) {
	return nil, nil
}

// Close implements engine.Engine.
func (e *Engine) Close() {}
