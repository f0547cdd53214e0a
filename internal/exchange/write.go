package exchange

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"millrace/internal/atomicfile"
	"millrace/internal/words"
)

const scenarioEnding = ".etl.yaml"

// Write imports files and folders, and saves their scenarios. Out is the scenario of a single file if it ends in .yaml, and
// otherwise a folder; without it each is saved beside its source. A file that is refused has its Error, and stops no other.
func Write(ctx context.Context, paths []string, out string, options Options) (*Migration, error) {
	files, err := destinations(paths, out)
	if err != nil {
		return nil, err
	}
	for i, file := range files {
		if err := ctx.Err(); err != nil {
			return &Migration{files[:i]}, err
		}
		if options.Progress != nil {
			options.Progress(i, len(files), file.Source)
		}
		if file.Error == "" {
			if err := save(file, options); err != nil {
				file.Error, file.Cause = err.Error(), err
			}
		}
		if file.Error != "" {
			file.Output = ""
		}
	}
	return &Migration{files}, nil
}

// ErrExists is the cause when a file is in the way.
var ErrExists = errors.New("exists already, and was left as it is")

// MayWrite refuses to replace a file unless that is forced.
func MayWrite(path string, force bool) error {
	if _, err := os.Lstat(path); err == nil && !force {
		return fmt.Errorf("%s %w", path, ErrExists)
	}
	return nil
}

func save(file *Result, options Options) error {
	if err := MayWrite(file.Output, options.Force); err != nil {
		return err
	}
	options.Dir, options.root = filepath.Dir(file.Output), file.root
	result, err := importFile(file.Source, options)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(options.Dir, 0o777); err != nil {
		return atomicfile.Explain("write", file.Output, err)
	}
	if result.Scenario, err = result.Scenario.Save(file.Output); err != nil {
		return err
	}
	result.Output = file.Output
	*file = *result
	return nil
}

// destinations pairs each source with a scenario of its own. A folder's layout is kept.
func destinations(paths []string, out string) ([]*Result, error) {
	var files []*Result
	taken := map[string]bool{}
	add := func(source, root, relative string) {
		stem := source
		if out != "" {
			stem = filepath.Join(out, relative)
		}
		ending := filepath.Ext(stem)
		stem = strings.TrimSuffix(stem, ending)
		name := stem
		if taken[strings.ToLower(name)] {
			name = stem + "-" + strings.TrimPrefix(ending, ".")
		}
		for n := 2; taken[strings.ToLower(name)]; n++ {
			name = stem + "-" + strconv.Itoa(n)
		}
		taken[strings.ToLower(name)], files = true, append(files, &Result{Source: source, Output: name + scenarioEnding, root: root})
	}
	single := len(paths) == 1
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			add(path, "", filepath.Base(path))
			continue
		}
		single = false
		_ = fs.WalkDir(os.DirFS(path), ".", func(relative string, entry fs.DirEntry, err error) error { // it returns no error
			switch source := filepath.Join(path, relative); {
			case err != nil:
				files = append(files, &Result{Source: source, Error: atomicfile.Explain("read", source, err).Error()})
			case relative != "." && strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
				return fs.SkipDir
			case entry.IsDir() || strings.HasPrefix(entry.Name(), ".") || !IsForeign(relative):
			case len(paths) > 1:
				add(source, path, filepath.Join(filepath.Base(filepath.Join("/", path)), relative))
			default:
				add(source, path, relative)
			}
			return nil
		})
	}
	ending := strings.ToLower(filepath.Ext(out))
	switch isFile := ending == ".yaml" || ending == ".yml"; {
	case len(files) == 0:
		return nil, fmt.Errorf("there is no %s file in %s", words.List(Extensions, "or"), words.List(paths, "or"))
	case isFile && !single:
		return nil, errors.New("each file becomes a scenario of its own, so they need a folder, and not " + out)
	case isFile:
		files[0].Output = out
	}
	return files, nil
}
