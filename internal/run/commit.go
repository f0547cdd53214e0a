package run

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"

	"millrace/internal/plan"
	"millrace/internal/run/db"
	"millrace/internal/run/journal"
)

// commit makes the writes last. The first database decides: once it has committed, so will the files.
func (t *transaction) commit() error {
	var decider *database
	var place *journal.Database
	if t.files.HasFiles() && len(t.databases) > 0 {
		decider, place = t.databases[0], &t.databases[0].place
		if err := decider.mark(t.files.ID()); err != nil {
			return fmt.Errorf("cannot put a commit marker in the connection %s: %w", decider.connection.ID, err)
		}
	}
	if err := t.files.Prepare(place); err != nil {
		return err
	}
	if err := t.ctx.Err(); err != nil {
		return err
	}
	t.committing = true
	var partly error
	for i, d := range t.databases {
		err := t.explain(d.commit())
		if err != nil && i == 0 {
			return fmt.Errorf("cannot commit to the connection %s: %w", d.connection.ID, err)
		}
		if err != nil {
			partly = fmt.Errorf("cannot commit to the connection %s: %w; %w, since the connection %s had committed already",
				d.connection.ID, err, journal.ErrPartly, t.databases[i-1].connection.ID)
			break
		}
		d.changed = true
	}
	if err := t.files.Commit(); err != nil {
		return err
	}
	if decider != nil {
		_ = decider.unmark(t.files.ID()) // a marker that stays does no harm
	}
	return partly
}

func placeOf(connection *plan.Connection) journal.Database {
	place := journal.Database{Connection: connection.ID, Driver: string(connection.Driver)}
	if connection.Path != "" {
		place.Path = journal.Resolve(connection.Path)
	} else {
		const enough = 4 // bytes to tell a scenario's connections apart, and too few to confirm a guessed password
		digest := sha256.Sum256([]byte(connection.URL))
		place.Digest = hex.EncodeToString(digest[:enough])
	}
	return place
}

// marked is the journal's judge. It connects only to a file, or to a server that the run's own processes write.
func (t *transaction) marked(place journal.Database, id string) (bool, error) {
	s := newSession(context.WithoutCancel(t.ctx), t.limit)
	defer s.close()
	switch {
	case place.Path != "" && isAbsent(place.Path):
		return false, nil
	case place.Driver == string(plan.DuckDB):
		return s.duckMarked(place.Path, id)
	case place.Driver == string(plan.SQLite):
		return db.Marked(s.ctx, &plan.Connection{ID: place.Connection, Driver: plan.SQLite, Path: place.Path}, id)
	}
	for _, process := range t.all {
		for _, w := range process.Writes {
			if c := w.Store.Connection; c != nil && placeOf(c).Digest == place.Digest {
				return db.Marked(s.ctx, c, id)
			}
		}
	}
	return false, errors.New("run the scenario that writes to it once more")
}
