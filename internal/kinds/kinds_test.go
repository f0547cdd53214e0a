package kinds_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"millrace/internal/compile"
	"millrace/internal/eval"
	"millrace/internal/kinds"
	"millrace/internal/plan"
	"millrace/internal/run"
	"millrace/model"
)

// Each kind has an archive. Its comment declares stores, a line each; an input task of the same name reads each,
// and the store's own id ends in _store. Each file is named by a task, or by several with ` >> ` between them,
// and holds one of
//
//	fault: WORDS        the design has exactly one error, with these words
//	abort: WORDS        the process aborts
//	EXIT: COLUMNS       followed by its rows, worked out from the reference; `sorted EXIT:` also compares their order
//	written: COLUMNS    followed by the rows of target_store, which starts with the rows of `before`
func TestEveryKindAgainstItsArchive(t *testing.T) {
	for _, kind := range kinds.Known {
		archive, err := txtar.ParseFile("testdata/" + kind.Name + ".txtar")
		if err != nil || len(archive.Files) == 0 {
			t.Fatalf("%s has no tests: %v", kind.Name, err)
		}
		for _, file := range archive.Files {
			t.Run(file.Name, func(t *testing.T) { try(t, string(archive.Comment), file.Name, string(file.Data)) })
		}
	}
}

var heading = regexp.MustCompile(`(?m)^(sorted )?(\w+): (.*)\n`)

func scenarioFor(stores, tasks, want string) string {
	var declared, reads, fill, writes string
	for line := range strings.Lines(stores) {
		if name, settings, _ := strings.Cut(line, ":"); line[0] != '#' {
			declared += "  " + name + "_store:" + settings
			if name != "target" {
				reads += fmt.Sprintf("      %s: {kind: input, store: %[1]s_store}\n", name)
			}
			if name == "before" {
				fill = "  fill: {tasks: {old: {kind: input, store: before_store}, filled: {kind: output, from: old, store: target_store, mode: replace}}}\n"
			}
		}
	}
	steps := strings.Split(tasks, " >> ")
	for i, step := range steps {
		reads += fmt.Sprintf("      t%d: %s\n", i+1, step)
	}
	writes = "      always: {kind: output, from: a, store: spare, mode: replace}\n"
	for _, match := range heading.FindAllStringSubmatch(want, -1) {
		if exit := match[2]; !slices.Contains([]string{"fault", "abort", "written"}, exit) {
			declared += fmt.Sprintf("  %s_rows: {file: %[1]s.csv}\n", exit)
			writes += fmt.Sprintf("      write_%s: {kind: output, from: t%d.%[1]s, store: %[1]s_rows, mode: replace}\n", exit, len(steps))
		}
	}
	return "millrace: 1\nstores:\n  spare: {file: spare.csv}\n" + declared + "processes:\n" + fill + "  p:\n    tasks:\n" + reads + writes
}

func try(t *testing.T, stores, tasks, want string) {
	result := compile.Scenario(t.Context(), model.Parse("s.etl.yaml", []byte(scenarioFor(stores, tasks, want))), compile.Options{})
	if words, ok := strings.CutPrefix(strings.TrimSpace(want), "fault: "); ok || result.Errors() > 0 {
		if got := fmt.Sprint(result.Diagnostics); !ok || result.Errors() != 1 || !strings.Contains(got, words) {
			t.Fatalf("got %s\nwant %s", got, want)
		}
		return
	}
	outcome, err := eval.Run(t.Context(), result.Plan, run.World{})
	if err != nil {
		t.Fatal(err)
	}
	if words, ok := strings.CutPrefix(strings.TrimSpace(want), "abort: "); ok || outcome.Abort != nil {
		if !ok || outcome.Abort == nil || !strings.Contains(outcome.Abort.Error(), words) {
			t.Fatalf("got abort %v\nwant %s", outcome.Abort, want)
		}
		return
	}
	bodies := heading.Split(want, -1)[1:]
	for i, match := range heading.FindAllStringSubmatch(want, -1) {
		table := outcome.Targets[strings.Replace(match[2]+"_rows", "written_rows", "target_store", 1)]
		got, wanted := linesOf(table), slices.Collect(strings.Lines(bodies[i]))
		if match[1] == "" {
			slices.Sort(got)
			slices.Sort(wanted)
		}
		if columns := strings.Join(table.Schema.Names(), ","); columns != match[3] || !slices.Equal(got, wanted) {
			t.Errorf("%s: got %s %q, want %s %q", match[2], columns, got, match[3], wanted)
		}
	}
}

func linesOf(table plan.Table) (lines []string) {
	for _, row := range table.Rows {
		cells := make([]string, len(row))
		for i, value := range row {
			cells[i] = value.String()
		}
		lines = append(lines, strings.Join(cells, ",")+"\n")
	}
	return lines
}

func TestAnnotationListsTheSettings(t *testing.T) {
	lookup := kinds.Named("lookup")
	settings := model.Parse("", []byte("task: "+lookup.Example)).Root().Get("task")
	want := []kinds.Note{{Label: "Store", Text: "CUSTOMERS"}, {Label: "Match", Text: "customer = code"}, {Label: "Take", Text: "customer_key = id"}}
	if got := lookup.Annotation(settings, strings.ToUpper); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestExamplesHaveKnownSettings(t *testing.T) {
	for _, kind := range kinds.Known {
		place := kinds.Place{Report: func(d model.Diagnostic) { t.Errorf("%s: %s", kind.Name, d.Message) }}
		place.Settings = model.Parse("", []byte("task: "+kind.Example)).Root().Get("task")
		place.Validate(kind.Name, kind.Settings, "kind")
	}
}
