package assets

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/atomicfile"
)

// The patterns leave out whatever a run inside the source tree has written.
//
//go:embed examples/*/*.etl.yaml examples/*/data
var exampleFiles embed.FS

// Example describes a bundled scenario.
type Example struct {
	Name    string `json:"name"` // what WriteExample takes
	Title   string `json:"title"`
	Summary string `json:"summary"`
}

// Examples lists the bundled scenarios, the best one to start with first.
func Examples() []Example {
	return []Example{
		{"sales", "Sales star", "Order lines from CSV files become facts, dimensions and totals in DuckDB."},
		{"warehouse", "Warehouse refresh", "Dimensions load in parallel, then only the new facts, with an abort path and goals."},
		{"order-events", "Order events", "Orders are tracked, timed and rated as their events arrive; late ones are flagged."},
		{"cities", "City dimension", "CSV, TSV and XML meet through lookups; what cannot be placed is kept."},
		{"customer-history", "Customer history", "Monthly extracts become a type 2 dimension."},
		{"hospital", "Hospital beds", "Fixed-width reports are loaded, cleaned with SQL, unpivoted and totalled."},
		{"surrogate-keys", "Surrogate key pipeline", "Three rows pass four lookups: a small Petri net to step through."},
		{"blueprints-serial", "Two filters in a row", "The first of three designs of one load, for comparing measures."},
		{"blueprints-merged", "One merged filter", "The same load with both conditions in one filter."},
		{"blueprints-parallel", "Two filters side by side", "The same load with parallel filters and a join."},
	}
}

// WriteExample copies an example and its data into dir, and returns the path of its scenario file.
// It never overwrites. If a file is there with other contents, it writes nothing and returns the path
// together with an error that matches fs.ErrExist.
func WriteExample(name, dir string) (string, error) {
	var names []string
	for _, e := range Examples() {
		names = append(names, e.Name)
	}
	if !slices.Contains(names, name) {
		return "", fmt.Errorf("there is no example named %q; choose one of %s", name, strings.Join(names, ", "))
	}
	scenario := filepath.Join(dir, name+".etl.yaml")
	files, err := missingFiles("examples/"+name, dir)
	if err != nil {
		return scenario, err
	}
	for _, file := range files {
		if err := os.MkdirAll(filepath.Dir(file.path), 0o777); err != nil {
			return scenario, atomicfile.Explain("create", filepath.Dir(file.path), err)
		}
		if err := atomicfile.Write(file.path, file.data); err != nil {
			return scenario, err
		}
	}
	return scenario, nil
}

type exampleFile struct {
	path string
	data []byte
}

// missingFiles lists the files under an embedded folder that dir does not have yet.
func missingFiles(folder, dir string) ([]exampleFile, error) {
	var files []exampleFile
	err := fs.WalkDir(exampleFiles, folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := exampleFiles.ReadFile(name)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, filepath.FromSlash(strings.TrimPrefix(name, folder)))
		present, err := os.ReadFile(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			files = append(files, exampleFile{path, data})
		case err != nil:
			return atomicfile.Explain("write", path, err)
		case !bytes.Equal(present, data):
			return occupiedError(path)
		}
		return nil
	})
	return files, err
}

// occupiedError is the path of a file that an example would overwrite.
type occupiedError string

func (e occupiedError) Error() string {
	return string(e) + " is already there and differs from the example's, so nothing was written; choose another folder"
}

func (occupiedError) Unwrap() error { return fs.ErrExist }
