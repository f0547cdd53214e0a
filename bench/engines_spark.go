package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// onSpark loads a Parquet file from the CSV files, on a local master with all the cores.
func onSpark(s *setup) (broken []string, err error) {
	dir := filepath.Join(s.dir, "spark")
	if err := errors.Join(writeStar(dir, s.rows), os.Setenv("SPARK_LOCAL_IP", "127.0.0.1")); err != nil {
		return nil, err
	}
	// This also brings Spark's libraries into the system's cache, for both sides.
	start, err := sparkSQL(dir, "SELECT 1")
	if err != nil {
		return nil, err
	}
	fmt.Printf("| Spark | starting, and `SELECT 1` | | | %.2f | |\n", start.wall)
	var views string
	for _, table := range starTables {
		views += fmt.Sprintf("CREATE TEMPORARY VIEW %s (%s) USING csv OPTIONS (path '%[1]s.csv', header true, mode 'FAILFAST');\n",
			table.name, strings.ReplaceAll(table.columns, "TEXT", "string"))
	}
	scenario := strings.Replace(scenarioStart, "connection: dw, table: result", "file: result.parquet", 1)
	for _, l := range []load{tableSummary, tableFacts} {
		found, err := duel{
			engine: "Spark", load: l.name + " from CSV files", dir: dir, scenario: scenario + l.tasks,
			rows: s.rows, repeats: max(s.repeats/3, 1), flags: []string{"--engine", "spark"},
			clear: func() error {
				return errors.Join(os.RemoveAll(filepath.Join(dir, "result.parquet")), os.RemoveAll(filepath.Join(dir, "reference")))
			},
			byHand: func() (cost, error) {
				return sparkSQL(dir, views+"INSERT OVERWRITE DIRECTORY 'reference' USING parquet "+l.query)
			},
			sameRows: func() (bool, error) { return sameParquet(dir) },
		}.fight(s)
		if err != nil {
			return nil, err
		}
		broken = append(broken, found...)
	}
	return broken, nil
}

// sparkSQL runs statements with Spark's own launcher, which is spared its web pages and the Hive metastore.
func sparkSQL(dir, statements string) (cost, error) {
	launcher := "spark-sql"
	if home := os.Getenv("SPARK_HOME"); home != "" {
		launcher = filepath.Join(home, "bin", launcher)
	}
	took, _, err := measure(dir, launcher, "--master", "local[*]", "--conf", "spark.ui.enabled=false",
		"--conf", "spark.sql.catalogImplementation=in-memory", "-S", "-e", statements)
	return took, err
}

// sameParquet has DuckDB compare what the two sides wrote.
func sameParquet(dir string) (bool, error) {
	_, same, err := reference(dir, "judge.duckdb", `WITH ours AS (FROM 'result.parquet'), theirs AS (FROM 'reference/*.parquet')
		SELECT (SELECT count(*) FROM ours) = (SELECT count(*) FROM theirs) AND EXISTS (FROM ours) AND NOT EXISTS (FROM ours EXCEPT ALL FROM theirs)`)
	return same == "true", err
}
