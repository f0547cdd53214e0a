package db_test

import (
	"testing"

	"millrace/internal/run"
	"millrace/internal/run/db/dbtest"
)

func TestAGoalAbortsALoadAndItsWatermark(t *testing.T) {
	dbtest.Each(t, func(t *testing.T, d *dbtest.Database) {
		p := newProject(t, d, `
stores:
  orders: {file: in.csv, columns: {id: int, n: int}}
  sales: {connection: dw, table: sales}
  latest: {connection: dw, table: latest, key: [id]}
processes:
  load:
    tasks:
      read: {kind: input, store: orders, watermark: id}
      write: {kind: output, from: read, store: sales}
      note: {kind: output, from: read, store: latest, mode: upsert}
goals: {g: {factors: {total: {measure: expression, store: sales, expr: sum(n), max: 10, abort: true}}}}
`)
		p.aborts("id,n\n1,11\n", "g.total: sum(n) of sales would be 11")
		p.commits("id,n\n1,6\n")
		p.aborts("id,n\n1,6\n2,5\n", "would be 11") // with the row that is there
		d.Expect("SELECT * FROM sales", "1|6")
		d.Expect("SELECT * FROM latest", "1|6")
		p.commits("id,n\n1,6\n2,4\n")
		d.Expect("SELECT * FROM sales", "1|6", "2|4")

		const all = "id,n\n1,6\n2,4\n"
		d.Exec("DELETE FROM sales")
		p.aborts(all, "sales has been emptied")
		if err := run.ResetMarks(t.Context(), p.compile(all).Processes[0].KeptScans()[0]); err != nil {
			t.Fatal(err)
		}
		p.commits(all)
		d.Exec("DROP TABLE sales_millrace_marks")
		p.aborts(all, "sales has rows and no watermark")
		d.Expect("SELECT * FROM sales", "1|6", "2|4")
	})
}
