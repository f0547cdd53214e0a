package run

import (
	"context"
	"errors"

	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

var errNoDriver = errors.New("only DuckDB connections can be used")

func openForeign(context.Context, *plan.Store, []int) (stream.Source, error) { return nil, errNoDriver }
func describeForeign(context.Context, *plan.Store) (plan.Schema, error)      { return nil, errNoDriver }
func foreignMarked(context.Context, *plan.Connection, string) (bool, error) {
	return false, errNoDriver
}
func (s *session) beginForeign(*plan.Connection) (target, error) { return nil, errNoDriver }
