package engine

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run"
)

// formatVersion is that of the ledger's rows, and of the writes that a relay keeps.
const formatVersion = 1

// The columns of the ledger.
const (
	digestColumn = iota
	eventColumn
	etletColumn
	attemptColumn
	outcomeColumn
	reasonColumn
	positionColumn
	resultsColumn
	timeColumn
	formatColumn
)

var ledgerSchema = plan.Schema{
	{Name: "digest", Type: expr.IntType}, {Name: "event_key", Type: expr.TextType}, {Name: "etlet", Type: expr.TextType},
	{Name: "attempt", Type: expr.IntType}, {Name: "outcome", Type: expr.TextType}, {Name: "reason", Type: expr.TextType},
	{Name: "stream_position", Type: expr.IntType}, {Name: "results", Type: expr.TextType}, {Name: "ended_at", Type: expr.TimestampType},
	{Name: "format_version", Type: expr.IntType},
}

// ledger is the table of the steps that a lane has committed. Memory holds those of one batch, and a sieve of all.
type ledger struct {
	store  *plan.Store
	write  *plan.Write
	events *plan.Events
	seen   sieve
	// elders are where the books may have been before the scenario was edited. They are only read, and dropped if empty.
	elders []*plan.Store

	known map[stepKey]entry
	rows  []plan.Row // not yet committed
}

type stepKey struct{ event, etlet string }

// entry is a step and the number of times that it has run. The last one counts.
type entry struct {
	Step
	attempt int64
}

func ownTable(connection *plan.Connection, name string, schema plan.Schema) *plan.Store {
	return &plan.Store{ID: name, Connection: connection, Table: name, Schema: schema, Declared: true, Target: true}
}

func newLedger(connection *plan.Connection, elders []*plan.Connection, events *plan.Events) *ledger {
	store := ownTable(connection, run.EventTable, ledgerSchema)
	write := &plan.Write{Store: store, Mode: plan.Append, Columns: ledgerSchema.Visible()}
	l := &ledger{store: store, write: write, events: events, known: map[stepKey]entry{}}
	for _, elder := range elders {
		l.elders = append(l.elders, ownTable(elder, run.EventTable, ledgerSchema))
	}
	return l
}

// open makes the table ready, and the first time fills the sieve from it.
func (l *ledger) open(standing *run.Standing) error {
	if err := standing.Settle(l.store, digestColumn); err != nil || l.seen != nil {
		return err
	}
	seen := newSieve()
	var elders []*plan.Store
	for _, store := range append([]*plan.Store{l.store}, l.elders...) {
		used := false
		err := standing.Each(store, []int{digestColumn}, func(record *plan.Record) bool {
			seen.add(record.Values[0].Int())
			used = true
			return true
		})
		if err != nil {
			return err
		}
		if used && store != l.store {
			elders = append(elders, store)
		}
	}
	l.seen, l.elders = seen, elders
	return nil
}

// recall starts a batch. It reads the steps of those events that may have come before.
func (l *ledger) recall(standing *run.Standing, visits []*visit) error {
	clear(l.known)
	l.rows = nil
	var digests []string
	for _, v := range visits {
		if digest := digestOf(v.Key); l.seen.mayHave(digest) {
			digests = append(digests, strconv.FormatInt(digest, 10))
		}
	}
	for _, store := range append([]*plan.Store{l.store}, l.elders...) {
		if err := l.lookUp(standing, store, digests); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) lookUp(standing *run.Standing, store *plan.Store, digests []string) error {
	for some := range slices.Chunk(digests, 2048) {
		query := *store
		query.Table, query.Query = "", "SELECT * FROM "+run.EventTable+" WHERE digest IN ("+strings.Join(some, ", ")+")"
		var fault error
		err := standing.Each(&query, l.write.Columns, func(record *plan.Record) bool {
			if fault = l.read(record); fault != nil {
				fault = fmt.Errorf("cannot read the table %s of the connection %s: %w", run.EventTable, query.Connection.ID, fault)
			}
			return fault == nil
		})
		if err = errors.Join(err, fault); err != nil {
			return err
		}
	}
	return nil
}

var errNewer = errors.New("a newer Millrace wrote it")

func (l *ledger) read(record *plan.Record) (err error) {
	row := record.Values
	switch {
	case record.Error != "":
		return errors.New(record.Error)
	case row[formatColumn].Int() > formatVersion:
		return errNewer
	}
	text := func(column int) string { return strings.Clone(row[column].Text()) }
	key := stepKey{text(eventColumn), text(etletColumn)}
	e := entry{Step{Outcome: plan.Outcome(text(outcomeColumn)), Reason: text(reasonColumn), Position: uint64(row[positionColumn].Int())}, row[attemptColumn].Int()}
	if e.Verdicts, err = decodeVerdicts(text(resultsColumn), l.events); err == nil && e.attempt > l.known[key].attempt {
		l.known[key] = e
	}
	return err
}

func (l *ledger) find(key string, etlet *plan.ETLet) (entry, bool) {
	e, found := l.known[stepKey{key, etlet.ID}]
	e.ETLet = etlet
	return e, found
}

// add notes a step for the next commit. The sieve has it at once, since a commit that reports an error may have happened.
func (l *ledger) add(key string, e entry) {
	digest := digestOf(key)
	l.seen.add(digest)
	l.known[stepKey{key, e.ETLet.ID}] = e
	l.rows = append(l.rows, plan.Row{
		expr.IntValue(digest), expr.TextValue(key), expr.TextValue(e.ETLet.ID), expr.IntValue(e.attempt), expr.TextValue(string(e.Outcome)),
		textOrNull(storable(e.Reason)), expr.IntValue(int64(e.Position)), textOrNull(encodeVerdicts(e.Verdicts)), expr.Null, expr.IntValue(formatVersion),
	})
}

func (l *ledger) take() run.Change {
	change, now := run.Change{Write: l.write, Rows: l.rows}, expr.TimestampValue(time.Now().UnixMicro())
	for _, row := range l.rows {
		row[timeColumn] = now
	}
	l.rows = nil
	return change
}

func textOrNull(text string) expr.Value {
	if text == "" {
		return expr.Null
	}
	return expr.TextValue(text)
}

// storable returns a text that every database takes.
func storable(text string) string {
	if utf8.ValidString(text) && !strings.Contains(text, "\x00") {
		return text
	}
	return strconv.Quote(text)
}
