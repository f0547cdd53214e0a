package db

import (
	"context"
	"encoding/hex"
	"errors"
	"strings"

	"millrace/internal/plan"
)

// Settle waits for every writer of a store's table, even one whose program has gone, and creates the table,
// with an index on one column unless that is -1, if it is missing.
func Settle(ctx context.Context, store *plan.Store, indexed int) error {
	t, err := Begin(ctx, store.Connection, store.Table)
	if err != nil {
		return err
	}
	all, err := t.catalogue(ctx)
	var found *table
	if err == nil {
		found, err = all.find(store.Table)
	}
	if err == nil && found == nil {
		var made table
		if made, err = t.create(ctx, store, all); err == nil && indexed >= 0 {
			column := store.Schema[indexed].Name
			err = t.exec(ctx, "CREATE INDEX "+t.quote(made.name+"_"+column)+" ON "+t.tableSQL(made)+" ("+t.quote(column)+")")
		}
	}
	if err != nil {
		return errors.Join(t.explain(ctx, "cannot prepare "+placeOf(store)+" on the connection "+store.Connection.ID, err), t.Rollback())
	}
	return t.Commit()
}

// rules finds a constraint, a unique index or a trigger of a table, given in hexadecimal as its quoted {hex} or bare {name}.
var rules = map[plan.Driver]string{
	plan.SQLite: `SELECT 1 FROM sqlite_master WHERE lower(hex(tbl_name)) = '{name}' AND (type IN ('trigger', 'view') OR sql IS NULL
		OR sql LIKE '%NOT NULL%' OR sql LIKE '%CHECK%' OR sql LIKE '%UNIQUE%' OR sql LIKE '%PRIMARY%' OR sql LIKE '%REFERENCES%')`,
	plan.Postgres: `SELECT 1 FROM pg_class c WHERE oid = to_regclass(convert_from(decode('{hex}', 'hex'), 'UTF8')) AND (relkind <> 'r' OR relchecks > 0
		OR relhastriggers OR relhasrules OR EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND (indisunique OR indisexclusion))
		OR EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attnum > 0 AND attnotnull))`,
	plan.MySQL: `SELECT 1 FROM information_schema.table_constraints WHERE lower(hex(table_name)) = '{name}'
		UNION ALL SELECT 1 FROM information_schema.triggers WHERE lower(hex(event_object_table)) = '{name}'
		UNION ALL SELECT 1 FROM information_schema.columns WHERE lower(hex(table_name)) = '{name}' AND is_nullable = 'NO'`,
}

// TakesAll reports whether a table is missing, or has no constraint or trigger and the types that Millrace would give it.
func TakesAll(ctx context.Context, store *plan.Store) (bool, error) {
	s, err := locate(ctx, store)
	if err != nil {
		if isMissing(err) {
			return true, nil
		}
		return false, err
	}
	defer func() { _ = s.Close() }() // it was only read
	for _, c := range s.found {
		if i := store.Schema.Index(c.name); i >= 0 && !strings.HasPrefix(strings.ToLower(c.declared), typeWord(s.typeName(store.Schema[i].Type))) {
			return false, nil
		}
	}
	found, err := s.scalar(ctx, fill(rules[store.Connection.Driver],
		"{hex}", hex.EncodeToString([]byte(s.tableSQL(s.table))), "{name}", hex.EncodeToString([]byte(s.table.name))))
	return found == "", s.failure(err)
}

func typeWord(name string) string {
	word, _, _ := strings.Cut(strings.ToLower(name), " ")
	return word
}
