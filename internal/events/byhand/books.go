package byhand

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"

	"github.com/duckdb/duckdb-go/v2"
)

const tables = `
	CREATE TABLE IF NOT EXISTS ratings (customer VARCHAR, rating BIGINT);
	CREATE TABLE IF NOT EXISTS alerts (customer VARCHAR);
	CREATE TABLE IF NOT EXISTS handled (position UBIGINT, id VARCHAR, failure VARCHAR);
	CREATE TEMPORARY TABLE changed (customer VARCHAR, rating BIGINT)`

const upsert = `
	MERGE INTO ratings USING changed USING (customer) WHEN MATCHED THEN UPDATE WHEN NOT MATCHED THEN INSERT;
	DELETE FROM changed`

// books is the database, with the ratings and the ids in memory. After an error it must be opened again.
type books struct {
	pool       *sql.DB
	connection *sql.Conn
	ratings    map[string]int64
	seen       map[string]int64 // each id's position
	position   uint64
}

func openBooks(path string) (*books, error) {
	pool, err := sql.Open("duckdb", path)
	if err != nil {
		return nil, err
	}
	b := &books{pool: pool}
	if b.connection, err = pool.Conn(context.Background()); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	if err = b.exec(tables); err == nil {
		b.ratings, err = b.load("FROM ratings")
	}
	if err == nil {
		b.seen, err = b.load("SELECT id, position::BIGINT FROM handled WHERE id <> ''")
	}
	if err == nil {
		err = pool.QueryRow("SELECT coalesce(max(position), 0)::BIGINT FROM handled").Scan(&b.position)
	}
	if err != nil {
		return nil, errors.Join(err, b.close())
	}
	return b, nil
}

func (b *books) close() error { return errors.Join(b.connection.Close(), b.pool.Close()) }

func (b *books) exec(statements string) error {
	_, err := b.connection.ExecContext(context.Background(), statements)
	return err
}

func (b *books) load(query string) (map[string]int64, error) {
	rows, err := b.pool.Query(query)
	if err != nil {
		return nil, err
	}
	defer func() { _ = rows.Close() }()
	found := map[string]int64{}
	for rows.Next() {
		var key string
		var value int64
		if err := rows.Scan(&key, &value); err != nil {
			return nil, err
		}
		found[key] = value
	}
	return found, rows.Err()
}

// commit applies a batch in one transaction.
func (b *books) commit(batch []order) error {
	var handled, alerts, changed [][]driver.Value
	touched := map[string]bool{}
	for _, o := range batch {
		var failure driver.Value
		switch {
		case b.seen[o.id] != 0:
		case o.err != nil:
			failure = o.err.Error()
		case o.kind == "ORDER_CHANGED":
			rating := (b.ratings[o.customer]*2 + o.points) % Modulus
			b.ratings[o.customer], touched[o.customer] = rating, true
			if rating > High {
				alerts = append(alerts, []driver.Value{o.customer})
			}
		}
		if b.position = o.position; o.id != "" {
			b.seen[o.id] = int64(o.position)
		}
		handled = append(handled, []driver.Value{o.position, o.id, failure})
	}
	for customer := range touched {
		changed = append(changed, []driver.Value{customer, b.ratings[customer]})
	}
	if err := b.exec("BEGIN"); err != nil {
		return err
	}
	if err := errors.Join(b.insert("handled", handled), b.insert("alerts", alerts), b.insert("changed", changed)); err != nil {
		return err
	}
	return b.exec(upsert + "; COMMIT")
}

func (b *books) insert(table string, rows [][]driver.Value) error {
	if rows == nil {
		return nil
	}
	return b.connection.Raw(func(connection any) error {
		appender, err := duckdb.NewAppenderFromConn(connection.(driver.Conn), "", table)
		if err != nil {
			return err
		}
		for i := 0; err == nil && i < len(rows); i++ {
			err = appender.AppendRow(rows[i]...)
		}
		return errors.Join(err, appender.Close())
	})
}
