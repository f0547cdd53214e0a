package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	tinyProcesses = 200
	overheadLimit = 20.0 // milliseconds a process
)

// tinyScenario has processes that each append one row to a target of their own, in which %d is the process's number.
func tinyScenario(target string) string {
	var stores, processes strings.Builder
	for i := range tinyProcesses {
		fmt.Fprintf(&stores, "  t%d: {%s}\n", i, fmt.Sprintf(target, i))
		fmt.Fprintf(&processes, "  p%[1]d: {tasks: {r%[1]d: {kind: input, store: one}, w%[1]d: {kind: output, from: r%[1]d, store: t%[1]d}}}\n", i)
	}
	return "millrace: 1\nconnections: {dw: {driver: duckdb, path: dw.duckdb}, lite: {driver: sqlite, path: lite.sqlite}}\n" +
		"stores:\n  one: {columns: {n: int}, rows: [[1]]}\n" + stores.String() + "processes:\n" + processes.String()
}

// control measures what a process costs beyond its rows, with the history, the ledger and the markers.
func control(s *setup) (broken []string, err error) {
	fmt.Printf("\n%d processes of one row, the median of %d runs\n\n", tinyProcesses, s.repeats)
	fmt.Println("| Targets | Wall ms a process | CPU ms a process |\n|---|--:|--:|")
	for _, target := range []struct{ name, store string }{
		{"CSV files", "file: out/t%d.csv"}, {"DuckDB tables", "connection: dw, table: t%d"}, {"SQLite tables", "connection: lite, table: t%d"},
	} {
		costs := make([]cost, s.repeats)
		for i := range costs {
			dir, err := os.MkdirTemp(s.dir, "run")
			if err == nil {
				err = os.WriteFile(filepath.Join(dir, "tiny.etl.yaml"), []byte(tinyScenario(target.store)), 0o666)
			}
			if err != nil {
				return nil, err
			}
			var output string
			if costs[i], output, err = measure(dir, s.millrace, "run", "tiny.etl.yaml"); err != nil {
				return nil, err
			}
			if strings.Count(output, ": committed in") != tinyProcesses || strings.Contains(output, "warning") {
				return nil, fmt.Errorf("not every process was committed and recorded:\n%s", output)
			}
		}
		const each = 1000.0 / tinyProcesses
		c := median(costs)
		fmt.Printf("| %s | %.1f | %.1f |\n", target.name, c.wall*each, c.cpu*each)
		if c.wall*each > overheadLimit {
			broken = append(broken, "the overhead of a process on "+target.name)
		}
	}
	return broken, nil
}
