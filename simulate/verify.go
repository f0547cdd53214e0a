package simulate

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"millrace/internal/words"
	"millrace/simulate/internal/statespace"
)

// DefaultMaxMarkings is where the search of a process stops, unless VerifyOptions says otherwise.
const DefaultMaxMarkings = 10_000_000

const (
	verifyMemory   = 2 << 30 // bytes, for the tables of one search
	findingsListed = 20
)

// VerifyOptions are the settings of a verification. The rows and parameters are the session's.
type VerifyOptions struct {
	// Full tries every order of firing. Without it, orders that cannot change how the net ends are left out.
	Full bool
	// MaxMarkings limits the search of each process; 0 is DefaultMaxMarkings. For sample events both stand for 50,000.
	MaxMarkings int
	// GraphUpTo asks for the reachability graph of each process that has at most this many markings.
	GraphUpTo int
	// Progress, if set, is called now and then on the goroutine of Verify.
	Progress func(VerifyProgress)
}

// VerifyProgress is how far the search of a page has come.
type VerifyProgress struct {
	Markings, Explored, Arcs int
	Analysing                bool // all markings are found, and home markings and liveness are being worked out
}

func (p VerifyProgress) String() string {
	text := words.Count(p.Markings, "marking") + ", " + words.Count(p.Arcs, "arc")
	if p.Analysing {
		return text + "; working out home markings and liveness"
	}
	if p.Explored == p.Markings {
		return text
	}
	return text + "; " + words.Number(int64(p.Markings-p.Explored)) + " to explore"
}

// Verify explores the state space of each page, starting from what the one before leaves. Of a drawn control flow it tries
// every way, and explores the processes on the way that a run takes. Of sample events it tries the allowed orders.
// It moves the session, so give it one of its own. When it is cancelled it returns what it has found, and no error.
func (s *Session) Verify(ctx context.Context, options VerifyOptions) (*Report, error) {
	report := &Report{Findings: []Finding{}}
	for _, sheet := range s.Pages() {
		report.Pages = append(report.Pages, PageReport{
			Process: sheet.Process, Name: sheet.Name, OneEnding: NotKnown, Bounds: []PlaceBound{}, Transitions: []TransitionFate{},
		})
	}
	var err error
	if c, isDrawn := s.system.(*controlSystem); isDrawn {
		err = s.verifyControl(ctx, c, options, report)
	} else if c, ok := s.system.(*eventSystem); ok {
		err = s.verifyEvents(ctx, c, options, report)
	} else {
		for i := 0; i < len(report.Pages) && err == nil && report.Stopped == "" && len(report.Findings) == 0; i++ {
			err = s.verifyPage(ctx, i, options, report)
		}
	}
	if err != nil && ctx.Err() != nil {
		report.Stopped = StoppedByCancel
	} else if err != nil {
		return nil, err
	}
	report.conclude()
	return report, nil
}

// survey is the search of one page.
type survey struct {
	session *Session
	*visit
	inspector inspector
	space     *statespace.Space
	stopped   Stop
	full      bool

	findings []Finding
	unlisted int
	faulty   map[statespace.ID]bool
}

// inspector knows what is a fault in one sort of net.
type inspector interface {
	// acyclic reports whether the net is built so that every run ends.
	acyclic() bool
	// inspect adds the findings to a survey whose search is over.
	inspect(ctx context.Context, s *survey) error
}

func inspectorOf(v *visit) inspector {
	if v.process() != nil {
		return rowInspector{v.process()}
	}
	return deadlockInspector{}
}

func (s *Session) verifyPage(ctx context.Context, page int, options VerifyOptions, report *Report) error {
	if err := s.Seek(ctx, page); err != nil {
		return err
	}
	if s.current().page != page {
		return fmt.Errorf("%s could not be started", report.Pages[page].Name)
	}
	report.Sampled = s.State().Sampled
	sv := &survey{session: s, visit: s.current(), inspector: inspectorOf(s.current()), faulty: map[statespace.ID]bool{}}
	if err := sv.explore(ctx, options); err != nil {
		return err
	}
	if ctx.Err() != nil {
		ctx = context.WithoutCancel(ctx) // what was found is still told
	}
	err := sv.inspector.inspect(ctx, sv)
	sv.measure(&report.Pages[page])
	report.Stopped, report.MoreFindings = sv.stopped, report.MoreFindings+sv.unlisted
	report.Findings = append(report.Findings, sv.findings...)
	if err == nil {
		report.Pages[page].Graph, err = sv.graph(ctx)
	}
	return err
}

func (s *survey) explore(ctx context.Context, options VerifyOptions) (err error) {
	search := statespace.Options{
		Full: options.Full, MaxMarkings: cmp.Or(max(options.MaxMarkings, 0), DefaultMaxMarkings), MaxBytes: verifyMemory,
		Analyse: true, Acyclic: s.inspector.acyclic(), GraphUpTo: options.GraphUpTo,
	}
	if options.Progress != nil {
		search.Progress = func(p statespace.Progress) {
			options.Progress(VerifyProgress{p.Markings, p.Explored, p.Arcs, p.Analysing})
		}
	}
	s.full = options.Full
	s.space, err = statespace.Explore(ctx, s.net(), search)
	switch {
	case s.space == nil:
		return err
	case errors.Is(err, statespace.ErrOverflow):
		s.stopped = StoppedAtTokens
	case err != nil && ctx.Err() == nil:
		return err
	case s.space.Complete():
	case err != nil:
		s.stopped = StoppedByCancel
	case s.space.Limit == statespace.MemoryLimit:
		s.stopped = StoppedAtMemory
	default:
		s.stopped = StoppedAtMarkings
	}
	return nil
}
