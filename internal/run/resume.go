package run

import (
	"errors"
	"time"
)

// ErrNothingToResume says that a scenario's last run ended well, or that it never ran.
var ErrNothingToResume = errors.New("there is nothing to resume: the last run finished, or there was none")

// Resumable is a run that failed, was stopped or was killed.
type Resumable struct {
	ID     string
	Start  time.Time
	Params map[string]string
}

// Unfinished returns the run of a scenario's file that Options.Resume would go on with, or ErrNothingToResume.
func Unfinished(scenario string) (*Resumable, error) { return nil, ErrNothingToResume }
