package run

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/plan"
	"millrace/internal/run/claims"
	"millrace/internal/run/journal"
	"millrace/internal/run/ledger"
	"millrace/internal/run/mover"
	"millrace/internal/words"
)

// move moves files one by one. What it is about to do goes in the ledger, so that a resumed run can finish it.
func (r *runner) move(ctx context.Context, o *occurrence, step *plan.Step) error {
	intent, _ := r.memo.recall(ledger.Intent, o.key)
	moves := mover.Unpack(intent.Files)
	resumed := slices.ContainsFunc(moves, mover.Move.Begun)
	if !resumed {
		var err error
		if moves, err = plannedMoves(step); err != nil {
			return err
		}
	}
	set, targets := claims.Set{}, []string{}
	for _, m := range moves {
		set[m.From], set[m.To], targets = true, true, append(targets, m.To)
	}
	leave, err := r.queue.Enter(ctx, set)
	if err != nil {
		return err
	}
	defer leave()
	for _, m := range moves {
		if !step.Overwrite && !isAbsent(m.To) && (!resumed || !m.Begun()) {
			return nameTaken(m.To)
		}
		if err := r.vacate(ctx, m.From, m.To); err != nil {
			return err
		}
	}
	tx, err := journal.Begin(ctx, targets, r.marked)
	if err != nil {
		return err
	}
	defer tx.Close()
	intent = o.entry()
	intent.Kind, intent.Files = ledger.Intent, mover.Pack(moves)
	if err := r.memo.secure(intent); err != nil {
		return err
	}
	return within(ctx, step, func(ctx context.Context) error {
		for _, m := range moves {
			if err := m.Do(ctx, tx.Scratch(m.To), step.Overwrite); err != nil {
				return err
			}
			atPoint("moved")
		}
		o.Message = "moved " + words.Count(len(moves), "file") + " to " + shownFrom(r.plan.Dir, filepath.Dir(moves[0].To))
		return r.memo.secure(o.entry())
	})
}

func nameTaken(path string) error {
	return fmt.Errorf("there is a file %s already; move it away, or set overwrite: true", path)
}

// SimulatedMoves returns what a bound move step would do, or why it would abort. Simulated is as in FilesWith.
func SimulatedMoves(step *plan.Step, dir string, simulated map[string]bool) ([]mover.Move, error) {
	moves, err := namedMoves(step, simulated)
	for _, m := range moves {
		if there, touched := simulated[m.To]; !step.Overwrite && (there || !touched && !isAbsent(m.To)) {
			return nil, shorten(nameTaken(m.To), dir)
		}
	}
	if err != nil {
		return nil, shorten(err, dir)
	}
	return moves, nil
}

// plannedMoves is namedMoves with the links followed.
func plannedMoves(step *plan.Step) ([]mover.Move, error) {
	moves, err := namedMoves(step, nil)
	for i, m := range moves {
		moves[i] = mover.Move{From: filepath.Join(journal.Resolve(filepath.Dir(m.From)), filepath.Base(m.From)), To: journal.Resolve(m.To)}
	}
	return moves, err
}

// namedMoves pairs each file with its new name. To is a folder if it ends in a slash, is one, or takes a pattern's files.
func namedMoves(step *plan.Step, simulated map[string]bool) (moves []mover.Move, err error) {
	sources := FilesWith(step.File, simulated)
	if len(sources) == 0 {
		return nil, fmt.Errorf("there is no file %s to move", step.File)
	}
	info, err := os.Stat(step.To)
	intoFolder := strings.HasSuffix(filepath.ToSlash(step.To), "/") || strings.Contains(step.File, "*") || err == nil && info.IsDir()
	for path := range simulated {
		intoFolder = intoFolder || strings.HasPrefix(path, filepath.Clean(step.To)+string(filepath.Separator))
	}
	taken := map[string]string{}
	for _, from := range sources {
		to := filepath.Clean(step.To)
		if intoFolder {
			to = filepath.Join(to, filepath.Base(from))
		}
		resolved := journal.Resolve(to)
		if resolved == journal.Resolve(from) {
			return nil, fmt.Errorf("cannot move %s onto itself", from)
		}
		if other, twice := taken[resolved]; twice {
			return nil, fmt.Errorf("both %s and %s would become %s", other, from, to)
		}
		taken[resolved], moves = from, append(moves, mover.Move{From: from, To: to})
	}
	return moves, nil
}

// vacate takes the run's own markers out of databases that are about to be moved or replaced, and closes them.
func (r *runner) vacate(ctx context.Context, paths ...string) error {
	for _, path := range paths {
		if err := journal.Recover(path, r.marked); err != nil {
			return err
		}
		if err := r.unmarkFile(ctx, path); err != nil {
			return err
		}
		r.pool.file(path).letGo()
	}
	return nil
}
