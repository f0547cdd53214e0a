package run

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/journal"
	"millrace/internal/run/ledger"
)

// connectionAt finds the connection to where a marker is, or nil for a server that the plan does not name.
func (r *runner) connectionAt(place journal.Database) *plan.Connection {
	if place.Path != "" {
		return &plan.Connection{ID: place.Connection, Driver: plan.Driver(place.Driver), Path: place.Path}
	}
	for _, step := range r.plan.Flow().All() {
		_, writes := touched(step)
		for _, store := range writes {
			if c := store.Connection; c != nil && placeOf(c).Digest == place.Digest {
				return c
			}
		}
	}
	return nil
}

// settle finishes or drops the renames of a commit that may have been cut short.
func (r *runner) settle(ctx context.Context, intent ledger.Entry) error {
	if !slices.ContainsFunc(intent.Files, journal.IsUnsettled) {
		return nil
	}
	tx, err := journal.Begin(ctx, intent.Files, r.marked)
	if err == nil {
		tx.Close()
	}
	return err
}

// unmark removes the markers of some commits from the databases that are picked, and the receipts of their files.
func (r *runner) unmark(ctx context.Context, intents []ledger.Entry, pick func(journal.Database) bool) (failure error) {
	ids := map[journal.Database][]string{}
	for _, intent := range intents {
		if err := r.settle(ctx, intent); err != nil {
			failure = errors.Join(failure, err)
			continue // its journal needs the marker
		}
		if len(intent.Files) > 0 {
			_ = os.Remove(journal.Receipt(intent.Files, intent.Marker))
		}
		for _, place := range intent.Databases {
			if pick(place) {
				ids[place] = append(ids[place], intent.Marker)
			}
		}
	}
	for place, ids := range ids {
		if err := r.unmarkIn(ctx, r.connectionAt(place), ids); err != nil {
			failure = errors.Join(failure, fmt.Errorf("cannot remove the commit markers from the connection %s: %w", place.Connection, err))
		}
	}
	return failure
}

func (r *runner) unmarkIn(ctx context.Context, connection *plan.Connection, ids []string) error {
	switch {
	case connection == nil || connection.Path != "" && isAbsent(connection.Path):
		return nil
	case connection.Driver == plan.SQLite:
		release, err := journal.Lock(ctx, connection.Path)
		if err != nil {
			return err
		}
		defer release()
		fallthrough
	case connection.Driver != plan.DuckDB:
		return db.Unmark(ctx, connection, ids...)
	}
	s := r.session(ctx)
	defer s.close()
	file, err := s.duckFile(connection.Path, true)
	if err != nil {
		return err
	}
	if _, found := file.table(markerTable); !found {
		return nil
	}
	return file.unmark(ids...)
}

// unmarkFile takes the run's markers out of one database file, after which the ledger alone speaks for them.
func (r *runner) unmarkFile(ctx context.Context, path string) error {
	isIt := func(place journal.Database) bool { return place.Path == path }
	r.memo.mutex.Lock()
	intents := slices.DeleteFunc(slices.Clone(r.memo.intents), func(e ledger.Entry) bool { return !slices.ContainsFunc(e.Databases, isIt) })
	r.memo.mutex.Unlock()
	if len(intents) == 0 {
		return nil
	}
	if err := r.memo.secure(ledger.Entry{Kind: ledger.Unmarked, Databases: []journal.Database{{Path: path}}}); err != nil {
		return err
	}
	return r.unmark(ctx, intents, isIt)
}

// unmarkAll tidies up after commits that nothing will ask about again. A marker that stays does no harm.
func (r *runner) unmarkAll(ctx context.Context, intents []ledger.Entry) {
	if err := r.unmark(context.WithoutCancel(ctx), intents, func(journal.Database) bool { return true }); err != nil {
		r.warn(shorten(err, r.plan.Dir).Error())
	}
	for path, file := range r.pool.files {
		if file.expectsMarkers { // the table may have been made for commits that never came
			_ = r.unmarkIn(context.WithoutCancel(ctx), &plan.Connection{Driver: plan.DuckDB, Path: path}, nil)
		}
	}
}
