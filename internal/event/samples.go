package event

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/atomicfile"
	"millrace/internal/plan"
	"millrace/internal/run/files"
)

// SamplePaths lists, in name order, the files that a path names: itself, those in a folder, or those that match a *.
func SamplePaths(sample *plan.File) ([]string, error) {
	if sample == nil || sample.Path == "" {
		return nil, nil
	}
	if info, err := os.Stat(sample.Path); err != nil || !info.IsDir() {
		return files.Expand(sample)
	}
	return slices.DeleteFunc(files.Matches(filepath.Join(sample.Path, "*")), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && !info.Mode().IsRegular()
	}), nil
}

// Samples reads the events in a file, a folder or the files of a pattern. Each has its file's name as Origin.
func Samples(path string) ([]*Event, error) { return readSamples(&plan.File{Path: path, Shown: path}) }

func readSamples(sample *plan.File) (events []*Event, err error) {
	paths, err := SamplePaths(sample)
	for _, path := range paths {
		shown := files.ShownPath(sample, path)
		if path != sample.Path && !strings.Contains(sample.Path, "*") {
			shown = filepath.ToSlash(filepath.Join(shown, filepath.Base(path)))
		}
		e, err := readFile(path, shown)
		if err != nil {
			return nil, err
		}
		events = append(events, e)
	}
	return events, err
}

func readFile(path, shown string) (*Event, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, atomicfile.Explain("read", shown, err)
	}
	defer func() { _ = file.Close() }()
	raw, err := io.ReadAll(io.LimitReader(file, MaxBytes+1))
	if err != nil {
		return nil, atomicfile.Explain("read", shown, err)
	}
	e, err := Parse(raw)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", shown, err)
	}
	e.Origin = shown
	return e, nil
}

// SampleRecords returns what an event store holds outside the container: the records of all its sample events, a repeated id once.
func SampleRecords(store *plan.Store, columns []int) (records []plan.Record, err error) {
	reader, err := NewReader(store)
	if err != nil {
		return nil, err
	}
	events, err := readSamples(store.Events)
	seen := map[string]bool{}
	for _, e := range events {
		if e.ID == "" || !seen[e.ID] {
			records, seen[e.ID] = append(records, reader.Records(e, columns)...), true
		}
	}
	return records, err
}
