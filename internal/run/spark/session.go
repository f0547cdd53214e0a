package spark

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"

	"millrace/internal/plan"
)

const rowMark = "millrace.row:"

// Session is one Spark application, which several runs may share. It starts with its first statement, outlives one
// that fails, and starts anew after a cancel. It serves one caller at a time; the others wait.
type Session struct {
	settings plan.Engines
	turn     chan struct{}
	shell    *shell
}

// NewSession starts nothing yet. The session must be closed.
func NewSession(settings plan.Engines) *Session {
	return &Session{settings: settings, turn: make(chan struct{}, 1)}
}

// take waits for the caller's turn, and returns the running shell.
func (s *Session) take(ctx context.Context) (_ *shell, release func(), err error) {
	select {
	case s.turn <- struct{}{}:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	release = func() { <-s.turn }
	if s.shell == nil || s.shell.stopped {
		if s.shell, err = startShell(ctx, s.settings); err != nil {
			release()
			return nil, nil, err
		}
	}
	return s.shell, release, nil
}

// Exec carries out statements, up to the first that fails.
func (s *Session) Exec(ctx context.Context, statements ...string) error {
	_, err := s.run(ctx, statements)
	return err
}

// Query returns the rows of a SELECT whose columns are all STRING, with nil for NULL.
func (s *Session) Query(ctx context.Context, query string) ([][]*string, error) {
	said, err := s.run(ctx, []string{printed(query)})
	if err != nil {
		return nil, err
	}
	return rowsIn(said)
}

func (s *Session) run(ctx context.Context, statements []string) ([]string, error) {
	shell, release, err := s.take(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	return shell.run(ctx, statements, func() {})
}

// Close ends the application.
func (s *Session) Close() {
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	if s.shell != nil {
		s.shell.stop(false)
	}
}

// printed has a query's rows come out in a form that no value and no line of the log can be mistaken for.
func printed(query string) string {
	return "SELECT '" + rowMark + "' || hex(to_json(array(*))) FROM (" + query + ")"
}

func rowsIn(said []string) (rows [][]*string, err error) {
	for _, line := range said {
		if digits, isRow := strings.CutPrefix(line, rowMark); isRow {
			var row []*string
			encoded, err := hex.DecodeString(digits)
			if err == nil {
				err = json.Unmarshal(encoded, &row)
			}
			if err != nil {
				return nil, fmt.Errorf("cannot read Spark's answer: %w", err)
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}
