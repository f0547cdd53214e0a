package run

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

// flows each read a (left) and b (right). A task whose id starts with keep is written to a target.
var flows = map[string]string{
	"counted only": `
		f: {kind: filter, from: a, where: k > 3}
		never: {kind: filter, from: f, where: 1 = 0}
		g: {kind: aggregate, from: never, set: {top: max(v)}}
		d: {kind: derive, from: g, set: {one: 1}}
		keep: {kind: select, from: d, keep: [one]}`,
	"filters that could be merged or moved": `
		f1: {kind: filter, from: a, where: "v LIKE '%1%'"}
		j: {kind: join, type: left, from: f1, with: b, match: {k: k}}
		f2: {kind: filter, from: j, where: w > 2}
		g: {kind: aggregate, from: f2, by: [k], set: {n: count(*), total: sum(amount), mean: avg(amount), kinds: count(DISTINCT v)}}
		keep: {kind: filter, from: g, where: k = 5}`,
	"both sides of a filter": `
		keep2: {kind: select, from: keep1.rejected, drop: [day]}
		keep1: {kind: filter, from: a, where: k > 3}`,
	"sides that meet again": `
		r: {kind: route, from: a, cases: {low: k < 3, high: k > 8}}
		d: {kind: derive, from: r.low, set: {k: k + 100}}
		keep: {kind: union, from: [d, r.high, r.default]}`,
	"sides that are joined": `
		f: {kind: filter, from: a, where: id > 20}
		keep: {kind: lookup, from: f, with: f.rejected, match: {k: k}, take: {first: id}, duplicates: first, order: [id desc], missing: keep}`,
	"error exits": `
		keep1: {kind: derive, from: a, set: {each: "div(100, k)", share: amount / k}}
		keep2: {kind: aggregate, from: keep1.error, by: [error], set: {n: count(*)}}`,
	"inner, semi and anti": `
		keep1: {kind: join, from: a, with: b, match: {k: k}}
		keep2: {kind: join, type: semi, from: a, with: b, match: {k: k}}
		keep3: {kind: join, type: anti, from: a, with: b, match: {k: k}}
		keep4: {kind: join, from: b, with: a, match: {k: k}}`,
	"a streamed inner join":  `keep: {kind: join, from: a, with: b, match: {k: k}, where: w < id}`,
	"a streamed semi join":   `keep: {kind: join, type: semi, from: a, with: b, match: {k: k}}`,
	"a semi join with more":  `keep: {kind: join, type: semi, from: a, with: b, match: {k: k}, where: w < id}`,
	"an anti join with more": `keep: {kind: join, type: anti, from: a, with: b, match: {k: k}, where: w > 3}`,
	"a full join":            `keep: {kind: join, type: full, from: a, with: b, match: {k: k}, where: w < id}`,
	"a right join":           `keep: {kind: join, type: right, from: a, with: b, match: {k: k}}`,
	"a cross join":           `keep: {kind: join, type: cross, from: a, with: b, take: {w: w}, where: w = 1}`,
	"a range lookup": `
		keep1: {kind: lookup, from: a, with: b, match: {k: k}, take: {w: w}, where: w <= id, duplicates: first, order: [w desc]}
		keep2: {kind: select, from: keep1.missing, keep: [id]}`,
	"a sole range lookup":    `keep: {kind: lookup, from: a, with: b, take: {w: w}, where: w = id, missing: keep}`,
	"an ambiguous lookup":    `keep: {kind: lookup, from: a, with: b, match: {k: k}, take: {w: w}, missing: drop}`,
	"an assert nobody reads": "x: {kind: derive, from: a, set: {each: \"div(1, id - 30)\"}}\nkeep: {kind: select, from: b, keep: [w]}",
	"a sum nobody reads": `
		d: {kind: derive, from: a, set: {huge: "CAST('99999999999999999999999999999999999999' AS decimal(38,0))"}}
		g: {kind: aggregate, from: d, by: [k], set: {total: sum(huge)}}
		keep: {kind: select, from: g, keep: [k]}`,
	"windows": `
		keep1: {kind: window, from: a, by: [k], order: [day desc], set: {n: row_number(), r: rank(), before: lag(v), upto: running_sum(amount), every: count(*)}}
		keep2: {kind: distinct, from: a, by: [k], order: [id desc]}
		keep3: {kind: sort, from: a, order: [amount desc], limit: 7}`,
	"a streamed window": `
		w: {kind: window, from: a, by: [k], set: {every: count(*)}}
		keep: {kind: filter, from: w, where: every > 4}`,
	"reshaping": `
		s: {kind: split, from: a, column: v, separator: "-", rows: true}
		t: {kind: convert, from: s, to: {k: text}}
		keep1: {kind: unpivot, from: t, columns: [k, v], name: what, value: said}
		ka: {kind: select, from: a, keep: [k]}
		kb: {kind: select, from: b, keep: [k]}
		keep2: {kind: difference, from: ka, with: kb}`,
	"a script that does not lower": `
		keep: {kind: script, from: {l: a, r: b}, sql: "SELECT k, arg_max(v, id) AS latest FROM l WHERE k IN (SELECT k FROM r) GROUP BY k;"}`,
}

