package db_test

import (
	"testing"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
)

const incrementalLoad = `
stores:
  orders: {connection: dw, table: orders, columns: {id: int, day: date}}
  chosen: {connection: dw, query: "SELECT id, day FROM orders;", columns: {id: int, day: date}}
  sales: {connection: dw, table: sales}
processes:
  load:
    tasks:
      read: {kind: input, store: orders, watermark: day}
      write: {kind: output, from: read, store: sales, mode: append}
`

func TestADatabaseIsAskedOnlyForNewRows(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		d.Exec("CREATE TABLE orders (id int, day date)", "INSERT INTO orders VALUES (1, '2024-01-01'), (2, '2024-02-01'), (3, NULL)")
		p := newProject(t, d, incrementalLoad)
		p.commits("")
		d.Exec("INSERT INTO orders VALUES (4, '2024-02-01'), (5, '2024-03-01')")
		p.commits("")
		p.commits("")
		d.Expect("SELECT id FROM sales ORDER BY id", "1", "2", "3", "4", "5")
		d.Expect("SELECT mark_value FROM sales_millrace_marks", "2024-03-01")

		for _, id := range []string{"orders", "chosen"} {
			store := p.compile("").Store(id)
			day, _ := expr.ParseValue("2024-02-01", store.Schema[1].Type)
			store.Floor = &plan.Floor{Column: store.Schema[1], Value: day}
			if records, err := (run.World{}).Read(t.Context(), store, []int{0, 1}); len(records) != 4 {
				t.Errorf("%s gave %v, %v; want all but the first order", id, records, err)
			}
		}

		d.Exec("DROP TABLE sales")
		p.commits("")
		d.Expect("SELECT count(*) FROM sales", "5")
	})
}
