package db

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"

	"millrace/internal/expr"
	"millrace/internal/plan"
)

// Reading is how the server itself reads some columns of a store.
type Reading struct {
	From   string
	Values []string
	// Doubt is true of a row that the declared types may not hold, and that only Open can judge. It is "" when there can be none.
	Doubt string
	// Table is the quoted name of an ordinary table. It is "" for a query or a view, which should be read once only.
	Table    string
	Estimate int64
}

// InPlace returns nil for a store whose values only Open can convert, or which is missing.
func (w *Workspace) InPlace(store *plan.Store, columns []int) (*Reading, error) {
	s := &source{session: w.tx.session, ctx: w.ctx, store: store}
	reading, err := w.inPlace(s, columns)
	if isMissing(err) {
		return nil, nil
	}
	return reading, s.failure(err)
}

func (w *Workspace) inPlace(s *source, columns []int) (r *Reading, err error) {
	if s.store.Query != "" {
		r, err = w.ofQuery(s)
	} else {
		r, err = w.ofTable(s)
	}
	if r == nil || err != nil {
		return nil, err
	}
	if s.store.Declared {
		if _, err := match(s.store.Schema.Names(), s.found, placeOf(s.store)); err != nil {
			return nil, err
		}
	}
	schema := s.store.Schema.Pick(columns)
	positions, err := match(schema.Names(), s.found, placeOf(s.store))
	if err != nil {
		return nil, err
	}
	var doubts []string
	for i, position := range positions {
		name := s.quote(s.found[position].name)
		if s.store.Query != "" {
			name = "c" + strconv.Itoa(position)
		}
		value, doubt := s.found[position].readAs("t."+name, schema[i].Type)
		if value == "" {
			return nil, nil
		}
		if r.Values = append(r.Values, value); doubt != "" {
			doubts = append(doubts, doubt)
		}
	}
	r.Doubt = strings.Join(doubts, " OR ")
	return r, nil
}

func (w *Workspace) ofQuery(s *source) (_ *Reading, err error) {
	if err := s.checkQuery(s.store.Query); err != nil {
		return nil, err
	}
	// Parsed alone it is one whole statement, which cannot reach out of its brackets.
	if s.found, err = s.describe(w.ctx, s.store.Query); err != nil {
		return nil, err
	}
	query := strings.TrimRight(s.store.Query, "; \t\r\n")
	if len(s.found) == 0 || strings.Contains(query, ";") {
		return nil, nil
	}
	return &Reading{From: "(\n" + query + "\n) AS t (" + Numbered(len(s.found)) + ")"}, nil
}

func (w *Workspace) ofTable(s *source) (*Reading, error) {
	if err := s.findTable(); err != nil {
		return nil, err
	}
	name := s.tableSQL(s.table)
	facts, err := texts(w.ctx, s, "SELECT reltuples::bigint, relkind IN ('r', 'p', 'm') FROM pg_class WHERE oid = "+classOf(name))
	if err != nil || len(facts) == 0 {
		return nil, err
	}
	r := &Reading{From: name + " AS t"}
	if r.Estimate, _ = strconv.ParseInt(facts[0][0], 10, 64); facts[0][1] == "true" {
		r.Table = name
	}
	r.Estimate = max(r.Estimate, 0)
	return r, nil
}

func classOf(table string) string {
	return "to_regclass(convert_from(decode('" + hex.EncodeToString([]byte(table)) + "', 'hex'), 'UTF8'))"
}

// readAs returns a column's value as a type, or "" if the server would not convert it as parse does.
func (c *column) readAs(name string, t expr.Type) (value, doubt string) {
	cast, from := name+"::"+expr.Postgres.Type(t), c.of.Kind
	if t.Kind == expr.Text { // its own collation might take different texts for equal
		cast += ` COLLATE "default"`
	}
	switch {
	case t.Kind == expr.Text && c.declared == postgresOther: // a cast to text is not always how a type is written
		return "CASE WHEN num_nonnulls(" + name + ") = 1 THEN concat(" + name + `) END COLLATE "default"`, ""
	case t.Kind == expr.Text && (from == expr.Text || from == expr.Int), t.Kind == from && (from == expr.Int || from == expr.Bool):
		return cast, ""
	case t.Kind == expr.Decimal && (from == expr.Decimal || from == expr.Int):
		return c.readAsDecimal(name, t)
	case t.Kind == expr.Float && from == expr.Int:
		return cast, name + " NOT BETWEEN -1e15 AND 1e15"
	case t.Kind == expr.Float && from == expr.Float:
		if c.bits == 32 {
			cast = name + "::text::float8"
		}
		return cast, name + " >= 'Infinity' OR " + name + " = '-Infinity'" // NaN is above all
	case t.IsTime() && (from == t.Kind || from == expr.Date):
		return cast, name + " < '0001-01-01' OR " + name + " >= '10000-01-01'"
	}
	return "", ""
}

func (c *column) readAsDecimal(name string, t expr.Type) (value, doubt string) {
	if c.declared == "oid" {
		return "", ""
	}
	if c.of.Kind == expr.Decimal && c.of != anyDecimal && c.places == int(t.Scale) && c.of.Precision <= t.Precision {
		return name, name + " = 'NaN'"
	}
	doubt = fmt.Sprintf("abs(%[1]s::numeric) >= 1e%[2]d OR %[1]s <> round(%[1]s::numeric, %[3]d)", name, t.Precision-t.Scale, t.Scale)
	return fmt.Sprintf("round(%s::numeric, %d)", name, t.Scale), doubt
}

// CheckOnlyRead refuses a transaction in which a store's query has written, as one that calls a function can.
func (w *Workspace) CheckOnlyRead() error {
	written, err := w.tx.scalar(w.ctx, `SELECT 1 FROM pg_locks l JOIN pg_class c ON c.oid = l.relation
		WHERE l.pid = pg_backend_pid() AND l.mode <> 'AccessShareLock' AND c.relpersistence <> 't' AND c.oid >= 16384 LIMIT 1`)
	if err == nil && written != "" {
		return errNotOneSelect
	}
	return w.failure(err)
}
