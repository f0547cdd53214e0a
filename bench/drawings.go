package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const chainLength = 10

// steps are the tasks between a chain's input and its output. The chain's number takes the place of #, so that no two expressions are alike.
var steps = [chainLength - 2]struct{ label, settings string }{
	{"Keep recent", "kind: filter, where: c1 > #"},
	{"Find key", "kind: lookup, store: keys, match: {c2: code}, take: {c2: sk}, missing: keep"},
	{"Work out total", "kind: derive, set: {c3: c3 + c1 * #}"},
	{"Fix types", "kind: convert, to: {c4: text}"},
	{"Keep valid", "kind: filter, where: c4 <> '#'"},
	{"Find owner", "kind: lookup, store: keys, match: {c0: code}, take: {c0: sk}, missing: keep"},
	{"Work out share", "kind: derive, set: {c1: c1 - c3 - #}"},
	{"Tidy names", "kind: select, rename: {c3: total}"},
}

// writeDrawing writes a sound scenario of one process: chains of ten labelled tasks, each with its own
// source and target, placed in a block about twice as wide as it is high.
func writeDrawing(dir string, tasks, columns int) (string, error) {
	const pitchX, pitchY = 170, 220
	declared := make([]string, columns)
	for i := range declared {
		declared[i] = fmt.Sprintf("c%d: int", i)
	}
	across := max(1, int(math.Round(math.Sqrt(2*float64(tasks)*pitchY/pitchX)/chainLength)))
	var stores, flow, layout strings.Builder
	for chain := range tasks / chainLength {
		fmt.Fprintf(&stores, "  source%d: {columns: {%s}, rows: []}\n  target%[1]d: {file: out/target%[1]d.csv}\n", chain, strings.Join(declared, ", "))
		for step := range chainLength {
			n := chain*chainLength + step
			label, settings := "Read", fmt.Sprintf("kind: input, store: source%d", chain)
			if step == chainLength-1 {
				label, settings = "Write", fmt.Sprintf("kind: output, from: t%d, store: target%d, mode: replace", n-1, chain)
			} else if step > 0 {
				label, settings = steps[step-1].label, fmt.Sprintf("%s, from: t%d", strings.ReplaceAll(steps[step-1].settings, "#", strconv.Itoa(chain)), n-1)
			}
			fmt.Fprintf(&flow, "      t%d: {%s, label: %s %d}\n", n, settings, label, chain)
			fmt.Fprintf(&layout, "  t%d: [%d, %d]\n", n, (chain%across*chainLength+step)*pitchX, chain/across*pitchY)
		}
	}
	path := filepath.Join(dir, fmt.Sprintf("tasks%dx%d.etl.yaml", tasks, columns))
	text := "millrace: 1\nstores:\n  keys: {columns: {code: int, sk: int}, rows: []}\n" + stores.String() +
		"processes:\n  load:\n    tasks:\n" + flow.String() + "layout:\n" + layout.String()
	return path, os.WriteFile(path, []byte(text), 0o666)
}
