package experiment

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db"
	"millrace/model"
)

// scratchTable stands for a table on a server. It lies beside the real one, so that the same server is timed.
type scratchTable struct {
	real   *plan.Store
	name   string
	copied bool // it starts with the real one's rows
	made   bool
}

func scratchName() string { return "millrace_scratch_" + strings.ToLower(rand.Text()[:10]) }

func bareName(table string) string { return table[strings.Index(table, ".")+1:] }

func sameDatabase(a, b *plan.Store) bool {
	x, y := a.Connection, b.Connection
	return x != nil && y != nil && x.Driver == y.Driver && x.Path == y.Path && x.URL == y.URL
}

func sameTable(a, b *plan.Store) bool {
	plain := func(store *plan.Store) string {
		return strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(store.Table), "public."), "main.")
	}
	return sameDatabase(a, b) && a.Table != "" && plain(a) == plain(b)
}

// queries reports whether a store is a query that names a table.
func queries(store, table *plan.Store) bool {
	return store.Query != "" && sameDatabase(store, table) &&
		regexp.MustCompile(`(?i)(^|\W)`+regexp.QuoteMeta(bareName(table.Table))+`($|\W)`).MatchString(store.Query)
}

func (s *scratch) tableMatters(table *plan.Store) bool {
	return s.matters(func(store *plan.Store) bool { return sameTable(store, table) || queries(store, table) })
}

func (s *scratch) redirectTables() error {
	for _, target := range s.real.Stores {
		if !target.Target || !isOnServer(target) || slices.ContainsFunc(s.tables, func(t *scratchTable) bool { return sameTable(t.real, target) }) {
			continue
		}
		if target.PerRound {
			return fmt.Errorf("a loop says which table %s is, so no scratch table can stand for it; time a copy of the design with one table", target.ID)
		}
		table := &scratchTable{real: target, name: strings.TrimSuffix(target.Table, bareName(target.Table)) + scratchName(), copied: s.tableMatters(target)}
		s.tables = append(s.tables, table)
		for _, store := range s.real.Stores {
			if sameTable(store, target) {
				s.scenario = s.scenario.Set(model.Text(table.name), "stores", store.ID, "table")
			} else if queries(store, target) && (s.real.Drawn || len(s.real.Batch()) > 1) {
				return fmt.Errorf("the query of %s names %s, and would not see what the run writes to its scratch copy; read that table by a store of its own", store.ID, target.Table)
			}
		}
	}
	return nil
}

func quoteTable(driver plan.Driver, table string) string {
	mark := `"`
	if driver == plan.MySQL {
		mark = "`"
	}
	return mark + strings.Replace(strings.ReplaceAll(table, mark, mark+mark), ".", mark+"."+mark, 1) + mark
}

// ownCounters gives a PostgreSQL copy sequences of its own, which go on from its rows; else it would use up the real ones' numbers.
const ownCounters = `DO $$ DECLARE c record; t regclass := current_setting('millrace.scratch'); s text; BEGIN
FOR c IN SELECT attname, attnum, attidentity FROM pg_attribute LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
	WHERE attrelid = t AND (attidentity <> '' OR pg_get_expr(adbin, adrelid) LIKE '%nextval(%') LOOP
	IF c.attidentity = '' THEN
		s := t::text || '_' || c.attnum;
		EXECUTE format('CREATE SEQUENCE %s OWNED BY %s.%I', s, t, c.attname);
		EXECUTE format('ALTER TABLE %s ALTER %I SET DEFAULT nextval(%L)', t, c.attname, s);
	END IF;
	EXECUTE format('SELECT setval(%L, greatest(max(%I::text::bigint), 1), count(*) > 0) FROM %s WHERE %I::text ~ ''^[0-9]{1,18}$''',
		pg_get_serial_sequence(t::text, c.attname), c.attname, t, c.attname);
END LOOP; END $$`

// refill makes the table anew, with the columns and indexes of the real one. Without a real one, the run makes it.
func (t *scratchTable) refill(ctx context.Context) error {
	connection := t.real.Connection
	known, err := db.Tables(ctx, connection)
	if err != nil {
		return err
	}
	at := slices.Index(known, t.real.Table)
	for _, name := range []string{t.real.Table, bareName(t.real.Table)} {
		if schema, _ := db.Describe(ctx, t.real); at < 0 && schema != nil {
			at = slices.IndexFunc(known, func(other string) bool { return strings.EqualFold(other, name) })
		}
	}
	if err := t.drop(ctx); err != nil {
		return err
	}
	if t.made = true; at < 0 {
		return nil
	}
	own, original := quoteTable(connection.Driver, t.name), quoteTable(connection.Driver, known[at])
	create, insert := "CREATE TABLE "+own+" LIKE "+original, "INSERT INTO "+own+" SELECT * FROM "+original
	var after []string
	if connection.Driver == plan.Postgres {
		create = "CREATE TABLE " + own + " (LIKE " + original + " INCLUDING ALL EXCLUDING GENERATED)"
		insert = "INSERT INTO " + own + " OVERRIDING SYSTEM VALUE SELECT * FROM " + original
		after = []string{"SET LOCAL millrace.scratch = '" + strings.ReplaceAll(own, "'", "''") + "'", ownCounters, "ANALYZE " + own}
	}
	statements := []string{create}
	if t.copied {
		statements = append(statements, insert)
	}
	if err := execute(ctx, connection, append(statements, after...)...); err != nil {
		return fmt.Errorf("cannot make a scratch table for %s: %w", t.real.ID, err)
	}
	return nil
}

func (t *scratchTable) drop(ctx context.Context) error {
	if !t.made {
		return nil
	}
	return execute(ctx, t.real.Connection, "DROP TABLE IF EXISTS "+quoteTable(t.real.Connection.Driver, t.name))
}

// remove drops the table, also after a cancel.
func (t *scratchTable) remove(ctx context.Context) error {
	ctx, stop := context.WithTimeout(context.WithoutCancel(ctx), time.Minute)
	defer stop()
	if err := t.drop(ctx); err != nil {
		return fmt.Errorf("the scratch table %s may be left on the server; drop it: %w", t.name, err)
	}
	return nil
}

func execute(ctx context.Context, connection *plan.Connection, statements ...string) error {
	tx, err := db.Begin(ctx, connection)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		if err := tx.Exec(ctx, statement, nil); err != nil {
			return errors.Join(err, tx.Rollback())
		}
	}
	return tx.Commit()
}

// emptyTables takes the rows out of the targets in copied database files that start empty, as other targets do.
func (s *scratch) emptyTables(ctx context.Context) error {
	for _, store := range s.emptied {
		copied, connection := *store, *store.Connection
		connection.Path, copied.Connection = s.mirror(connection.Path), &connection
		schema, err := run.World{}.Describe(ctx, &copied)
		if err != nil {
			return err
		}
		if schema == nil {
			continue
		}
		flow := plan.Chain([]*plan.Process{{ID: "empty"}})
		for _, step := range flow.Steps {
			if step.Process != nil {
				step.Kind, step.Process, step.Connection = plan.SQLStep, nil, &connection
				step.SQL = "DELETE FROM " + quoteTable(connection.Driver, store.Table)
			}
		}
		if err := run.Run(ctx, &plan.Plan{Dir: s.root, Control: flow}, run.Options{}).Err; err != nil {
			return fmt.Errorf("cannot empty the scratch copy of %s: %w", store.ID, err)
		}
	}
	return nil
}
