package statespace

import (
	"context"
	"errors"

	"millrace/simulate/internal/cpn"
)

type search struct{}

// Explore searches the net's markings breadth first. It calls the net's rules on one goroutine at a time.
func Explore(ctx context.Context, net *cpn.Net, options Options) (*Space, error) {
	return nil, errors.ErrUnsupported
}

// Marking returns a marking that the search found.
func (s *Space) Marking(id ID) cpn.Contents { return nil }

// Trace returns a shortest sequence of firings, among the arcs explored, from the initial marking to this one.
func (s *Space) Trace(ctx context.Context, id ID) ([]cpn.Firing, error) { return nil, nil }
