package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Explain words a file system error as "cannot VERB PATH: reason". errors.Is still finds the cause.
func Explain(verb, path string, err error) error {
	return &explained{message: "cannot " + verb + " " + path + ": " + reason(path, err), cause: err}
}

type explained struct {
	message string
	cause   error
}

func (e *explained) Error() string { return e.message }
func (e *explained) Unwrap() error { return e.cause }

func reason(path string, err error) string {
	if path == "" {
		return "no file name was given"
	}
	if errors.Is(err, fs.ErrPermission) {
		return "you do not have permission"
	}
	if info, statErr := os.Stat(path); statErr == nil && info.IsDir() {
		return "it is a folder, not a file"
	}
	if errors.Is(err, fs.ErrNotExist) {
		tried := path // which may only be how a scenario spells it, from another folder
		if system, ok := errors.AsType[*fs.PathError](err); ok {
			tried = system.Path
		}
		if _, statErr := os.Stat(filepath.Dir(tried)); statErr != nil {
			return "the folder " + filepath.Dir(path) + " does not exist"
		}
		return "there is no such file"
	}
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err.Error()
}
