package projecttest

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../.."

// sourceFile is a parsed Go file, named by its slash-separated path in the module.
type sourceFile struct {
	*ast.File
	path string
}

func (f sourceFile) folder() string { return path.Dir(f.path) }

// sourceFiles parses the module's Go files for every platform, leaving out tests.
func sourceFiles(t *testing.T) []sourceFile {
	t.Helper()
	var files []sourceFile
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case entry.IsDir() && (entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(root, name), nil, parser.SkipObjectResolution)
		files = append(files, sourceFile{file, name})
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("read %d source files: %v", len(files), err)
	}
	return files
}