func (f folder) putFlowInputs(left, right int) {
	orNull := func(i, every int, value any) string {
		if i%every == 0 {
			return ""
		}
		return fmt.Sprint(value)
	}
	f.putRows("a.csv", "id,k,v,amount,day", left, func(i int) string {
		text := fmt.Sprintf("v%d-%s", i%13, strings.Repeat("é", i%11))
		return fmt.Sprintf("%d,%s,%s,%s,2024-01-%02d", i, orNull(i, 7, i%11), orNull(i, 5, text), orNull(i, 9, fmt.Sprintf("%d.%02d", i%50-9, i%100)), i%28+1)
	})
	f.putRows("b.csv", "k,w", right, func(i int) string { return fmt.Sprintf("%s,%d", orNull(i, 6, i%8+2), i) })
}

var keptTask = regexp.MustCompile(`(keep\d?): \{kind`)

func TestEveryFlowAgreesWithTheEvaluator(t *testing.T) {
	t.Parallel()
	for name, tasks := range flows {
		for _, size := range []struct {
			left, right int
			target      string
		}{{40, 12, "{file: out/%s.csv}"}, {40, 0, "{file: out/%s.csv}"}, {0, 12, "{file: out/%s.parquet}"}, {15_000, 12, "{connection: dw, table: %s}"}} {
			t.Run(fmt.Sprint(name, " ", size.left, " ", size.right), func(t *testing.T) {
				t.Parallel()
				f := newFolder(t)
				f.putFlowInputs(size.left, size.right)
				stores := `left: {file: a.csv, columns: {id: int, k: int, v: text, amount: "decimal(9,2)", day: date}}
					right: {file: b.csv, columns: {k: int, w: int}}`
				all := "a: {kind: input, store: left}\nb: {kind: input, store: right}\n" + strings.TrimSpace(tasks)
				for _, kept := range keptTask.FindAllStringSubmatch(tasks, -1) {
					stores += "\nt_" + kept[1] + ": " + fmt.Sprintf(size.target, kept[1])
					all += fmt.Sprintf("\nw_%[1]s: {kind: output, from: %[1]s, store: t_%[1]s}", kept[1])
				}
				f.agrees(f.compile(stores, all))
			})
		}
	}
}

func TestEveryModeAgreesOnEveryTarget(t *testing.T) {
	t.Parallel()
	const columns = `key: [k], columns: {k: int, v: text, n: "decimal(20,3)"}}`
	for _, target := range []string{"{file: out/t.csv, ", "{file: 'out/t[1].parquet', ", "{connection: dw, table: s.t, ", "{connection: other, table: t, ", "{connection: lite, table: t, "} {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			f := newFolder(t)
			stores := `first: {columns: {k: int, v: text, n: "decimal(20,3)"}, rows: [[1, a, 0.5], [null, b, 12345678901234567.891], [3, c, -3]]}
				second: {columns: {k: int, v: text}, rows: [[null, B], [3, null], [4, D]]}
				twice: {columns: {k: int}, rows: [[1], [1], [9]]}
				log: {connection: dw, table: log}
				t: ` + target + columns
			const reads = `r1: {kind: input, store: first}
				r2: {kind: input, store: second}
				r3: {kind: input, store: twice}
				note: {kind: output, from: r3, store: log}
				before: {kind: input, store: t}
				`
			for _, writes := range []string{
				"w: {kind: output, from: r2, store: t, mode: update}",
				"w: {kind: output, from: r1, store: t, mode: upsert}",
				"w: {kind: output, from: r2, store: t, mode: update}",
				"w: {kind: output, from: r2, store: t, mode: upsert}",
				"w1: {kind: output, from: r1, store: t}\nw2: {kind: output, from: r3, store: t, mode: delete}\nw3: {kind: output, from: r2, store: t, mode: upsert}",
				"w1: {kind: output, from: r1, store: t, mode: replace}\nw2: {kind: output, from: before, store: t}",
				"f: {kind: filter, from: before, where: k > 2}\nw1: {kind: output, from: f.rejected, store: t, mode: replace}\nw2: {kind: output, from: f, store: t}",
			} {
				if report := f.agrees(f.compile(stores, reads+writes)); report.Err != nil {
					t.Fatal(report.Err)
				}
			}
		})
	}
}
