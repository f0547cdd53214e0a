package duck

import (
	"errors"
	"math/rand/v2"
	"sync"
	"sync/atomic"

	capi "github.com/duckdb/duckdb-go-bindings"
)

// Hook is what a statement reaches by number while it runs: a *Feed or a *Taker.
type Hook interface {
	// Rows is the number that have passed so far.
	Rows() int64
	// Err says, once the statement has ended, why the hook stopped it.
	Err() error
}

var hooks sync.Map

// NewHookID returns the first of a long run of unused numbers. They are random so that a user's SQL cannot name one.
func NewHookID() int64 { return 1<<61 + rand.Int64N(1<<61) }

// Attach makes a hook known to all instances, until detach is called.
func Attach(id int64, h Hook) (detach func()) {
	hooks.Store(id, h)
	return func() { hooks.Delete(id) }
}

func hook[H Hook](id int64) (H, error) {
	found, _ := hooks.Load(id)
	h, ok := found.(H)
	if !ok {
		return h, errors.New("this function is for Millrace's own use")
	}
	return h, nil
}

// Taker counts the rows for which a statement calls sqlgen.TakeFunction.
type Taker struct {
	// Take, if not nil, gets the arguments after the hook's number, on several goroutines at once.
	// An error stops the statement.
	Take func(*Chunk) error

	rows atomic.Int64
	err  atomic.Pointer[error]
}

// Rows implements Hook.
func (t *Taker) Rows() int64 { return t.rows.Load() }

// Err implements Hook.
func (t *Taker) Err() error {
	if err := t.err.Load(); err != nil {
		return *err
	}
	return nil
}

func (t *Taker) take(arguments capi.DataChunk, rows int64) error {
	t.rows.Add(rows)
	if t.Take == nil {
		return nil
	}
	chunk, err := copyChunk(arguments)
	if err == nil {
		err = t.Take(chunk)
	}
	if err != nil {
		t.err.CompareAndSwap(nil, &err)
	}
	return err
}
