package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// lookups is the length of the surrogate-key pipeline. A record is in one of lookups+1 places.
const lookups = 4

// writeSurrogateKeys draws the pipeline, with a file of distinct records that all find their keys.
func writeSurrogateKeys(dir, file string, records int) error {
	var rows, text strings.Builder
	rows.WriteString("id1,id2,id3,id4,amount\n")
	for r := range records {
		fmt.Fprintf(&rows, "k%d,k%d,k%d,k%d,%d\n", r%3, (r+1)%3, (r+2)%3, r/3%3, r)
	}
	data := fmt.Sprintf("records%d.csv", records)
	text.WriteString("millrace: 1\nstores:\n  facts: {file: facts.csv}\n")
	fmt.Fprintf(&text, "  records: {file: %s, columns: {id1: text, id2: text, id3: text, id4: text, amount: int}}\n", data)
	for step := 1; step <= lookups; step++ {
		fmt.Fprintf(&text, "  dim%d: {columns: {sk: int, nk: text}, rows: [[1, k0], [2, k1], [3, k2]]}\n", step)
	}
	text.WriteString("processes:\n  load:\n    tasks:\n      step0: {kind: input, store: records}\n")
	for step := 1; step <= lookups; step++ {
		fmt.Fprintf(&text, "      step%[1]d: {kind: lookup, from: step%[2]d, store: dim%[1]d, match: {id%[1]d: nk}, take: {id%[1]d: sk}}\n", step, step-1)
	}
	fmt.Fprintf(&text, "      write: {kind: output, from: step%d, store: facts}\n", lookups)
	return errors.Join(
		os.WriteFile(filepath.Join(dir, data), []byte(rows.String()), 0o666),
		os.WriteFile(filepath.Join(dir, file), []byte(text.String()), 0o666))
}

// promela is Spin's best case: the same net unfolded by hand, with its lookups already answered.
func promela(records int) string {
	var text strings.Builder
	fmt.Fprintf(&text, "byte p0[%d] = 1;\n", records)
	for step := 1; step <= lookups; step++ {
		fmt.Fprintf(&text, "byte p%d[%d];\n", step, records)
	}
	text.WriteString("active proctype net() {\nend: do\n")
	for step := range lookups {
		for r := range records {
			fmt.Fprintf(&text, "  :: d_step { p%[1]d[%[3]d] > 0 -> p%[1]d[%[3]d]--; p%[2]d[%[3]d]++ }\n", step, step+1, r)
		}
	}
	text.WriteString("  od\n}\n")
	return text.String()
}
