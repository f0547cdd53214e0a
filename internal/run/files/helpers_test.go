package files

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"millrace/internal/expr"
	"millrace/internal/plan"
	"millrace/internal/run/stream"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func saved(t testing.TB, name, content string) *plan.File {
	t.Helper()
	file := For(filepath.Join(t.TempDir(), name))
	file.Shown = name
	check(t, os.WriteFile(file.Path, []byte(content), 0o600))
	return file
}

// declare makes a store from columns such as "id:int day:date:%d/%m/%Y name:text:@name code:text:4".
func declare(file *plan.File, columns string) *plan.Store {
	store := &plan.Store{File: file, Declared: true}
	for column := range strings.FieldsSeq(columns) {
		parts := append(strings.SplitN(column, ":", 3), "")
		store.Schema = append(store.Schema, plan.Column{Name: parts[0], Type: must(expr.ParseType(parts[1]))})
		var format plan.ColumnFormat
		if strings.HasPrefix(parts[2], "%") {
			format.Date = must(expr.ParseDateFormat(parts[2]))
		} else if _, err := fmt.Sscanf(parts[2], "%d", &format.Width); err != nil {
			format.Path = parts[2]
		}
		store.Formats = append(store.Formats, format)
	}
	return store
}

// records gives each good record as "a|b" and each bad one as "!line: error".
func records(store *plan.Store) ([]string, error) {
	source, err := Open(store, store.Schema.Visible())
	if err != nil {
		return nil, err
	}
	defer func() { _ = source.Close() }()
	var lines []string
	err = stream.Each(source, func(record *plan.Record) bool {
		if record.Error != "" {
			lines = append(lines, fmt.Sprintf("!%d: %s", record.Line, record.Error))
		} else {
			lines = append(lines, show(record.Values))
		}
		return true
	})
	return lines, err
}

func show(row plan.Row) string {
	texts := make([]string, len(row))
	for i, value := range row {
		if texts[i] = value.String(); value.IsNull() {
			texts[i] = "∅"
		}
	}
	return strings.Join(texts, "|")
}

// wantRecords compares bad records by how they start.
func wantRecords(t *testing.T, store *plan.Store, want ...string) {
	t.Helper()
	got, err := records(store)
	check(t, err)
	same := len(got) == len(want)
	for i := 0; same && i < len(got); i++ {
		same = got[i] == want[i] || strings.HasPrefix(want[i], "!") && strings.HasPrefix(got[i], want[i])
	}
	if !same {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func wantError(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("got error %v, want one with %q", err, text)
		}
	}
}

func wantRefusal(t *testing.T, store *plan.Store, texts ...string) {
	t.Helper()
	_, err := records(store)
	wantError(t, err, texts...)
}

// guessed checks the guessed columns, written as for declare, and returns the store that has them.
func guessed(t *testing.T, file *plan.File, want string) *plan.Store {
	t.Helper()
	schema, err := Describe(file)
	check(t, err)
	var got []string
	for _, column := range schema {
		got = append(got, column.Name+":"+column.Type.String())
	}
	if strings.Join(got, " ") != want {
		t.Errorf("got columns %v, want %s", got, want)
	}
	return &plan.Store{File: file, Schema: schema}
}

func rowOf(store *plan.Store, line string) plan.Row {
	row := make(plan.Row, len(store.Schema))
	for i, text := range strings.Split(line, "|") {
		if text != "∅" {
			row[i], _ = expr.ParseValue(text, store.Schema[i].Type)
		}
	}
	return row
}

// write replaces, or adds to, the store's file with rows written as "a|b".
func write(store *plan.Store, adding bool, edit func(plan.Row) (plan.Row, bool), lines ...string) error {
	staged := store.File.Path + ".staged"
	var sink stream.Sink
	var err error
	if adding {
		sink, err = Rewrite(store, staged, store.File.Path, edit)
	} else {
		sink, err = Replace(store, staged, store.File.Path)
	}
	if err != nil {
		return err
	}
	for _, line := range lines {
		if err := sink.Write(rowOf(store, line)); err != nil {
			_ = sink.Close()
			return err
		}
	}
	if err := sink.Close(); err != nil {
		return err
	}
	return os.Rename(staged, store.File.Path)
}

func wantContent(t *testing.T, file *plan.File, want string) {
	t.Helper()
	if got := string(must(os.ReadFile(file.Path))); got != want {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
