package main

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"millrace/internal/words"
)

// The limits, as multiples of the reference, and of the time for a tenth of the rows.
const (
	timeLimit    = 1.5
	memoryLimit  = 2.0
	tenfoldLimit = 12.0
)

// load is one job, as the end of a scenario and as a query.
type load struct{ name, tasks, query string }

const scenarioStart = `millrace: 1
connections:
  dw: {driver: duckdb, path: millrace.duckdb}
stores:
  sales:
    file: sales.csv
    columns: {id: int, day: date, customer: text, product: int, shop: int, quantity: int, price: "decimal(10,2)", status: text}
  customers: {file: customers.csv, columns: {code: text, sk: int, segment: text}}
  products: {file: products.csv, columns: {code: int, sk: int, category: text}}
  shops: {file: shops.csv, columns: {code: int, sk: int, region: text}}
  days: {file: days.csv, columns: {code: date, sk: int, year: int}}
  result: {connection: dw, table: result}
  unread: {connection: dw, table: unread}
  strays: {connection: dw, table: strays}
processes:
  load:
    tasks:
      read: {kind: input, store: sales}
      sold: {kind: filter, from: read, where: "status <> 'cancelled'"}`

const starJoin = `
FROM read_csv('sales.csv', header = true, columns = {id: BIGINT, day: DATE, customer: VARCHAR, product: BIGINT,
    shop: BIGINT, quantity: BIGINT, price: 'DECIMAL(10,2)', status: VARCHAR}) AS f
JOIN read_csv('customers.csv', header = true, columns = {code: VARCHAR, sk: BIGINT, segment: VARCHAR}) AS c ON c.code = f.customer
JOIN read_csv('products.csv', header = true, columns = {code: BIGINT, sk: BIGINT, category: VARCHAR}) AS p ON p.code = f.product
JOIN read_csv('shops.csv', header = true, columns = {code: BIGINT, sk: BIGINT, region: VARCHAR}) AS s ON s.code = f.shop
JOIN read_csv('days.csv', header = true, columns = {code: DATE, sk: BIGINT, year: BIGINT}) AS d ON d.code = f.day
WHERE status <> 'cancelled'`

const (
	summaryColumns = "SELECT segment, category, region, year, count(*) AS lines, sum(quantity * price) AS revenue"
	factColumns    = "SELECT id, d.sk AS day, c.sk AS customer, p.sk AS product, s.sk AS shop, quantity, price, status"
)

var summary = load{"aggregate", `
      who: {kind: lookup, from: sold, store: customers, match: {customer: code}, take: {segment: segment}}
      what: {kind: lookup, from: who, store: products, match: {product: code}, take: {category: category}}
      place: {kind: lookup, from: what, store: shops, match: {shop: code}, take: {region: region}}
      period: {kind: lookup, from: place, store: days, match: {day: code}, take: {year: year}}
      totals: {kind: aggregate, from: period, by: [segment, category, region, year], set: {lines: count(*), revenue: sum(quantity * price)}}
      write: {kind: output, from: totals, store: result}`,
	summaryColumns + starJoin + " GROUP BY ALL",
}

var facts = load{"fact table", `
      who: {kind: lookup, from: sold, store: customers, match: {customer: code}, take: {customer: sk}}
      what: {kind: lookup, from: who, store: products, match: {product: code}, take: {product: sk}}
      place: {kind: lookup, from: what, store: shops, match: {shop: code}, take: {shop: sk}}
      period: {kind: lookup, from: place, store: days, match: {day: code}, take: {day: sk}}
      write: {kind: output, from: period, store: result}`,
	factColumns + starJoin,
}

var allLoads = []load{
	summary,
	{"aggregate, error exits", summary.tasks + `
      log_unread: {kind: output, from: read.error, store: unread}
      log_strays: {kind: output, from: who.missing, store: strays}`, summary.query},
	facts,
}

// loads takes a CSV file through a filter and four lookups.
func loads(s *setup) (broken []string, err error) {
	large, small := filepath.Join(s.dir, "large"), filepath.Join(s.dir, "small")
	for dir, rows := range map[string]int{large: s.rows, small: s.rows / 10} {
		if err := writeStar(dir, rows); err != nil {
			return nil, err
		}
	}
	fmt.Printf("%s rows, the median of %d runs, %d cores, %s/%s\n\n", words.Number(int64(s.rows)), s.repeats, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
	fmt.Println("| Load | Program | Wall s | CPU s | Peak MiB | Against a tenth of the rows |\n|---|---|--:|--:|--:|--:|")
	for _, l := range allLoads {
		ours, theirs, err := l.compare(s, large)
		if err != nil {
			return nil, err
		}
		oursSmall, theirsSmall, err := l.compare(s, small)
		if err != nil {
			return nil, err
		}
		slower, larger, tenfold := ours.wall/theirs.wall, ours.memory/max(theirs.memory, 1), ours.wall/oursSmall.wall
		fmt.Printf("| %s | Millrace | %.2f | %.2f | %.0f | %.1f |\n", l.name, ours.wall, ours.cpu, ours.memory, tenfold)
		fmt.Printf("| | DuckDB | %.2f | %.2f | %.0f | %.1f |\n", theirs.wall, theirs.cpu, theirs.memory, theirs.wall/theirsSmall.wall)
		fmt.Printf("| | ratio | %.2f | %.2f | %.2f | |\n", slower, ours.cpu/theirs.cpu, larger)
		for what, over := range map[string]bool{"time": slower > timeLimit, "memory": larger > memoryLimit, "growth": tenfold > tenfoldLimit} {
			if over {
				broken = append(broken, "the "+what+" of "+l.name)
			}
		}
	}
	return broken, nil
}

// compare runs the two programs by turns, each into a new database, and checks that they give the same rows.
func (l load) compare(s *setup, dir string) (ours, theirs cost, err error) {
	if err := os.WriteFile(filepath.Join(dir, "load.etl.yaml"), []byte(scenarioStart+l.tasks+"\n"), 0o666); err != nil {
		return ours, theirs, err
	}
	allOurs, allTheirs := make([]cost, s.repeats), make([]cost, s.repeats)
	for i := range s.repeats {
		for _, database := range []string{"millrace.duckdb", "reference.duckdb"} {
			if err := os.RemoveAll(filepath.Join(dir, database)); err != nil {
				return ours, theirs, err
			}
		}
		if allOurs[i], _, err = measure(dir, s.millrace, "run", "load.etl.yaml"); err != nil {
			return ours, theirs, err
		}
		if allTheirs[i], _, err = reference(dir, "reference.duckdb", "CREATE TABLE result AS "+l.query); err != nil {
			return ours, theirs, err
		}
	}
	_, same, err := reference(dir, "reference.duckdb", `ATTACH 'millrace.duckdb' (READ_ONLY);
		SELECT (SELECT count(*) FROM result) = (SELECT count(*) FROM millrace.result) AND EXISTS (FROM result)
		AND NOT EXISTS (FROM result EXCEPT ALL FROM millrace.result)`)
	if err == nil && same != "true" {
		err = fmt.Errorf("%s: the two programs give different rows", l.name)
	}
	return median(allOurs), median(allTheirs), err
}
