package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/stream"
	"millrace/internal/watermark"
)

// markedRead is the reading of a scan that has a watermark.
type markedRead struct {
	mark  *plan.Watermark
	sieve *watermark.Sieve
	found watermark.Marks // all those of the keeper
	// mayRepeat is set when every record is appended to a target that has rows and no marks.
	mayRepeat bool
}

// openScan is open for a scan, which with a watermark gives only the new records.
func (s *session) openScan(scan *plan.Scan) (input, error) {
	if scan.Mark == nil || scan.Mark.Keeper == nil {
		return s.open(scan.Store, scan.Columns)
	}
	mark, marks, err := watermark.Locate(scan.Mark, s.readMarks)
	if err != nil {
		return input{}, err
	}
	mayRepeat := s.unsound && len(marks) == 0 && mark.Home.Mode == plan.Append && s.hasRows(mark.Home.Store)
	sieve, err := watermark.NewSieve(scan, marks)
	if err != nil {
		return input{}, err
	}
	in, err := s.open(sieve.Source(), scan.Columns)
	if err != nil {
		return input{}, err
	}
	if in.source == nil { // the engine cannot read a table for its own statement
		conn, err := s.connect(s.instance)
		if err != nil {
			return input{}, err
		}
		in.source = s.records(conn, in.table, in.rows)
	}
	s.sifting = append(s.sifting, markedRead{mark, sieve, marks, mayRepeat})
	return input{source: sifted{in.source, sieve}}, nil
}

// hasRows looks in a session of its own, so that no reader is left to hold up the commit.
func (s *session) hasRows(store *plan.Store) (found bool) {
	look := newSession(s.ctx, s.limit)
	defer look.close()
	look.pool, look.judge = s.pool, s.judge
	_ = look.each(store, upTo(min(1, len(store.Schema))), func(*plan.Record) bool { // the write says what is wrong with it
		found = true
		return false
	})
	return found
}

// repeats words the loads that may have written rows again, since their target was renamed or filled in another way.
func (s *session) repeats() (warnings []string) {
	for _, read := range s.sifting {
		if _, moved := read.sieve.Next(); read.mayRepeat && moved {
			warnings = append(warnings, fmt.Sprintf("%s had rows and no watermark, so %s read every row, and some may now be there twice",
				read.mark.Home.Store.ID, read.mark.Task))
		}
	}
	return warnings
}

type sifted struct {
	stream.Source
	sieve *watermark.Sieve
}

func (s sifted) Next() (stream.Block, error) {
	block, err := s.Source.Next()
	if err != nil {
		return nil, err
	}
	return siftedBlock{block, s.sieve.Part()}, nil
}

type siftedBlock struct {
	stream.Block
	part *watermark.Part
}

func (b siftedBlock) Read(record *plan.Record) bool {
	for b.Block.Read(record) {
		if b.part.IsNew(record) {
			return true
		}
	}
	b.part.Close()
	return false
}

// isOrphan reports whether a store is a keeper whose target has gone, so that its marks no longer hold.
func (s *session) isOrphan(store *plan.Store) (bool, error) {
	switch target := store.Beside; {
	case target == nil:
		return false, nil
	case target.File != nil:
		return isAbsent(target.File.Path), nil
	default:
		schema, err := s.describe(target)
		return schema == nil, err
	}
}

func (s *session) readMarks(keeper *plan.Store) (watermark.Marks, error) {
	var records []plan.Record
	err := s.each(keeper, watermark.Columns, func(record *plan.Record) bool {
		kept := plan.Record{Values: slices.Clone(record.Values), Error: record.Error}
		for i, value := range kept.Values {
			if value.Kind() == expr.Text {
				kept.Values[i] = expr.TextValue(strings.Clone(value.Text()))
			}
		}
		records = append(records, kept)
		return true
	})
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", keeper.ID, err)
	}
	if len(records) == 0 && keeper.File != nil && !isAbsent(keeper.File.Path) { // none is ever written empty
		if orphan, _ := s.isOrphan(keeper); !orphan {
			return nil, watermark.Damaged(keeper, errors.New("there is nothing in the file"))
		}
	}
	return watermark.Decode(keeper, records)
}

