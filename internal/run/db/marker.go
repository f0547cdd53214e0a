package db

import (
	"context"
	"errors"
	"slices"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

// markerTable holds the ids of transactions whose files may still have to be put in place, or whose run may be resumed.
const markerTable = "millrace_commits"

func markers(connection *plan.Connection) *plan.Store {
	return &plan.Store{ID: markerTable, Connection: connection, Table: markerTable, Target: true, Schema: plan.Schema{{Name: "id", Type: expr.TextType}}}
}

// Mark adds a marker that commits with the transaction, by which a later run can tell that it did.
func (t *Tx) Mark(ctx context.Context, id string) error { return t.writeMarker(ctx, plan.Append, id) }

func (t *Tx) writeMarker(ctx context.Context, mode plan.WriteMode, ids ...string) error {
	sink, err := t.Write(ctx, &plan.Write{Store: markers(t.connection), Mode: mode, Columns: []int{0}, Key: []int{0}})
	if err != nil {
		return err
	}
	for _, id := range ids {
		if err := sink.Write(plan.Row{expr.TextValue(id)}); err != nil {
			return err
		}
	}
	return sink.Close()
}

// Marked reports whether the transaction with this marker committed.
func Marked(ctx context.Context, connection *plan.Connection, id string) (bool, error) {
	ids, err := Markers(ctx, connection)
	return slices.Contains(ids, id), err
}

// Markers lists the markers that a database holds.
func Markers(ctx context.Context, connection *plan.Connection) (ids []string, err error) {
	if connection.Path == "" {
		// A server may still be committing for a run that was killed; that run holds this lock until it is done.
		tx, err := Begin(ctx, connection, markerTable)
		if err != nil {
			return nil, err
		}
		defer tx.close()
	}
	source, err := Open(ctx, markers(connection), []int{0})
	if err != nil {
		return nil, err
	}
	err = stream.Each(source, func(record *plan.Record) bool {
		ids = append(ids, record.Values[0].Text())
		return true
	})
	return ids, errors.Join(err, source.Close())
}

// Unmark removes markers that are no longer needed, and with the last of them their table.
func Unmark(ctx context.Context, connection *plan.Connection, ids ...string) error {
	tx, err := Begin(ctx, connection)
	if err != nil {
		return err
	}
	if err := tx.writeMarker(ctx, plan.Delete, ids...); err != nil {
		return errors.Join(err, tx.Rollback())
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	dropMarkerTable(ctx, connection)
	return nil
}

// dropMarkerTable leaves a table that is in use, or that this user may not drop.
func dropMarkerTable(ctx context.Context, connection *plan.Connection) {
	tx, err := Begin(ctx, connection, markerTable)
	if err != nil {
		return
	}
	defer func() { _ = tx.Rollback() }()
	if row, err := tx.scalar(ctx, "SELECT 1 FROM "+markerTable+" LIMIT 1"); err == nil && row == "" && tx.exec(ctx, "DROP TABLE "+markerTable) == nil {
		_ = tx.Commit()
	}
}
