package run

import (
	"context"
	"fmt"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/watermark"
)

// Marks returns a scan's watermark with the keeper that it uses, and a mark for each round, or why a run could not use them.
// It writes nothing.
func Marks(ctx context.Context, scan *plan.Scan) (*plan.Watermark, watermark.Marks, error) {
	if scan.Mark.Keeper == nil {
		return scan.Mark, nil, nil
	}
	w, marks, err := locate(ctx, scan.Mark)
	if err == nil {
		_, marks, _, err = watermark.Open(scan, w, marks, newSession(ctx, 0).hasRows)
	}
	return w, slices.DeleteFunc(marks, func(m watermark.Mark) bool { return !m.IsOf(scan.Mark) }), err
}

func locate(ctx context.Context, w *plan.Watermark) (*plan.Watermark, watermark.Marks, error) {
	s := newSession(ctx, 0)
	defer s.close()
	w, marks, err := watermark.Locate(w, s.readMarks)
	return w, marks, s.explain(err)
}

// ResetMarks forgets a scan's marks in all rounds, so that it gives every record again.
func ResetMarks(ctx context.Context, scan *plan.Scan) error {
	return changeMarks(ctx, scan.Mark, func(marks watermark.Marks, hasRows bool) watermark.Marks {
		if len(marks) == 0 && !hasRows {
			return nil
		}
		return marks.Reset(scan)
	})
}

// SetMark has a scan, in its own round, take all the records up to and including a value as loaded.
func SetMark(ctx context.Context, scan *plan.Scan, value string) error {
	mark, err := watermark.At(scan, value)
	if err != nil {
		return err
	}
	return changeMarks(ctx, scan.Mark, func(marks watermark.Marks, hasRows bool) watermark.Marks { return marks.Set(scan.Mark, mark, hasRows) })
}

// changeMarks takes the same locks as a run that writes the target.
func changeMarks(ctx context.Context, w *plan.Watermark, change func(marks watermark.Marks, hasRows bool) watermark.Marks) error {
	if w.Keeper == nil {
		return fmt.Errorf("the process of %s has no sound output to keep a watermark with", w.Task)
	}
	w, _, _ = locate(ctx, w) // read again under the locks, which reports any fault
	process := &plan.Process{Writes: []*plan.Write{w.Home, {Task: w.Home.Task, Store: w.Keeper}}}
	t := &transaction{process: process, all: []*plan.Process{process}, session: newSession(ctx, 0)}
	defer t.close()
	if err := t.begin(); err != nil {
		return err
	}
	if err := t.startEngine(); err != nil {
		return err
	}
	marks, err := t.readMarks(w.Keeper)
	if err != nil {
		return err
	}
	if marks = change(watermark.Survey(w, marks, t.hasRows)); len(marks) == 0 {
		return nil
	}
	if orphan, err := t.isOrphan(w.Keeper); err != nil {
		return err
	} else if orphan {
		return fmt.Errorf("%s does not exist yet, so it cannot have a watermark", w.Home.Store.ID)
	}
	if err := t.writeMarks(w, marks); err != nil {
		return err
	}
	return t.explain(t.commit())
}
