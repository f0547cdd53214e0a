package main

import (
	"fmt"
	"os"
	"path/filepath"

	"millrace/internal/words"
)

// engineLimit is a multiple of the time of hand-written SQL on the same engine.
const engineLimit = 1.3

// engines runs the loads on PostgreSQL and on Spark, each beside SQL written for it.
func engines(s *setup) (broken []string, err error) { return onEngines(s, onPostgres, onSpark) }

// sparkAlone is the half of engines that runs on Spark.
func sparkAlone(s *setup) (broken []string, err error) { return onEngines(s, onSpark) }

func onEngines(s *setup, all ...func(*setup) ([]string, error)) (broken []string, err error) {
	fmt.Println("\n| Engine | Load | Rows | Millrace, s | By hand, s | Ratio |\n|---|---|--:|--:|--:|--:|")
	for _, engine := range all {
		found, err := engine(s)
		if err != nil {
			return nil, err
		}
		broken = append(broken, found...)
	}
	return broken, nil
}

// duel is one load on one engine. Both sides leave a table or a file of their own.
type duel struct {
	engine, load  string
	dir, scenario string
	rows, repeats int
	flags         []string // of millrace run
	clear         func() error
	byHand        func() (cost, error)
	sameRows      func() (bool, error)
}

// fight runs the two sides by turns, checks their rows and prints their times.
func (d duel) fight(s *setup) (broken []string, err error) {
	if err := os.WriteFile(filepath.Join(d.dir, "load.etl.yaml"), []byte(d.scenario+"\n"), 0o666); err != nil {
		return nil, err
	}
	ours, theirs := make([]cost, d.repeats), make([]cost, d.repeats)
	for i := range d.repeats {
		if err := d.clear(); err != nil {
			return nil, err
		}
		if ours[i], _, err = measure(d.dir, s.millrace, append([]string{"run", "load.etl.yaml"}, d.flags...)...); err != nil {
			return nil, err
		}
		if theirs[i], err = d.byHand(); err != nil {
			return nil, err
		}
	}
	if same, err := d.sameRows(); err != nil {
		return nil, err
	} else if !same {
		return nil, fmt.Errorf("%s on %s: the two programs give different rows", d.load, d.engine)
	}
	our, their := median(ours).wall, median(theirs).wall
	fmt.Printf("| %s | %s | %s | %.2f | %.2f | %.2f |\n", d.engine, d.load, words.Number(int64(d.rows)), our, their, our/their)
	if our > engineLimit*their {
		broken = append(broken, fmt.Sprintf("the time of %s on %s", d.load, d.engine))
	}
	return broken, nil
}

// starTables are the files of writeStar, with columns that both engines can declare.
var starTables = []struct{ name, columns string }{
	{"sales", "id bigint, day date, customer TEXT, product bigint, shop bigint, quantity bigint, price decimal(10,2), status TEXT"},
	{"customers", "code TEXT, sk bigint, segment TEXT"},
	{"products", "code bigint, sk bigint, category TEXT"},
	{"shops", "code bigint, sk bigint, region TEXT"},
	{"days", "code date, sk bigint, year bigint"},
}

const tableJoin = `
FROM sales AS f
JOIN customers AS c ON c.code = f.customer
JOIN products AS p ON p.code = f.product
JOIN shops AS s ON s.code = f.shop
JOIN days AS d ON d.code = f.day
WHERE status <> 'cancelled'`

// The loads, with queries over starTables.
var (
	tableSummary = load{summary.name, summary.tasks, summaryColumns + tableJoin + " GROUP BY segment, category, region, year"}
	tableFacts   = load{facts.name, facts.tasks, factColumns + tableJoin}
)
