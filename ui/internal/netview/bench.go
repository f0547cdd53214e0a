package netview

import (
	"context"
	"reflect"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/views/net"
	"millrace/simulate"
)

const markingRows = 1000

// bench is the session and its layouts. Only the view's worker touches it.
type bench struct {
	setup    setup
	session  *simulate.Session
	pages    []simulate.Page
	drawings map[string]*net.Drawing // by process; kept across edits that leave a page as it was
	progress func(firings int)
}

// setup is what a session is opened on. Another one means starting again.
type setup struct {
	plan *plan.Plan
	rows int
}

// request is what the window wants to see after a move.
type request struct {
	setup
	process string                                  // where a new session starts
	place   func(simulate.Page, simulate.State) int // the place for the Marking panel, or -1
}

// snapshot is all that the window shows of a session.
type snapshot struct {
	setup   setup
	pages   []simulate.Page
	drawing *net.Drawing
	state   simulate.State
	place   int
	marking simulate.Marking
}

func (b *bench) perform(ctx context.Context, r request, act action) (*snapshot, error) {
	if b.session == nil || b.setup != r.setup {
		// A move belongs to the net on which it was asked for.
		act = func(ctx context.Context, s *simulate.Session) error { return b.open(ctx, r) }
	}
	if act != nil {
		if err := act(ctx, b.session); err != nil {
			return nil, err
		}
	}
	shot := &snapshot{setup: b.setup, pages: b.pages, state: b.session.State()}
	page := b.pages[shot.state.Page]
	var err error
	if shot.drawing = b.drawings[page.Process]; shot.drawing == nil || !reflect.DeepEqual(shot.drawing.Page, page) {
		if shot.drawing, err = net.Lay(ctx, page); err != nil {
			return nil, err
		}
		b.drawings[page.Process] = shot.drawing
	}
	shot.place = r.place(page, shot.state)
	shot.marking, err = b.session.Marking(ctx, shot.place, markingRows)
	return shot, err
}

func (b *bench) open(ctx context.Context, r request) error {
	b.session = nil
	session, err := simulate.OpenPlan(ctx, r.plan, run.World{}, simulate.Options{Seed: 1, Rows: r.rows, Progress: b.progress})
	if err != nil {
		return err
	}
	pages := session.Pages()
	if page := pageOf(pages, r.process); page > 0 {
		if err := session.Seek(ctx, page); err != nil {
			return err
		}
	}
	b.setup, b.session, b.pages = r.setup, session, pages
	return nil
}

func pageOf(pages []simulate.Page, process string) int {
	return slices.IndexFunc(pages, func(page simulate.Page) bool { return page.Process == process })
}
