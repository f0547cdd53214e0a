package db

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Reach returns the quoted name of the table that a write to a store changes, or "" if it is missing. Far is set when
// the write may change other tables too, through triggers, foreign keys, rules, views or partitions.
func (w *Workspace) Reach(store *plan.Store) (table string, far bool, err error) {
	all, err := w.tx.catalogue(w.ctx)
	if err != nil {
		return "", false, w.failure(err)
	}
	found, err := all.find(store.Table)
	if found == nil {
		return "", false, err
	}
	table = w.tx.tableSQL(*found)
	plain, err := w.tx.scalar(w.ctx, `SELECT 1 FROM pg_class c WHERE relkind = 'r' AND NOT (relhasrules OR relhassubclass)
		AND NOT EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid)
		AND NOT EXISTS (SELECT FROM pg_trigger WHERE tgrelid = c.oid AND NOT tgisinternal)
		AND NOT EXISTS (SELECT FROM pg_constraint WHERE confrelid = c.oid) AND oid = `+classOf(table))
	return table, plain == "", w.failure(err)
}

// Apply makes a write from a SELECT of its first len(Columns) columns. The rows stay in the server, unless
// the table's types may not hold them: then they pass through the sink, which converts them or says why not.
// Query is called for each evaluation, and the number returned is of the rows of the last.
func (w *Workspace) Apply(write *plan.Write, query func() (string, error)) (rows int64, err error) {
	s, err := w.tx.newSink(w.ctx, write)
	if err != nil {
		return 0, err
	}
	text, err := query()
	if err != nil {
		return 0, err
	}
	if insert := s.insertion(text); insert == "" {
		rows, err = w.pour(text, s)
	} else if rows, err = w.insert(insert, s); errors.Is(err, errMisfit) {
		if text, err = query(); err == nil {
			rows, err = w.pour(text, s)
		}
	}
	if err == nil {
		err = w.tx.exec(w.ctx, "SET LOCAL enable_nestloop TO DEFAULT") // a few keys are best found by an index
	}
	if err == nil {
		err = s.Close()
	}
	if err == nil {
		err = w.tx.exec(w.ctx, "SET LOCAL enable_nestloop = off")
	}
	if isSumTooLarge(err) {
		return 0, expr.ErrSumTooLarge
	}
	return rows, s.fail(err)
}

var errMisfit = errors.New("a value may not fit")

func (w *Workspace) insert(statement string, s *sink) (rows int64, err error) {
	undone, err := w.Try(func() (err error) {
		rows, err = w.affect(statement)
		return err
	})
	if undone && isDataException(err) {
		return 0, errMisfit
	}
	if s.rows = int(rows); err == nil && s.stage != "" {
		err = s.findNulls()
	}
	return rows, err
}

func isDataException(err error) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(failure.Code, "22")
}

// insertion returns the statement that does the loader's work, or "" if the server cannot convert a column.
func (s *sink) insertion(query string) string {
	var values, losses []string
	for i := range s.columns {
		value, loss := s.columns[i].writeFrom("s.c"+strconv.Itoa(i), s.flow[i].Type)
		if value == "" {
			return ""
		}
		if values = append(values, value); loss != "" {
			losses = append(losses, loss)
		}
	}
	all := s.flow.Visible()
	into := s.table + " (" + s.list(all, "{name}") + ") OVERRIDING SYSTEM VALUE" // as COPY does
	if s.stage != "" {
		into = s.stage
	}
	rows := "(" + query + ") AS s (" + Numbered(len(all)) + ")"
	if losses != nil { // the server would round or cut without a word, so have it divide by zero
		rows = "(SELECT * FROM " + rows + " OFFSET 0) AS s WHERE 1 / ((" + strings.Join(losses, " OR ") + ") IS NOT TRUE)::int = 1"
	}
	return "INSERT INTO " + into + " SELECT " + strings.Join(values, ", ") + " FROM " + rows
}

// writeFrom returns a value of a type as the column takes it, or "". Loss is true of one that the column would change.
func (c *column) writeFrom(name string, t expr.Type) (value, loss string) {
	isExact := t.Kind == expr.Int || t.Kind == expr.Decimal
	switch to := c.of.Kind; {
	case c.declared == postgresOther, c.declared == "oid":
	case c.declared == "uuid" && t.Kind == expr.Text:
		return name + "::uuid", ""
	case to == expr.Text && (t.Kind == expr.Text || t.Kind == expr.Int) && c.declared != "uuid":
		if c.characters > 0 {
			loss = fmt.Sprintf("length(%s::text) > %d", name, c.characters)
		}
		return name + "::text", loss
	case isExact && (to == expr.Int || to == expr.Decimal):
		places := c.places
		if to == expr.Int {
			places = 0
		}
		if places < int(t.Scale) {
			loss = fmt.Sprintf("%[1]s <> round(%[1]s::numeric, %[2]d)", name, places)
		}
		return name, loss
	case to == expr.Timestamp && t.IsTime():
		if c.places < 6 {
			loss = fmt.Sprintf("%[1]s <> %[1]s::timestamp(%[2]d)", name, c.places)
		}
		return name, loss
	case to == t.Kind && c.bits != 32:
		return name, ""
	}
	return "", ""
}

// findNulls notes the columns of the key that are NULL in a row of the stage.
func (s *sink) findNulls() error {
	found, err := texts(s.ctx, s.link, "SELECT "+s.list(s.write.Key, "count({c}) < count(*)")+" FROM "+s.stage)
	if err != nil {
		return err
	}
	for i, position := range s.write.Key {
		s.hasNulls[position] = found[0][i] == "true"
	}
	return nil
}

// pour fetches rows in pieces, since the one connection cannot send while it receives.
func (w *Workspace) pour(query string, s *sink) (poured int64, err error) {
	if _, err := w.affect("DECLARE millrace_rows NO SCROLL CURSOR FOR " + query); err != nil {
		return 0, err
	}
	for {
		rows, err := w.Rows("FETCH 10000 FROM millrace_rows", s.flow)
		if err != nil {
			return 0, err
		}
		if len(rows) == 0 {
			return poured, w.tx.exec(w.ctx, "CLOSE millrace_rows")
		}
		for _, row := range rows {
			if err := s.Write(row); err != nil {
				return 0, err
			}
		}
		poured += int64(len(rows))
	}
}