// markPaths lists the files of marks that a process may write.
func markPaths(process *plan.Process) (paths []string) {
	for _, scan := range process.KeptScans() {
		for _, mark := range append([]*plan.Watermark{scan.Mark}, scan.Mark.Spares...) {
			if mark.Keeper.File != nil && !slices.Contains(paths, pathOf(mark.Keeper)) {
				paths = append(paths, pathOf(mark.Keeper))
			}
		}
	}
	return paths
}

// keepMarks adds the marks to the transaction, once every record has been read.
func (t *transaction) keepMarks() error {
	for i, first := range t.sifting {
		isBeside := func(other markedRead) bool { return other.mark.Keeper.SameData(first.mark.Keeper) }
		if slices.ContainsFunc(t.sifting[:i], isBeside) {
			continue
		}
		marks, isDue := first.found, len(first.found) == 0 // an orphan's must go before its target is back
		for _, read := range t.sifting[i:] {
			if next, moved := read.sieve.Next(); (moved || isDue) && isBeside(read) {
				marks, isDue = marks.With(next), true
			}
		}
		if isDue {
			if err := t.writeMarks(first.mark, marks); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *transaction) writeMarks(w *plan.Watermark, marks watermark.Marks) error {
	defer t.written.Store(t.written.Load()) // they are none of the user's rows
	rows := marks.Rows()
	write := &plan.Write{Task: w.Home.Task, Store: w.Keeper, Mode: plan.Replace, In: plan.NewValues(plan.MarkSchema, rows), Columns: watermark.Columns}
	if err := t.write(write, selectOf(plan.MarkSchema, rows)); err != nil {
		return blame(w.Home.Task, fmt.Errorf("cannot keep %s: %w", w.Keeper.ID, t.explain(err)))
	}
	return nil
}

// selectOf returns a SELECT of one or more constant rows, as c0, c1...
func selectOf(schema plan.Schema, rows []plan.Row) string {
	tuples, names := make([]string, len(rows)), make([]string, len(schema))
	for i, row := range rows {
		literals := make([]string, len(row))
		for j, value := range row {
			literals[j], names[j] = expr.SQLLiteral(value, schema[j].Type), fmt.Sprint("c", j)
		}
		tuples[i] = "(" + strings.Join(literals, ", ") + ")"
	}
	return "SELECT * FROM (VALUES " + strings.Join(tuples, ", ") + ") AS t(" + strings.Join(names, ", ") + ")"
}

// Marks returns where a scan's marks are kept, and one for each round, or why a run could not use them. It writes nothing.
func Marks(ctx context.Context, scan *plan.Scan) (keeper *plan.Store, _ watermark.Marks, _ error) {
	if scan.Mark.Keeper == nil {
		return nil, nil, nil
	}
	w, marks, err := locate(ctx, scan.Mark)
	if err == nil {
		_, err = watermark.NewSieve(scan, marks)
	}
	return w.Keeper, slices.DeleteFunc(marks, func(m watermark.Mark) bool { return !m.IsOf(scan.Mark) }), err
}

func locate(ctx context.Context, w *plan.Watermark) (*plan.Watermark, watermark.Marks, error) {
	s := newSession(ctx, 0)
	defer s.close()
	w, marks, err := watermark.Locate(w, s.readMarks)
	return w, marks, s.explain(err)
}

// ResetMarks forgets a scan's marks in all rounds, so that it gives every record again.
func ResetMarks(ctx context.Context, scan *plan.Scan) error {
	return changeMarks(ctx, scan.Mark, func(marks watermark.Marks) watermark.Marks {
		if len(marks) == 0 {
			return nil
		}
		return slices.DeleteFunc(marks, func(m watermark.Mark) bool { return m.IsOf(scan.Mark) }).With(watermark.Marks{}.Find(scan))
	})
}

// SetMark has a scan, in its own round, take all the records up to and including a value as loaded.
func SetMark(ctx context.Context, scan *plan.Scan, value string) error {
	mark, err := watermark.At(scan, value)
	if err != nil {
		return err
	}
	return changeMarks(ctx, scan.Mark, func(marks watermark.Marks) watermark.Marks { return marks.With(mark) })
}

// changeMarks takes the same locks as a run that writes the target.
func changeMarks(ctx context.Context, w *plan.Watermark, change func(watermark.Marks) watermark.Marks) error {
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
	if marks = change(marks); len(marks) == 0 {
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
