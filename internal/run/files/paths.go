package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"millrace/internal/plan"
)

// For returns the file at a bare path, with its format and compression taken from its name.
func For(path string) *plan.File {
	file := &plan.File{Path: path, Shown: path, Format: plan.CSV}
	if absolute, err := filepath.Abs(path); err == nil {
		file.Path = absolute
	}
	var name string
	name, file.Gzip = strings.CutSuffix(strings.ToLower(path), ".gz")
	switch filepath.Ext(name) {
	case ".xlsx", ".xlsm":
		file.Format = plan.Workbook
	case ".xml":
		file.Format = plan.XML
	case ".json":
		file.Format = plan.JSON
	case ".jsonl", ".ndjson":
		file.Format = plan.JSONLines
	case ".parquet":
		file.Format = plan.Parquet
	}
	return file
}

// Expand lists the files that a path names, in name order. Only * is a wildcard, and it is an error when it matches nothing.
// A path without one is returned as it is, whether or not it exists.
func Expand(file *plan.File) ([]string, error) {
	if file.IsRemote() {
		return nil, OnlyOnSpark(file)
	}
	if !strings.Contains(file.Path, "*") {
		return []string{file.Path}, nil
	}
	paths := slices.DeleteFunc(Matches(filepath.Clean(file.Path)), func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && info.IsDir()
	})
	if len(paths) == 0 {
		return nil, fmt.Errorf("no file matches %s; check the folder and the pattern", ShownPath(file, file.Path))
	}
	return paths, nil
}

// OnlyOnSpark is the error for a file at a URI.
func OnlyOnSpark(file *plan.File) error {
	return fmt.Errorf("%s is a URI, which only Spark can reach; declare the store's columns, and run with --engine spark", file.Shown)
}

// Matches lists the files and folders that a pattern names. One without a * is returned as it is.
func Matches(pattern string) []string {
	if !strings.Contains(pattern, "*") {
		return []string{pattern}
	}
	var paths []string
	base := filepath.Base(pattern)
	for _, folder := range Matches(filepath.Dir(pattern)) {
		entries, _ := os.ReadDir(folder) // what is no folder holds no match
		for _, entry := range entries {
			if matchName(base, entry.Name()) {
				paths = append(paths, filepath.Join(folder, entry.Name()))
			}
		}
	}
	return paths
}

func matchName(pattern, name string) bool {
	pieces := strings.Split(pattern, "*")
	if len(pieces) == 1 {
		return pattern == name
	}
	if pieces[0] == "" && (strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$")) { // hidden files, and Excel's locks
		return false
	}
	name, ok := strings.CutPrefix(name, pieces[0])
	for i := 1; ok && i < len(pieces)-1; i++ {
		_, name, ok = strings.Cut(name, pieces[i])
	}
	// An extension in capitals is the same extension, as it is on Windows.
	last := pieces[len(pieces)-1]
	extension := filepath.Ext(last)
	stem := len(name) - len(extension)
	return ok && stem >= 0 && strings.EqualFold(name[stem:], extension) && strings.HasSuffix(name[:stem], last[:len(last)-len(extension)])
}

// ShownPath names one of a store's files as the scenario would.
func ShownPath(file *plan.File, path string) string {
	switch {
	case file.Shown == "":
		return path
	case path == file.Path || !strings.Contains(file.Path, "*"):
		return file.Shown
	}
	pattern, shown, tail := filepath.Clean(file.Path), filepath.FromSlash(file.Shown), ""
	for ; strings.Contains(pattern, "*"); pattern, shown, path = filepath.Dir(pattern), filepath.Dir(shown), filepath.Dir(path) {
		tail = filepath.Join(filepath.Base(path), tail)
	}
	return filepath.ToSlash(filepath.Join(shown, tail))
}
