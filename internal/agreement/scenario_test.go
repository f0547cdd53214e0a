package agreement

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"millrace/internal/compile"
	"millrace/internal/expr"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
)

// author writes a random scenario a task at a time, and keeps each task that compiles.
type author struct {
	*rand.Rand
	path   string
	stores []string
	tasks  [][]string // by process
	files  map[string]string
	plan   *plan.Plan
	serial int
	// rehome, if not nil, moves stores to where an engine works on them.
	rehome func(text string) string
}

// Few values, so that keys meet, rows repeat, and divisions and conversions fail.
var valuesOf = map[string][]string{
	"int":          {"0", "1", "1", "2", "2", "3", "-1"},
	"decimal(6,2)": {"0", "1", "2.50", "-1.25", "9999.99"},
	"float":        {"0", "1", "2.5", "-0.25"},
	"text":         {"a", "a", "B", "", "1", "2", "a|b", "é'|"},
	"bool":         {"true", "false"},
	"date":         {"2024-01-01", "2024-02-29", "2024-03-01"},
}

var sourceColumns = [][2]string{{"k", "int"}, {"t", "text"}, {"day", "date"}, {"n", "int"}, {"price", "decimal(6,2)"}, {"x", "float"}, {"ok", "bool"}, {"u", "text"}}

func pick[T any](a *author, items ...T) T { return items[a.IntN(len(items))] }

func (a *author) chance(percent int) bool { return a.IntN(100) < percent }

func (a *author) id(prefix string) string {
	a.serial++
	return prefix + strconv.Itoa(a.serial)
}

func (a *author) text() string {
	text := "millrace: 1\nconnections:\n  duck: {driver: duckdb, path: dw.duckdb}\n  lite: {driver: sqlite, path: dw.sqlite}\nstores:\n" + strings.Join(a.stores, "") + "processes:\n"
	for i, tasks := range a.tasks {
		text += fmt.Sprintf("  p%d:\n    tasks:\n%s", i, strings.Join(tasks, ""))
	}
	if a.rehome != nil {
		return a.rehome(text)
	}
	return text
}

func (a *author) compile() *compile.Result {
	return compile.Scenario(context.Background(), model.Parse(a.path, []byte(a.text())), compile.Options{Sources: run.World{}})
}

// try adds a task, unless that gives the design a fault other than being unfinished.
func (a *author) try(kind, settings string) bool {
	tasks := &a.tasks[len(a.tasks)-1]
	*tasks = append(*tasks, fmt.Sprintf("      %s: {kind: %s, %s}\n", a.id(kind), kind, settings))
	result := a.compile()
	if slices.ContainsFunc(result.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error && d.Code != "no-output" }) {
		*tasks = (*tasks)[:len(*tasks)-1]
		return false
	}
	a.plan = result.Plan
	return true
}

func (a *author) store(settings string) string {
	id := a.id("s")
	a.stores = append(a.stores, fmt.Sprintf("  %s: {%s}\n", id, strings.ReplaceAll(settings, "ID", id)))
	return id
}

// source declares inline rows or a CSV file, now and then empty or with a bad record.
func (a *author) source() string {
	var declared, header, inline, lines []string
	var types []string
	for i, column := range sourceColumns {
		if i < 3 || a.chance(40) {
			declared, header, types = append(declared, fmt.Sprintf("%s: %q", column[0], column[1])), append(header, column[0]), append(types, column[1])
		}
	}
	for range pick(a, 0, 1, 3, 5, 5, 8) {
		cells, fields := make([]string, len(types)), make([]string, len(types))
		for i, t := range types {
			if cells[i] = "null"; !a.chance(12) {
				cells[i] = strconv.Quote(pick(a, valuesOf[t]...))
				fields[i] = cells[i]
			}
		}
		for range pick(a, 1, 1, 1, 2) {
			inline, lines = append(inline, "["+strings.Join(cells, ", ")+"]"), append(lines, strings.Join(fields, ",")+"\n")
		}
	}
	columns := "columns: {" + strings.Join(declared, ", ") + "}"
	if a.chance(60) {
		return a.store(columns + ", rows: [" + strings.Join(inline, ", ") + "]")
	}
	if a.chance(12) {
		lines = append(lines, "2.5"+strings.Repeat(",", len(types)-1)+"\n")
	}
	id := a.store(columns + ", file: ID.csv")
	a.files[id+".csv"] = strings.Join(header, ",") + "\n" + strings.Join(lines, "")
	return id
}

// stream is an exit that the next task can read.
type stream struct {
	*author
	from   string
	schema plan.Schema
}

func (a *author) stream() stream {
	tasks := slices.DeleteFunc(slices.Clone(a.plan.Processes[len(a.tasks)-1].Tasks), func(t *plan.Task) bool { return len(t.Exits) == 0 })
	task := tasks[max(a.IntN(len(tasks)), a.IntN(len(tasks)))]
	exit := pick(a, task.Exits[0], task.Exits[0], pick(a, task.Exits...))
	s := stream{a, exit.ID(), exit.Op.Schema()}
	for _, other := range kinds.Named(strings.TrimRight(task.ID, "0123456789")).Exits { // those that exist only when used
		if task.Exit(other.Port) == nil && a.chance(35) {
			s.from = task.ID + "." + other.Port
			s.schema = plan.Schema{{Name: "line", Type: expr.IntType}, {Name: "error", Type: expr.TextType}}
			if len(task.Inlets) > 0 {
				s.schema = task.Inlets[0].Schema()
			}
		}
	}
	s.schema = s.schema.Pick(s.schema.Visible())
	return s
}

