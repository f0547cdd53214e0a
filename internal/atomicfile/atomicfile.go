// Package atomicfile replaces a file wholly or not at all, and words file errors for people.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// maxLinks is how many symbolic links in a row are followed.
const maxLinks = 40

// Write replaces the file at path with data, or creates it. The file keeps its permissions, and a symbolic
// link to it stays a link. A read-only file is refused. Errors are those of Explain.
func Write(path string, data []byte) error {
	if err := write(path, data); err != nil {
		return Explain("write", path, err)
	}
	return nil
}

func write(path string, data []byte) error {
	path, err := followLinks(path)
	if err != nil {
		return err
	}
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return replace(path, data, nil)
	case err != nil:
		return err
	case old.Mode().Perm()&0o222 == 0:
		return errors.New("it is read-only")
	case !old.Mode().IsRegular():
		// A device or a pipe must not be renamed over.
		return os.WriteFile(path, data, 0o666)
	}
	return replace(path, data, old)
}

// followLinks also follows a link whose target does not exist yet, which filepath.EvalSymlinks does not.
func followLinks(path string) (string, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return path, nil
	}
	for range maxLinks {
		target, err := os.Readlink(path)
		if err != nil {
			return path, nil
		}
		if !filepath.IsAbs(target) {
			folder, err := filepath.EvalSymlinks(filepath.Dir(path))
			if err != nil {
				return "", err
			}
			target = filepath.Join(folder, target)
		}
		path = target
	}
	return "", errors.New("it is a link that leads back to itself")
}

func replace(path string, data []byte, old fs.FileInfo) error {
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temporary := filepath.Join(filepath.Dir(path), ".millrace-"+rand.Text()+".tmp")
	file, err := os.OpenFile(temporary, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if old != nil {
		// Undoes the umask. Some file systems have no modes, and must still be written to.
		_ = file.Chmod(mode)
	}
	if err = fill(file, data); err == nil {
		err = os.Rename(temporary, path)
	}
	if err != nil {
		_ = os.Remove(temporary)
		return err
	}
	syncFolder(filepath.Dir(path))
	return nil
}

func fill(file *os.File, data []byte) error {
	_, err := file.Write(data)
	if err == nil {
		err = file.Sync()
	}
	if closeErr := file.Close(); err == nil {
		err = closeErr
	}
	return err
}

// syncFolder makes a rename survive a power cut, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_ = folder.Sync()
		_ = folder.Close()
	}
}
