package duck

import (
	"context"
	"errors"
	"io"
	"slices"
	"time"

	capi "github.com/duckdb/duckdb-go-bindings"

	"millrace/internal/plan"
)

// Conn is a connection, with its own transaction and temporary tables. It runs one statement at a time.
type Conn struct{ conn capi.Connection }

// Connect opens a connection.
func (i *Instance) Connect() (*Conn, error) {
	c := &Conn{}
	if capi.Connect(i.db, &c.conn) == capi.StateError {
		return nil, errors.New("cannot connect to DuckDB")
	}
	return c, nil
}

// Close rolls back what was not committed.
func (c *Conn) Close() { capi.Disconnect(&c.conn) }

// watch interrupts the connection when ctx ends, until stop is called.
func (c *Conn) watch(ctx context.Context) (stop func()) {
	stopped, gone := make(chan struct{}), make(chan struct{})
	disarm := context.AfterFunc(ctx, func() {
		defer close(gone)
		for { // DuckDB forgets an interrupt that comes just before a statement starts
			capi.Interrupt(c.conn)
			select {
			case <-stopped:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
	})
	return func() {
		if !disarm() {
			close(stopped)
			<-gone
		}
	}
}

func failure(ctx context.Context, message string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	return newError(message)
}

// Exec runs statements in turn.
func (c *Conn) Exec(ctx context.Context, statements ...string) error {
	defer c.watch(ctx)()
	for _, sql := range statements {
		if err := ctx.Err(); err != nil {
			return err
		}
		var result capi.Result
		state := capi.Query(c.conn, sql, &result)
		message := capi.ResultError(&result)
		capi.DestroyResult(&result)
		if state == capi.StateError {
			return failure(ctx, message)
		}
	}
	return nil
}

// Cursor is a result that is computed as it is read.
type Cursor struct {
	ctx       context.Context
	statement capi.PreparedStatement
	result    capi.Result
	stop      func()
	ended     bool
}

// Query starts a SELECT whose columns all have Millrace's types. Its rows come in order.
func (c *Conn) Query(ctx context.Context, sql string) (*Cursor, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	cursor := &Cursor{ctx: ctx, stop: c.watch(ctx)}
	// Numbering the rows has one thread deliver them. Several would mix up even the rows of an ORDER BY,
	// because insertion order is not preserved.
	sql = "SELECT row_number() OVER (), * FROM (" + sql + "\n)"
	var err error
	if capi.Prepare(c.conn, sql, &cursor.statement) == capi.StateError {
		err = failure(ctx, capi.PrepareError(cursor.statement))
	} else if capi.ExecutePreparedStreaming(cursor.statement, &cursor.result) == capi.StateError {
		err = failure(ctx, capi.ResultError(&cursor.result))
	}
	if err != nil {
		cursor.Close()
		return nil, err
	}
	return cursor, nil
}

// Next returns the next rows, or io.EOF.
func (c *Cursor) Next() (*Chunk, error) {
	if c.ended {
		return nil, io.EOF
	}
	chunk := capi.FetchChunk(c.result)
	if chunk.Ptr == nil {
		c.ended = true
		if message := capi.ResultError(&c.result); message != "" || c.ctx.Err() != nil {
			return nil, failure(c.ctx, message)
		}
		return nil, io.EOF
	}
	defer capi.DestroyDataChunk(&chunk)
	return copyChunk(chunk)
}

// Close may be called more than once.
func (c *Cursor) Close() {
	if c.stop != nil {
		c.stop()
		c.stop, c.ended = nil, true
		capi.DestroyResult(&c.result)
		capi.DestroyPrepare(&c.statement)
	}
}

// Each calls visit for every row of a SELECT. The row is reused; its texts are not.
func (c *Conn) Each(ctx context.Context, sql string, visit func(plan.Row) error) error {
	cursor, err := c.Query(ctx, sql)
	if err != nil {
		return err
	}
	defer cursor.Close()
	var row plan.Row
	for {
		chunk, err := cursor.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		for i := range chunk.Len() {
			row = chunk.Row(i, row)
			if err := visit(row); err != nil {
				return err
			}
		}
	}
}

// Rows returns the whole result of a SELECT.
func (c *Conn) Rows(ctx context.Context, sql string) ([]plan.Row, error) {
	var rows []plan.Row
	err := c.Each(ctx, sql, func(row plan.Row) error {
		rows = append(rows, slices.Clone(row))
		return nil
	})
	return rows, err
}