// column names a column of one of the kinds, or of any; when there is none the task will not compile.
func (s stream) column(of ...expr.Kind) string {
	fitting := slices.DeleteFunc(slices.Clone(s.schema), func(c plan.Column) bool { return len(of) > 0 && !slices.Contains(of, c.Type.Kind) })
	if len(fitting) == 0 {
		return "none"
	}
	return pick(s.author, fitting...).Name
}

func (s stream) columns(least, most int, suffixes ...string) string {
	var names []string
	for _, at := range s.Perm(len(s.schema))[:min(len(s.schema), least+s.IntN(most-least+1))] {
		names = append(names, s.schema[at].Name+pick(s.author, append(suffixes, "")...))
	}
	return "[" + strings.Join(names, ", ") + "]"
}

func (s stream) exact() string { return s.column(expr.Int, expr.Decimal) }

func (s stream) number() string {
	return pick(s.author, s.exact(), s.exact()+pick(s.author, " + ", " - ", " * ")+s.exact(), "round(6 / "+s.exact()+", 2)", "coalesce("+s.exact()+", 0)",
		"length("+s.column(expr.Text)+")", "div(7, nullif("+s.column(expr.Int)+", 0))", "CASE WHEN "+s.exact()+" > 1 THEN 1 END")
}

func (s stream) condition() string {
	simple := func() string {
		return pick(s.author, s.number()+pick(s.author, " > 1", " <= 1", " <> 2"), s.column()+" IS NOT NULL", s.column(expr.Text)+" LIKE 'a%'",
			s.column(expr.Date)+" > '2024-02-01'", s.exact()+" IN (1, 2)", s.column(expr.Bool))
	}
	return pick(s.author, simple(), simple(), simple()+" AND "+simple(), "NOT ("+simple()+") OR "+simple())
}

func (s stream) aggregate() string {
	return pick(s.author, "count(*)", "sum("+s.number()+")", "avg("+s.exact()+")", "max("+s.column()+")", "count(DISTINCT "+s.column()+")", "sum("+s.exact()+") / count(*)")
}

func (a *author) compose() {
	for range pick(a, 1, 1, 2, 3) {
		a.tasks = append(a.tasks, nil)
		for range pick(a, 1, 2, 2) {
			for !a.input(a.readable()) {
			}
		}
		for range 1 + a.IntN(5) {
			kind := pick(a, kinds.All[2:]...).Name
			for tries := 0; tries < 8 && !a.try(kind, settingsOf[kind](a.stream())); tries++ {
			}
		}
		for range 1 + a.IntN(3) {
			for !a.output(a.stream()) {
			}
		}
	}
}

// input does not number the rows of a target, which were written as a bag.
func (a *author) input(store string) bool {
	settings := "store: " + store
	if a.chance(33) && !a.compile().Plan.Store(store).Target {
		settings += ", line: place"
	}
	return a.try("input", settings)
}

// readable gives a new source, or a store that is already there, which an earlier process may have written.
func (a *author) readable() string {
	if a.plan != nil && a.chance(45) {
		if store := pick(a, a.plan.Stores...); store.Schema != nil {
			return store.ID
		}
	}
	return a.source()
}

// output declares its store's columns, so that the store can be read in any process.
func (a *author) output(s stream) bool {
	mode := pick(a, "append", "append", "replace", "replace", "upsert", "update", "delete", "scd2")
	settings := "from: " + s.from + ", mode: " + mode
	if mode != "append" && mode != "replace" {
		settings += ", key: " + s.columns(1, 3)
	}
	if mode == "scd2" {
		settings += ", history: {surrogate: sk, effective: " + s.column(expr.Date) + ", from: since, to: until}"
	}
	// A file with a bad record could not be read back to compare.
	if existing := pick(a, a.plan.Stores...); a.chance(50) && !strings.Contains(a.files[existing.ID+".csv"], "\n2.5,") {
		return a.try("output", settings+", store: "+existing.ID)
	}
	var declared []string
	for _, column := range s.schema {
		declared = append(declared, fmt.Sprintf("%s: %q", column.Name, column.Type))
	}
	if mode == "scd2" && s.schema.Index("sk") < 0 {
		declared = append(declared, "sk: int, since: date, until: date")
	}
	place := pick(a, "file: ID.csv", "file: ID.jsonl", "file: ID.parquet", "connection: duck, table: ID", "connection: duck, table: ID", "connection: lite, table: ID")
	if place == "file: ID.csv" && !slices.ContainsFunc(s.schema, func(c plan.Column) bool { return c.Type.Kind != expr.Text }) {
		place = "file: ID.jsonl" // in CSV a row of NULL texts is a blank line, which is skipped
	}
	if a.try("output", settings+", store: "+a.store(place+", columns: {"+strings.Join(declared, ", ")+"}")) {
		return true
	}
	a.stores = a.stores[:len(a.stores)-1]
	return false
}
