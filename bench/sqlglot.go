package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/lineage"
	"millrace/model"
)

const (
	ctes          = 200
	leastSpeedup  = 10
	sqlglotFolder = ".tools/sqlglot"
)

//go:embed sqlglot_lineage.py
var sqlglotScript string

// longQuery is a chain of CTEs of ten columns, each of which computes, filters or joins. The amount has one path
// back to each source column, since sqlglot's time grows with the number of paths.
func longQuery() string {
	const rest = "p.c1, p.c2, p.c3, p.c4, p.c5, p.c6, p.c7"
	steps := []string{"s0 AS (SELECT * FROM orders)"}
	for i := 1; i < ctes; i++ {
		body := [...]string{
			"SELECT p.id, p.code, p.amount + r.rate AS amount, " + rest + " FROM s# AS p JOIN rates AS r ON r.code = p.code",
			"SELECT p.id, p.code, p.amount + # AS amount, " + rest + " FROM s# AS p",
			"SELECT p.id, p.code, p.amount, " + rest + " FROM s# AS p WHERE p.c1 > #",
			"SELECT p.id, p.code, coalesce(p.amount, 0) AS amount, " + rest + " FROM s# AS p",
		}[i%4]
		steps = append(steps, fmt.Sprintf("s%d AS (%s)", i, strings.ReplaceAll(body, "#", strconv.Itoa(i-1))))
	}
	return "WITH " + strings.Join(steps, ", ") + fmt.Sprintf(" SELECT id, amount FROM s%d", ctes-1)
}

// besideSqlglot times both from the query's text to the source columns of one result, and checks that they agree.
func besideSqlglot(s *setup) (broken []string, err error) {
	python, err := installSqlglot()
	if err != nil {
		return nil, err
	}
	query := longQuery()
	text := fmt.Sprintf(`millrace: 1
stores:
  orders: {rows: [], columns: {id: int, code: int, amount: int, c1: int, c2: int, c3: int, c4: int, c5: int, c6: int, c7: int}}
  rates: {rows: [], columns: {code: int, rate: int}}
  target: {file: target.csv}
processes:
  load:
    tasks:
      a: {kind: input, store: orders}
      b: {kind: input, store: rates}
      sql: {kind: script, from: {orders: a, rates: b}, sql: %q}
      write: {kind: output, from: sql, store: target, mode: replace}
`, query)
	var trace *lineage.Trace
	ours := s.timed(func() {
		scenario := model.Parse("query.etl.yaml", []byte(text))
		trace, err = lineage.Of(scenario, compile.Scenario(context.Background(), scenario, compile.Options{}).Plan, compile.Options{}).Trace("target.amount")
	})
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(filepath.Join(s.dir, "query.sql"), []byte(query), 0o666); err != nil {
		return nil, err
	}
	_, output, err := measure(s.dir, python, "-c", sqlglotScript, "query.sql", strconv.Itoa(s.repeats))
	if err != nil {
		return nil, err
	}
	var theirs struct {
		Version string
		MS      float64
		Sources []string
	}
	if err := json.Unmarshal([]byte(output), &theirs); err != nil {
		return nil, fmt.Errorf("sqlglot said: %s", output)
	}
	var feeding []string
	for _, source := range trace.Sources {
		if source.How == lineage.Feeds {
			feeding = append(feeding, source.ID())
		}
	}
	if slices.Sort(feeding); !slices.Equal(feeding, theirs.Sources) {
		return nil, fmt.Errorf("the amount is fed by %v, but by %v for sqlglot", feeding, theirs.Sources)
	}
	fmt.Printf("\n| Lineage of one query of %d CTEs, from its text | ms | Times Millrace's |\n|---|--:|--:|\n| Millrace | %.1f | |\n", ctes, ours)
	fmt.Printf("| sqlglot %s | %.0f | %.1f |\n", theirs.Version, theirs.MS, theirs.MS/ours)
	if theirs.MS < leastSpeedup*ours {
		broken = append(broken, "lineage beside sqlglot")
	}
	return broken, nil
}

// installSqlglot returns a Python that has conda-forge's sqlglot, which it installs the first time.
func installSqlglot() (string, error) {
	folder, err := filepath.Abs(sqlglotFolder)
	if err != nil {
		return "", err
	}
	python := filepath.Join(folder, "bin", "python")
	if runtime.GOOS == "windows" {
		python = filepath.Join(folder, "python.exe")
	}
	if _, err := os.Stat(python); err == nil {
		return python, nil
	}
	arguments := []string{"create", "-q", "-y", "-r", filepath.Join(filepath.Dir(folder), "mamba"), "-p", folder, "--override-channels", "-c", "conda-forge", "sqlglot"}
	if _, _, err = measure("", "micromamba", arguments...); errors.Is(err, exec.ErrNotFound) {
		err = errors.New("comparing with sqlglot needs micromamba. Install that, or run: conda create -p " + sqlglotFolder + " --override-channels -c conda-forge sqlglot")
	}
	return python, err
}
