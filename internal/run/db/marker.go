package db

import (
	"context"
	"errors"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

// markerTable holds the ids of transactions whose files may still have to be put in place.
const markerTable = "millrace_commits"

func markers(connection *plan.Connection) *plan.Store {
	return &plan.Store{ID: markerTable, Connection: connection, Table: markerTable, Target: true, Schema: plan.Schema{{Name: "id", Type: expr.TextType}}}
}

// Mark adds a marker that commits with the transaction, by which a later run can tell that it did.
func (t *Tx) Mark(ctx context.Context, id string) error { return t.writeMarker(ctx, plan.Append, id) }

func (t *Tx) writeMarker(ctx context.Context, mode plan.WriteMode, id string) error {
	sink, err := t.Write(ctx, &plan.Write{Store: markers(t.connection), Mode: mode, Columns: []int{0}, Key: []int{0}})
	if err != nil {
		return err
	}
	if err := sink.Write(plan.Row{expr.TextValue(id)}); err != nil {
		return err
	}
	return sink.Close()
}

// Marked reports whether the transaction with this marker committed.
func Marked(ctx context.Context, connection *plan.Connection, id string) (marked bool, err error) {
	if connection.Path == "" {
		// A server may still be committing for a run that was killed; that run holds this lock until it is done.
		tx, err := Begin(ctx, connection, markerTable)
		if err != nil {
			return false, err
		}
		defer tx.close()
	}
	source, err := Open(ctx, markers(connection), []int{0})
	if err != nil {
		return false, err
	}
	err = stream.Each(source, func(record *plan.Record) bool {
		marked = record.Values[0].Text() == id
		return !marked
	})
	return marked, errors.Join(err, source.Close())
}

// Unmark removes a marker that is no longer needed.
func Unmark(ctx context.Context, connection *plan.Connection, id string) error {
	tx, err := Begin(ctx, connection)
	if err != nil {
		return err
	}
	if err := tx.writeMarker(ctx, plan.Delete, id); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	return tx.Commit()
}
