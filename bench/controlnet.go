package main

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"millrace/model"
	"millrace/simulate"
)

const (
	parallelBranches, stepsInBranch = 20, 10
	slowestVerdict                  = 2000 // ms
)

// wideControl has parallel branches of processes, each of which reads what the one before it wrote.
func wideControl(abort string) string {
	var stores, processes, steps strings.Builder
	var firsts []string
	for b := range parallelBranches {
		source := "one"
		firsts = append(firsts, fmt.Sprintf("s%d_0", b))
		for i := range stepsInBranch {
			id, next := fmt.Sprintf("%d_%d", b, i), fmt.Sprintf("s%d_%d", b, i+1)
			if i == stepsInBranch-1 {
				next = "meet"
			}
			fmt.Fprintf(&stores, "  t%s: {file: t%[1]s.csv, columns: {n: int}}\n", id)
			fmt.Fprintf(&processes, "  p%s: {tasks: {r%[1]s: {kind: input, store: %s}, f%[1]s: {kind: filter, from: r%[1]s, where: n > 0}, w%[1]s: {kind: output, from: f%[1]s, store: t%[1]s}}}\n", id, source)
			fmt.Fprintf(&steps, "  s%s: {kind: run, process: p%[1]s, next: %s%s}\n", id, next, abort)
			source = "t" + id
		}
	}
	return "millrace: 1\nstores:\n  one: {columns: {n: int}, rows: [[1], [2], [3]]}\n" + stores.String() + "processes:\n" + processes.String() +
		"control:\n  begin: {kind: start, next: fork}\n  fork: {kind: and, next: [" + strings.Join(firsts, ", ") + "]}\n" + steps.String() +
		"  meet: {kind: and, next: done}\n  done: {kind: end}\n"
}

// verifyingControl times compiling and verifying, within this process.
func verifyingControl(s *setup) (broken []string, err error) {
	fmt.Println("\n| Verifying 200 steps in 20 parallel branches | ms | Verdict |\n|---|--:|---|")
	for _, design := range []struct {
		name, text string
		want       simulate.Verdict
	}{
		{"No abort arrows", wideControl(""), simulate.Holds},
		{"Each step aborts to an error end", wideControl(", abort: alarm") + "  alarm: {kind: end, error: Failed}\n", simulate.Holds},
		{"Each step aborts to a plain end", wideControl(", abort: done"), simulate.Violated},
	} {
		var report *simulate.Report
		took := s.timed(func() {
			var session *simulate.Session
			if session, err = simulate.Open(context.Background(), model.Parse(filepath.Join(s.dir, "wide.etl.yaml"), []byte(design.text)), simulate.Options{}); err == nil {
				report, err = session.Verify(context.Background(), simulate.VerifyOptions{})
			}
		})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", design.name, err)
		}
		if fmt.Printf("| %s | %.0f | %s |\n", design.name, took, report.Verdict); took > slowestVerdict || report.Verdict != design.want {
			broken = append(broken, "verifying a control flow: "+strings.ToLower(design.name))
		}
	}
	return broken, nil
}
